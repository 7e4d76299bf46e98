#include "jobs/export/measures_table.h"

#include <Eigen/Geometry>
#include <format>
#include <numbers>

#include "body/beta_net.h"
#include "body/model_file.h"
#include "datasets/names.h"
#include "formats/csv.h"

namespace repose {
namespace {

/// Each hinge, with the joint beyond it.
constexpr std::array<std::pair<int, int>, 4> kHinges = {{{joint::LeftElbow, joint::LeftWrist},
                                                         {joint::RightElbow, joint::RightWrist},
                                                         {joint::LeftKnee, joint::LeftAnkle},
                                                         {joint::RightKnee, joint::RightAnkle}}};

/// Empty if there is none.
std::string number(std::optional<double> value, int decimals) {
  return value && std::isfinite(*value) ? std::format("{:.{}f}", *value, decimals) : "";
}

}  // namespace

std::string measuresHeader() {
  std::string header =
      "sample,time_s,posture,lab,subject,pose,cover,verdict,reviewer,note,origin,model,sex,body_height_cm,"
      "body_mass_kg,quality,mark_error_mm,depth_error_mm";
  for (const auto& [hinge, beyond] : kHinges) header += std::format(",{}_bend_deg", kJointNames[hinge]);
  for (const std::string_view name : kJointNames) header += std::format(",{0}_x_m,{0}_y_m,{0}_z_m", name);
  return header + ",file\n";
}

std::string measuresRows(const ExportItem& item) {
  const Result& result = item.result();
  const Review& review = item.record.review;
  const BodySize size = measureBody(*item.model, result.betas);
  std::string shared =
      std::format("{},{},{},{},{},{},{},{},{},{},{}", keyOf(review.verdict), csvText(review.reviewer),
                  csvText(review.note), keyOf(result.origin), csvText(item.model->name), sexName(item.model->sex),
                  number(100 * size.heightM, 1), number(size.massKg, 1), number(result.assessment.quality, 3),
                  number(result.assessment.markErrorMm, 1), number(result.assessment.depthErrorMm, 1));
  const JointVectors joints = poseSkeleton(item.model->restJoints(result.betas), result.pose).positions;
  for (const auto& [hinge, beyond] : kHinges) {
    const Eigen::Vector3d upper = joints.col(hinge) - joints.col(kJointParent[hinge]);
    const Eigen::Vector3d lower = joints.col(beyond) - joints.col(hinge);
    shared += "," + number(std::atan2(upper.cross(lower).norm(), upper.dot(lower)) * 180 / std::numbers::pi, 1);
  }
  for (const double coordinate : joints.reshaped()) shared += "," + number(coordinate, 4);
  shared += "," + csvText(item.frameFile);

  std::string rows;
  for (const Cover cover : item.covers) {
    rows += std::format("{},,{},{},{},{},{},{}\n", csvText(nameOf(SampleId{item.id, cover})),
                        postureName(postureOf(result.pose)), csvText(item.id.subject.lab), item.id.subject.number,
                        item.id.number, coverName(cover), shared);
  }
  return rows;
}

}  // namespace repose
