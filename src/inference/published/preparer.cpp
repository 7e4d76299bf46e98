#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "analysis/published_pressure.h"
#include "body/depth_buffer.h"
#include "formats/files.h"
#include "inference/published/blocks.h"
#include "inference/published/depth_input.h"
#include "inference/published/published.h"
#include "inference/published/stage_files.h"
#include "inference/weights.h"

namespace repose::published {
namespace {

using namespace networks::published;
using networks::Block;
using networks::Blocks;

Block coarse(Block block) {
  block.coarse = true;
  return block;
}

Block storedDepth(const Image<float>& depthMm) {
  return coarse(
      blockOf({1, kDepthRows, kDepthColumns}, (depthMm - kStoredDepthOriginMm).min(2 * kStoredDepthOriginMm)));
}

Blocks placementOf(const Example& example, const PublishedFrame& frame) {
  const Eigen::Isometry3d bedFromWorld = frame.worldFromBed().inverse();
  JointVectors angles = example.pose.rotations;
  angles.col(0) = axisAngleFromRotation(bedFromWorld.linear() * rotationFromAxisAngle(angles.col(0)));
  const Eigen::Vector3d pelvis = example.model->restJoints(example.betas).col(joint::Pelvis) + example.pose.translation;
  return {{"angles", blockOf({kJointCount, 3}, angles)}, {"pelvis", blockOf({3}, bedFromWorld * pelvis)}};
}

Block pressureOf(const Example& example, const Sample& sample, const PublishedFrame& frame) {
  if (!example.pressure && !sample.mat) throw Error("it has no pressure image");
  return coarse(blockOf({1, kMapRows, kMapColumns}, example.pressure
                                                        ? publishedImage(*example.pressure, frame)
                                                        : publishedImage(*sample.mat, frame, example.massKg)));
}

Block bodyDepthOf(const Example& example, const Sample& sample, const PublishedFrame& frame) {
  DepthBuffer buffer(frame.isAuthors() ? sample.depth->projection : frame.depthCamera(), kDepthRows, kDepthColumns);
  buffer.draw(example.model->posed(example.betas, example.pose).vertices, example.model->faces);
  return storedDepth(inInputMillimetres(buffer.z(0), sample));
}

/// Mass and height near `betas`, as a 2×11 matrix on the betas with a 1 appended.
Block sizeFromBetas(const BetaNet& betaNet, const Betas& betas) {
  Eigen::Matrix2Xd slopes;
  const BodySize size = betaNet(betas, &slopes);
  Eigen::Matrix<double, 2, kBetaCount + 1, Eigen::RowMajor> map;
  map << slopes.row(1), size.massKg - slopes.row(1).dot(betas), slopes.row(0), size.heightM - slopes.row(0).dot(betas);
  return blockOf({2, kBetaCount + 1}, map);
}

void addBody(Blocks& constants, const std::string& prefix, const BodyModel& model) {
  const int vertices = model.vertexCount();
  constants[prefix + "mean_vertices"] = blockOf({vertices, 3}, model.meanVertices);
  constants[prefix + "shape_offsets"] = blockOf({kBetaCount, 3 * vertices}, model.shapeOffsets);
  constants[prefix + "skin_weights"] = blockOf({vertices, kJointCount}, model.skinWeights);
  constants[prefix + "mean_joints"] = blockOf({kJointCount, 3}, model.meanJoints);
  constants[prefix + "joint_offsets"] = blockOf({kBetaCount, 3 * kJointCount}, model.jointShapeOffsets);
  if (model.poseOffsets.size() > 0) {
    constants[prefix + "pose_offsets"] = blockOf({3 * vertices, model.poseOffsets.rows()}, model.poseOffsets);
  }
}

class StagePreparer final : public Preparer {
 public:
  StagePreparer(Stage stage, std::optional<StageFile> first) : stage_(stage), first_(std::move(first)) {}

