#pragma once

#include <Eigen/Core>
#include <array>
#include <filesystem>
#include <string_view>

#include "datasets/sample.h"

// Where SLP keeps its files, and the geometry that its calibration stands for.
namespace repose::slp {

inline constexpr std::string_view kDanaLab = "danaLab";
inline constexpr std::string_view kSimLab = "simLab";
inline constexpr std::string_view kPhysiqueFile = "physiqueData.npy";
inline constexpr std::string_view kMatGainsFile = "PMcali.npy";
/// Repose's own addition to a subject's folder: what SLP's conventions cannot say of a simulated person.
inline constexpr std::string_view kCalibrationFile = "calibration.npz";
inline constexpr const char* kMarksVariable = "joints_gt";

/// The folders of frames that are measurements. SLP's `depth` and `PM` hold 8-bit previews, which are never read.
enum class Stream { Depth, Mat, Colour, Infrared, RawInfrared };
inline constexpr std::array kStreams = {Stream::Depth, Stream::Mat, Stream::Colour, Stream::Infrared,
                                        Stream::RawInfrared};
enum class Camera { Depth, Colour, Infrared };

/// The rest are relative to a subject's folder.
[[nodiscard]] std::string subjectFolderName(int number);
[[nodiscard]] std::string_view streamFolderName(Stream stream);
[[nodiscard]] std::filesystem::path frameFile(Stream stream, Cover cover, int pose);
/// The pose that a frame's file name states.
[[nodiscard]] std::optional<int> poseOfFrame(Stream stream, std::string_view fileName);
/// Holds the homography from the camera's pixels to the mat's cells.
[[nodiscard]] std::string alignmentFile(Camera camera);
[[nodiscard]] std::string marksFile(Camera camera);

inline constexpr int kMatRows = 192;
inline constexpr int kMatColumns = 84;
inline constexpr double kDepthFocalPx = 367.8;
/// The scale of SLP-3Dfits' rectified image: the mat's 192 rows span 345 depth pixels.
inline constexpr double kPixelsPerCell = 345.0 / kMatRows;
[[nodiscard]] Eigen::Vector2d depthPrincipalPoint();
/// Where that point typically lies in the rectified image. Every published fit states it as `camera_center`.
[[nodiscard]] Eigen::Vector2d typicalRectifiedCentre();

/// From the camera to the mattress, in metres.
[[nodiscard]] double bedDistance(std::string_view lab);
/// The world frame of one subject, as the homography from rays (x/z, y/z, 1) to the mat's cells.
[[nodiscard]] Eigen::Matrix3d matFromRay(std::string_view lab, const Eigen::Matrix3d& matFromDepth);
/// The same for a mat that lies at `bedZ`.
[[nodiscard]] Eigen::Matrix3d matFromRay(const Projection& mat, double bedZ);
/// The same for a danaLab whose camera is straight above `cell`.
[[nodiscard]] Eigen::Matrix3d matFromRayAbove(const Eigen::Vector2d& cell);
/// The same for a subject with no depth calibration.
[[nodiscard]] Eigen::Matrix3d typicalMatFromRay();
/// Where that frame's axis meets the rectified image, whose focal length is the depth camera's.
[[nodiscard]] Eigen::Vector2d rectifiedCentre(const Eigen::Matrix3d& matFromRay);
[[nodiscard]] Projection cameraProjection(const Eigen::Matrix3d& matFromRay, const Eigen::Matrix3d& matFromPixel);
[[nodiscard]] Projection matProjection(const Eigen::Matrix3d& matFromRay, double bedZ);
/// The middle of SLP's own mat, and so of its bed, in x and y.
[[nodiscard]] Eigen::Vector2d matCentre(const Eigen::Matrix3d& matFromRay, double bedZ);
/// For each pixel, the world's z of the point that is 1 along the camera's own axis. All ones for a level camera.
[[nodiscard]] Image<float> zPerAxisDepth(const Projection& camera, Eigen::Index rows, Eigen::Index columns);

}  // namespace repose::slp
