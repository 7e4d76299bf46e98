#include "jobs/bed_correction.h"

#include <Eigen/Geometry>

#include "datasets/camera/camera_recording.h"
#include "formats/files.h"
#include "jobs/study_bodies.h"

namespace repose {
namespace {

std::shared_ptr<const CameraRecording> recordingOf(Study& study) {
  auto recording = std::dynamic_pointer_cast<const CameraRecording>(study.dataset());
  if (!recording) throw FileError(study.datasetPath(), "its calibration places the bed, so that takes no corners");
  return recording;
}

void turn(Corrections& corrections, const Eigen::Matrix3d& newFromOld) {
  for (Pin& pin : corrections.pins) {
    pin.position = newFromOld * pin.position;
    pin.freeDirection = newFromOld * pin.freeDirection;
  }
  if (!corrections.keypoints) return;
  for (std::optional<Keypoint>& mark : *corrections.keypoints) {
    if (mark) mark->ray = (newFromOld * mark->ray.homogeneous()).hnormalized().eval();
  }
}

void turn(Result& result, const BodyModel& model, const Eigen::Matrix3d& newFromOld) {
  Pose& pose = result.pose;
  const Eigen::Vector3d restPelvis = model.restJoints(result.betas).col(joint::Pelvis);
  const Eigen::Vector3d oldPelvis = restPelvis + pose.translation;
  const Eigen::Vector3d newPelvis = newFromOld * oldPelvis;
  pose.rotations.col(0) = axisAngleFromRotation(newFromOld * rotationFromAxisAngle(pose.rotations.col(0)));
  pose.translation = newPelvis - restPelvis;
  if (!result.inferred) return;
  // The image only slides and turns with the body, so its force stays the same.
  const double heading = std::atan2(newFromOld(1, 0) - newFromOld(0, 1), newFromOld(0, 0) + newFromOld(1, 1));
  const Eigen::Isometry2d oldPlaneFromNew = Eigen::Translation2d(oldPelvis.head<2>()) * Eigen::Rotation2Dd(-heading) *
                                            Eigen::Translation2d(-newPelvis.head<2>());
  result.inferred->pressure.pixelFromPlane *= oldPlaneFromNew.matrix();
  result.inferred->recipe.onEarlierBed = true;
}

}  // namespace

void correctBed(Study& study, const BedPlace& bed) {
  const std::optional<BedPlace> before = recordingOf(study)->bed();
  if (before == bed) return;
  const Eigen::Matrix3d newFromOld = bed.worldFromCamera * before.value_or(bed).worldFromCamera.transpose();
  const StudyBodies bodies(study.modelsFolder());
  study.replaceBed(bed, [&](PoseRecord& record) {
    turn(record.corrections, newFromOld);
    if (record.result) turn(*record.result, *bodies.model(record.result->model), newFromOld);
  });
}

void correctBedTo(Study& study, const std::optional<BedCorners>& corners) {
  const auto recording = recordingOf(study);
  const BedFinder finder = recording->bedFinder();
  const std::optional<BedPlace> bed =
      corners ? namingFile(recording->root(), [&] { return finder.between(*corners); }) : finder.find();
  if (!bed) throw Error("{}", recording->noBedProblem());
  correctBed(study, *bed);
}

}  // namespace repose