  std::vector<Blocks> rowsOf(const Example& example) override {
    const BetaNet& betaNet = admit(example.model);
    Blocks shared{{"body", {{1}, {static_cast<float>(std::to_underlying(example.model->sex))}}},
                  {"betas", blockOf({kBetaCount}, example.betas)},
                  {"size", blockOf({2}, Eigen::Vector2d(example.massKg, example.heightM))}};
    if (stage_ == Stage::BetaNet) return {shared};
    shared["size_from_betas"] = sizeFromBetas(betaNet, example.betas);

    const bool isCal = stage_ == Stage::Cal;
    std::vector<Blocks> rows;
    for (const Sample& sample : example.samples) {
      if (isCal ? !example.pressure && !sample.mat : !sample.depth) continue;
      const PublishedFrame frame(sample);
      Blocks& row = rows.emplace_back(shared);
      row.merge(placementOf(example, frame));
      if (stage_ != Stage::BpwMod1 && stage_ != Stage::BpwMod2) row["pressure"] = pressureOf(example, sample, frame);
      if (stage_ == Stage::BpbMod1) row["body_depth"] = bodyDepthOf(example, sample, frame);
      if (!isCal) row["depth"] = storedDepth(depthInput(sample));
      // The true pressure is the same under each cover.
      if (isCal && example.pressure) break;
    }
    if (rows.empty()) throw Error("it has no {} image", isCal ? "pressure" : "depth");
    return rows;
  }

  Blocks constants() const override {
    Blocks constants;
    std::string record;
    for (const auto& body : bodies_) {
      if (!body) continue;
      addBody(constants, std::string(kBodyPrefixes[std::to_underlying(body->model->sex)]), *body->model);
      if (const std::string own = TrainingBodies::recordOf(*body->model); !record.contains(own)) record += own;
    }
    constants[std::string(kTrainedOn)] = {{std::ssize(record)}, {record.begin(), record.end()}};
    if (first_) {
      for (const auto& [name, block] : first_->weights) constants[std::string(kFirstStagePrefix) + name] = block;
    }
    return constants;
  }

 private:
  struct Body {
    std::shared_ptr<const BodyModel> model;
    BetaNet betaNet;
  };

  /// One network gives the parameters of one family of bodies.
  const BetaNet& admit(const std::shared_ptr<const BodyModel>& model) {
    if (model->betaCount() != kBetaCount) {
      throw Error("\"{}\" has {} shape values, and the published networks give {}", model->name, model->betaCount(),
                  kBetaCount);
    }
    if (first_) namingFile(first_->file, [&] { TrainingBodies(first_->weights).require(*model); });
    const std::scoped_lock lock(mutex_);
    for (const auto& body : bodies_) {
      if (!body || body->model->fingerprint == model->fingerprint) continue;
      const BodyModel& held = *body->model;
      if (held.sex == model->sex || held.family != model->family || held.vertexCount() != model->vertexCount()) {
        throw Error("its body is \"{}\", which cannot be learned together with \"{}\"", model->name, held.name);
      }
    }
    std::optional<Body>& body = bodies_[std::to_underlying(model->sex)];
    if (!body) body.emplace(model, BetaNet(*model));
    return body->betaNet;
  }

  Stage stage_;
  std::optional<StageFile> first_;
  std::mutex mutex_;
  std::array<std::optional<Body>, kBodyPrefixes.size()> bodies_;
};

}  // namespace
}  // namespace repose::published

namespace repose {

std::unique_ptr<Preparer> publishedPreparer(std::string_view network,
                                            const std::optional<std::filesystem::path>& after) {
  using namespace published;
  const auto* name = std::ranges::find(kStageNames, network);
  if (name == kStageNames.end()) return nullptr;
  const auto stage = static_cast<Stage>(name - kStageNames.begin());
  if (!isSecond(stage)) return std::make_unique<StagePreparer>(stage, std::nullopt);
  const Stage before = stageBefore(stage);
  if (!after)
    throw Error("{} corrects {}. Train that first, and name its folder with --after.", network, nameOf(before));
  StageFile first = StageFiles(*after)[before];
  namingFile(first.file, [&] { std::ignore = networkBackend().load(nameOf(before), first.weights); });
  return std::make_unique<StagePreparer>(stage, std::move(first));
}

}  // namespace repose
