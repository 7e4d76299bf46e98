#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "body/body_model.h"
#include "core/image.h"
#include "core/projection.h"
#include "datasets/keypoints.h"

namespace repose {

enum class Cover { Uncovered, Sheet, Blanket };

/// A person of a dataset. SLP's two labs reuse each other's numbers.
struct SubjectId {
  std::string lab;
  int number = 0;

  auto operator<=>(const SubjectId&) const = default;
};

/// One person in one pose. The pose, and so its fit, is the same under each cover.
struct PoseId {
  SubjectId subject;
  int number = 0;

  auto operator<=>(const PoseId&) const = default;
};

struct SampleId {
  PoseId pose;
  Cover cover = Cover::Uncovered;

  auto operator<=>(const SampleId&) const = default;
};

/// What is known of a person beforehand.
struct Physique {
  std::optional<Sex> sex;
  std::optional<double> heightM;
  std::optional<double> massKg;

  bool operator==(const Physique&) const = default;
};

/// The recordings that a body is inferred from. Stored by number.
enum class Inputs { Depth, Mat, DepthAndMat };

struct DepthFrame {
  Image<float> zM;  ///< 0 where there is no reading; never NaN.
  Projection projection;
};

struct ColourFrame {
  RgbImage image;
  Projection projection;
};

/// It must be said wherever a pressure is shown.
enum class PressureSource { Measured, Simulated, Inferred };

struct MatFrame {
  Image<float> values;               ///< As the mat gave them.
  std::optional<float> kpaPerValue;  ///< Absent if the mat is not calibrated.
  std::optional<float> saturation;   ///< A value this high means "at least this".
  Projection projection;
  PressureSource source = PressureSource::Measured;
};

/// Whatever was recorded of one pose under one cover. Any part may be absent.
struct Sample {
  SampleId id;
  std::optional<DepthFrame> depth;
  std::optional<ColourFrame> colour;
  std::optional<ColourFrame> infrared;
  std::optional<MatFrame> mat;
  Keypoints keypoints;
  double nominalBedZ = 0;  ///< From the camera to the mattress, as the dataset states it.
  /// The middle of the mattress in x and y, where that is known. The bed's long side runs along y.
  std::optional<Eigen::Vector2d> bedCentre{};
  /// For each part that exists but could not be read, the file and the cause.
  std::vector<std::string> problems;
};

}  // namespace repose
