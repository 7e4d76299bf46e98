#pragma once

#include <optional>

#include "analysis/published_frame.h"

// Pressure as BodyPressure states it. Its 64×27 images hold each cell's force over an area of 26.4 × 28.6 mm, in mmHg.
// The cells really lie 30.0 × 30.8 mm apart, so its values are 22% above the pressure on the bed.
namespace repose {

inline constexpr double kKpaPerMmHg = 0.133322;

/// `mat` cropped, blurred and resized. Given a mass, the image is scaled to its weight, and else by the mat's
/// calibration. Throws Error if there is neither, or no load to scale.
[[nodiscard]] Image<float> publishedImage(const MatFrame& mat, const PublishedFrame& frame,
                                          std::optional<double> massKg = std::nullopt);
/// The pressure on the bed that a network's image stands for, in kPa.
[[nodiscard]] MatFrame inferredMat(const Image<float>& imageMmHg, const PublishedFrame& frame);

/// For each vertex in the bed frame, the value of the cell under it if it faces down with none of the body below it,
/// and else 0. Unlike pressureOnSkin(), this does not conserve force.
[[nodiscard]] Eigen::VectorXf pressureByRays(const Eigen::Matrix3Xf& verticesInBed, const Eigen::Matrix3Xi& faces,
                                             const Image<float>& image);

}  // namespace repose
