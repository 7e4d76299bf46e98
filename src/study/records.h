#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "body/beta_net.h"
#include "datasets/sample.h"
#include "fitting/fit.h"
#include "study/packed_pressure.h"

// The enumerations here are stored by number: add to their ends only.
namespace repose {

using Time = std::chrono::sys_time<std::chrono::milliseconds>;
[[nodiscard]] Time timeNow();

/// One of a study's sets of records, each of which has at most one for a pose: the fits, or the inferences under one
/// cover.
struct Track {
  std::optional<Cover> inferredUnder;  ///< Absent for the fits.

  [[nodiscard]] bool isInference() const { return inferredUnder.has_value(); }
  auto operator<=>(const Track&) const = default;
};
inline constexpr Track kFits{};
[[nodiscard]] constexpr Track inferencesUnder(Cover cover) { return {cover}; }
/// Sorted, and stored by their places here.
inline constexpr std::array kTracks = {kFits, inferencesUnder(Cover::Uncovered), inferencesUnder(Cover::Sheet),
                                       inferencesUnder(Cover::Blanket)};

/// Says which body model some parameters belong to.
struct ModelStamp {
  std::string fingerprint;
  std::string name;
  ModelFamily family = ModelFamily::BuiltIn;
  Sex sex = Sex::Neutral;

  bool operator==(const ModelStamp&) const = default;
};
[[nodiscard]] ModelStamp stampOf(const BodyModel& model);

enum class Origin { Fit, Import, HandEdit, Inference };

/// All that decides an inference, besides the sample and the body model.
struct InferenceRecipe {
  Inputs inputs = Inputs::Depth;
  bool refined = true;
  std::string network;        ///< Its name. Empty if a reviewer made the body where no network had found one.
  std::string weights;        ///< A fingerprint of the network's weights.
  Physique known;             ///< What it was told of the person.
  bool onEarlierBed = false;  ///< The camera's bed has been corrected since.

  bool operator==(const InferenceRecipe&) const = default;
};

/// What an inference has beyond a fit.
struct Inferred {
  InferenceRecipe recipe;
  Eigen::VectorXd setup;  ///< With the result's betas, the sample's own Calibration.
  BodySize size;          ///< Inferred, but for what `recipe.known` has. After a change of shape, the body's own.
  /// The network's; once the body has been edited, simulated from it. `source` says which.
  PackedPressure pressure;

  bool operator==(const Inferred& other) const;
};

/// A body in a pose. It carries its own shape, which may be older than its person's.
struct Result {
  ModelStamp model;
  Origin origin = Origin::Fit;
  Cover cover = Cover::Uncovered;  ///< Of the sample that it was fitted to. A fit stands for every cover.
  Betas betas;
  Pose pose;
  Assessment assessment;
  std::optional<Inferred> inferred{};  ///< Present in every result of an inference track, hand-edited ones too.

  bool operator==(const Result& other) const;
};

// clang-format off
enum class FailureCause {
  NoDepth, EmptyDepth, NoKeypoints, NotFinite, UnknownSex, NoModel, Other, NoMat, EmptyBed, UnlikeABed
};
// clang-format on
[[nodiscard]] FailureCause causeOf(FitFailure failure);

struct Failure {
  FailureCause cause = FailureCause::Other;
  std::string detail;  ///< The file and what is wrong with it, if known.

  bool operator==(const Failure&) const = default;
};

enum class Verdict { Unreviewed, Accepted, Rejected, Flagged };

struct Review {
  Verdict verdict = Verdict::Unreviewed;
  std::string note;
  std::string reviewer;
  Time time;

  bool operator==(const Review&) const = default;
};

/// All that a track holds of one pose at one time. At most one of `result` and `failure` is present.
struct PoseRecord {
  std::optional<Result> result;
  std::optional<Failure> failure;
  Corrections corrections;
  Review review;

  bool operator==(const PoseRecord&) const = default;
};

/// The shape that a person's fits share.
struct SubjectShape {
  ModelStamp model;
  Calibration calibration;

  bool operator==(const SubjectShape& other) const;
};

[[nodiscard]] bool hasShape(const Result& result, const SubjectShape& shape);
/// Whether both would be drawn alike, whatever their origins and assessments.
[[nodiscard]] bool sameBody(const std::optional<Result>& a, const std::optional<Result>& b);

struct SubjectRecord {
  Physique overrides;  ///< What is present here replaces what the dataset says.
  std::optional<SubjectShape> shape;
  bool edited = false;  ///< A reviewer has set the shape or the physique.

  bool operator==(const SubjectRecord&) const = default;
};
/// `base` with whatever `overrides` has in its place.
[[nodiscard]] Physique overridden(const Physique& base, const Physique& overrides);

/// What made a version, and the label of an undo step.
// clang-format off
enum class Action {
  Fit, Import, Merge, Undo, Redo, Restore, Verdict, Note, Pin, Unpin, Keypoints, SwapSides, EraseDepth, Restart,
  Alternative, JointAngles, Shape, Physique, Weights, Refit, Infer
};
// clang-format on

/// One entry of a pose's history.
struct Version {
  std::int64_t id = 0;  ///< Random, so that it names the same version in every copy of a study.
  Action action = Action::Fit;
  std::string author;  ///< Empty for a batch job.
  Time time;
  PoseRecord record;
};
[[nodiscard]] std::int64_t newVersionId();

/// The little that a list shows of a pose.
struct PoseSummary {
  PoseId pose;
  Verdict verdict = Verdict::Unreviewed;
  std::string note;
  std::optional<FailureCause> failure;
  std::optional<Origin> origin;  ///< Present if there is a result, as are the next two.
  std::optional<double> quality;
  std::optional<Posture> posture;
  std::int64_t version = 0;     ///< Changes whenever the record does; 0 if the track holds nothing of the pose.
  Action action = Action::Fit;  ///< What made that version.
};

/// In English, for the command line and files; the window has its own translated names.
[[nodiscard]] std::string describe(const SubjectId& subject);  ///< "danaLab subject 12"
[[nodiscard]] std::string describe(const PoseId& pose);        ///< "danaLab subject 12, pose 7"
[[nodiscard]] std::string describe(const SampleId& sample);    ///< "danaLab subject 12, pose 7, cover1"
[[nodiscard]] std::string describe(Track track);               ///< "fits", "inferences under cover1"
/// The pose, or for an inference its sample.
[[nodiscard]] std::string describe(const PoseId& pose, Track track);
/// "BPWnet (3fa9c2d1) from depth, refined"
[[nodiscard]] std::string describe(const InferenceRecipe& recipe);
[[nodiscard]] std::string describe(const Failure& failure);
[[nodiscard]] std::string_view keyOf(Verdict verdict);  ///< "accepted"
[[nodiscard]] std::string_view keyOf(Origin origin);    ///< "hand_edit"
[[nodiscard]] std::string_view keyOf(Inputs inputs);    ///< "depth+mat"

}  // namespace repose
