#include "jobs/export/pose_files.h"

#include <Eigen/Geometry>
#include <numbers>

#include "analysis/vertex_pressure.h"
#include "body/built_in_arrays.h"
#include "body/model_file.h"
#include "datasets/mat_grids.h"
#include "formats/mesh_files.h"
#include "formats/npz.h"
#include "formats/pickle.h"

namespace repose {
namespace {

/// A still has no frame rate, but these formats' readers want one.
constexpr double kNominalFrameRate = 30;

enum class Up { Y, Z };

/// The pose in a frame whose origin is on the mattress under the camera, with x as in the world.
Pose upright(const ExportItem& item, Up up) {
  const Eigen::Isometry3d bedFromWorld =
      Eigen::AngleAxisd(up == Up::Z ? std::numbers::pi : std::numbers::pi / 2, Eigen::Vector3d::UnitX()) *
      Eigen::Translation3d(0, 0, -item.bedZ);
  const Eigen::Vector3d restPelvis = item.model->restJoints(item.result().betas).col(joint::Pelvis);
  Pose pose = item.result().pose;
  pose.rotations.col(0) = axisAngleFromRotation(bedFromWorld.linear() * rotationFromAxisAngle(pose.rotations.col(0)));
  pose.translation = bedFromWorld * (restPelvis + pose.translation) - restPelvis;
  return pose;
}

/// The values of `matrix`, column after column, in single precision.
Array floats(Shape shape, const Eigen::MatrixXd& matrix) {
  return Array::of(std::move(shape), Eigen::MatrixXf(matrix.cast<float>()).data());
}

std::string_view modelType(const BodyModel& model) {
  return model.family == ModelFamily::Smpl ? "smpl" : model.family == ModelFamily::Smil ? "smil" : kBuiltInModelType;
}

/// smplx's arguments, with `batch` in front of each shape.
NamedArrays parameters(const ExportItem& item, const Shape& batch) {
  const auto shaped = [&](Shape shape) {
    shape.insert_range(shape.begin(), batch);
    return shape;
  };
  const Result& result = item.result();
  const JointVectors joints = poseSkeleton(item.model->restJoints(result.betas), result.pose).positions;
  NamedArrays arrays = {
      {"gender", Array::ofText(sexName(item.model->sex))},
      {"betas", floats(shaped({static_cast<std::size_t>(result.betas.size())}), result.betas)},
      {"global_orient", floats(shaped({3}), result.pose.rotations.col(0))},
      {"body_pose", floats(shaped({3 * kJointCount - 3}), result.pose.rotations.rightCols<kJointCount - 1>())},
      {"transl", floats(shaped({3}), result.pose.translation)},
      {"joints", floats(shaped({kJointCount, 3}), joints)}};
  if (item.model->family != ModelFamily::Smpl) arrays["model_type"] = Array::ofText(modelType(*item.model));
  return arrays;
}

Mesh meshOf(const ExportItem& item, const Pose& pose) {
  const Eigen::Matrix3Xf vertices = item.model->posed(item.result().betas, pose).vertices;
  return {vertices, vertexNormals(vertices, item.model->faces), item.model->faces};
}

/// In the world, with an inference's pressure.
Mesh loadedMeshOf(const ExportItem& item) {
  Mesh mesh = meshOf(item, item.result().pose);
  if (const auto& inferred = item.result().inferred) {
    mesh.pressureKpa = pressureOnSkin(mesh.vertices, mesh.faces, unpack(inferred->pressure)).ofVertices;
  }
  return mesh;
}

/// A grid with the cells of SLP's mat, and the same middle as `mat`.
Projection slpMatAround(const MatFrame& mat) {
  const Projection typical = slp::matProjection(slp::typicalMatFromRay(), slp::bedDistance(slp::kDanaLab));
  const Eigen::Vector3d middle =
      mat.projection.unproject(Eigen::Vector2d(mat.values.cols() - 1, mat.values.rows() - 1) / 2, 0);
  const Eigen::Vector2d step = Eigen::Vector2d(slp::kMatColumns - 1, slp::kMatRows - 1) / 2 - typical.project(middle);
  return Projection::orthographic(Eigen::Affine2d(Eigen::Translation2d(step)).matrix() * typical.matrix());
}

std::string spaced(const Eigen::Vector3d& v) { return std::format("{:.6f} {:.6f} {:.6f}", v.x(), v.y(), v.z()); }

/// Writes a joint and all below it, and their values in the same order.
void addBvhJoint(int j, const JointVectors& rest, const Pose& pose, const std::string& indent, std::string& hierarchy,
                 std::string& frame) {
  const bool isRoot = j == joint::Pelvis;
  const Eigen::Vector3d bone = rest.col(j) - rest.col(isRoot ? j : kJointParent[j]);
  hierarchy += std::format("{0}{1} {2}\n{0}{{\n{0}\tOFFSET {3}\n{0}\tCHANNELS {4} Zrotation Xrotation Yrotation\n",
                           indent, isRoot ? "ROOT" : "JOINT", kJointNames[j], spaced(bone),
                           isRoot ? "6 Xposition Yposition Zposition" : "3");
  if (isRoot) frame = spaced(rest.col(j) + pose.translation);
  const Eigen::Vector3d radians = rotationFromAxisAngle(pose.rotations.col(j)).canonicalEulerAngles(2, 0, 1);
  frame += " " + spaced(radians * 180 / std::numbers::pi);
  for (int child = j + 1; child < kJointCount; ++child) {
    if (kJointParent[child] == j) addBvhJoint(child, rest, pose, indent + '\t', hierarchy, frame);
  }
  if (!std::ranges::contains(kJointParent, j)) {
    hierarchy += std::format("{0}\tEnd Site\n{0}\t{{\n{0}\t\tOFFSET {1}\n{0}\t}}\n", indent, spaced(bone / 2));
  }
  hierarchy += indent + "}\n";
}

}  // namespace

std::string slp3dFitsFile(const ExportItem& item) {
  constexpr std::array<int, kMarkCount> kOpenPoseRow = {11, 10, 9, 12, 13, 14, 4, 3, 2, 5, 6, 7, 1, 0};
  const Eigen::Vector2d centre = slp::rectifiedCentre(item.subject->matFromRay);
  const Keypoints marks = item.marks();
  Eigen::Matrix<double, 2, 25> pixels = decltype(pixels)::Zero();
  for (int m = 0; m < kMarkCount; ++m) {
    if (marks[m]) pixels.col(kOpenPoseRow[m]) = slp::kDepthFocalPx * marks[m]->ray + centre;
  }
  NamedArrays arrays = parameters(item, {});
  arrays["gt_joints"] = floats({25, 2}, pixels);
  arrays["camera_rotation"] = floats({3, 3}, Eigen::Matrix3d::Identity());
  arrays["camera_translation"] = floats({3}, Eigen::Vector3d::Zero());
  arrays["camera_focal_length_x"] = arrays["camera_focal_length_y"] = Array::ofScalar<float>(slp::kDepthFocalPx);
  arrays["camera_center"] = floats({2}, centre);
  if (const auto& inferred = item.result().inferred) {
    const MatFrame own = unpack(inferred->pressure);
    const Projection grid = item.slpMatGrid ? *item.slpMatGrid : slpMatAround(own);
    arrays["pressure_kpa"] = Array::ofMatrix(resampled(own, grid, slp::kMatRows, slp::kMatColumns).values);
    arrays["pressure_projection"] = Array::ofMatrix(grid.matrix());
  }
  if (const auto& mat = item.simulatedMat) {
    arrays["simulated_pressure_kpa"] = Array::ofMatrix(mat->values * mat->kpaPerValue.value());
    arrays["simulated_pressure_projection"] = Array::ofMatrix(mat->projection.matrix());
  }
  return encodePickle(arrays);
}

std::string smplxFile(const ExportItem& item) { return encodeNpz(parameters(item, {1})); }

std::string amassFile(const ExportItem& item) {
  const Pose pose = upright(item, Up::Z);
  const Betas& betas = item.result().betas;
  return encodeNpz({{"poses", Array::of({1, 3 * kJointCount}, pose.rotations.data())},
                    {"trans", Array::of({1, 3}, pose.translation.data())},
                    {"betas", Array::of({static_cast<std::size_t>(betas.size())}, betas.data())},
                    {"gender", Array::ofText(sexName(item.model->sex))},
                    {"mocap_framerate", Array::ofScalar(kNominalFrameRate)},
                    {"mocap_frame_rate", Array::ofScalar(kNominalFrameRate)},
                    {"surface_model_type", Array::ofText(modelType(*item.model))}});
}

std::string smplFile(const ExportItem& item) {
  const Pose pose = upright(item, Up::Y);
  const Sex sex = item.model->sex;
  NamedArrays arrays = {{"codecVersion", Array::ofScalar(2)},
                        {"smplVersion", Array::ofScalar(0)},
                        {"gender", Array::ofScalar(sex == Sex::Male     ? 1
                                                   : sex == Sex::Female ? 2
                                                                        : 0)},
                        {"frameCount", Array::ofScalar(1)},
                        {"bodyTranslation", floats({1, 3}, pose.translation)},
                        {"bodyPose", floats({1, kJointCount, 3}, pose.rotations)}};
  // The format can name no other model. Joint angles carry over to SMPL, but a shape does not.
  if (const Betas& betas = item.result().betas; item.model->family == ModelFamily::Smpl) {
    arrays["shapeParameters"] = floats({static_cast<std::size_t>(betas.size())}, betas);
  }
  return encodeNpz(arrays);
}

std::string bvhFile(const ExportItem& item) {
  std::string hierarchy;
  std::string frame;
  addBvhJoint(joint::Pelvis, item.model->restJoints(item.result().betas), upright(item, Up::Y), "", hierarchy, frame);
  return std::format("HIERARCHY\n{}MOTION\nFrames: 1\nFrame Time: {:.7f}\n{}\n", hierarchy, 1 / kNominalFrameRate,
                     frame);
}

std::string plyFile(const ExportItem& item) { return encodePly(loadedMeshOf(item)); }
std::string objFile(const ExportItem& item) { return encodeObj(meshOf(item, item.result().pose)); }
std::string gltfFile(const ExportItem& item) { return encodeGlb(meshOf(item, upright(item, Up::Y))); }
std::string vtpFile(const ExportItem& item) { return encodeVtp(loadedMeshOf(item)); }

std::string builtInBodyFile(const BodyModel& model) {
  NamedArrays arrays = builtInArrays(whichBuiltIn(model));
  // Code written for SMPL expects pose offsets. These zeros deflate to almost nothing.
  const Shape shape{static_cast<std::size_t>(model.vertexCount()), 3, PoseFeatures::RowsAtCompileTime};
  arrays["posedirs"] = Array("f4", shape, std::string(4 * elementCount(shape), 0));
  arrays["model_type"] = Array::ofText(modelType(model));
  return encodeNpz(arrays, Deflation::Quick);
}

}  // namespace repose
