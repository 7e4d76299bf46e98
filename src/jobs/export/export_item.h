#pragma once

#include <memory>
#include <vector>

#include "datasets/slp_subject.h"
#include "datasets/slp_tree.h"
#include "study/records.h"

namespace repose {

/// One pose on its way out. It has a result.
struct ExportItem {
  PoseId id;
  PoseRecord record;
  std::shared_ptr<const BodyModel> model;
  /// The chosen covers that the dataset has it under.
  std::vector<Cover> covers;
  Keypoints recordedMarks;  ///< None if the dataset was not found.
  double bedZ = 0;
  /// Both are there for the formats that need the dataset.
  const slp::Tree* tree = nullptr;
  const slp::Subject* subject = nullptr;
  std::optional<MatFrame> simulatedMat{};  ///< Only while its file is made, and if that was asked for.
  std::optional<Projection> slpMatGrid{};  ///< Likewise, for an inference whose person has such a grid.
  std::string frameFile{};                 ///< Of a camera's recording, from its folder.

  [[nodiscard]] const Result& result() const { return *record.result; }
  [[nodiscard]] PosedBody body() const { return model->posed(result().betas, result().pose); }
  /// The reviewer's, or else the dataset's.
  [[nodiscard]] Keypoints marks() const { return record.corrections.keypoints.value_or(recordedMarks); }
};

}  // namespace repose
