#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "datasets/sample.h"
#include "fitting/fit.h"

// The enumerations here are stored by number: add to their ends only.
namespace repose {

using Time = std::chrono::sys_time<std::chrono::milliseconds>;
[[nodiscard]] Time timeNow();

/// Says which body model some parameters belong to.
struct ModelStamp {
  std::string fingerprint;
  std::string name;
  ModelFamily family = ModelFamily::BuiltIn;
  Sex sex = Sex::Neutral;

  bool operator==(const ModelStamp&) const = default;
};
[[nodiscard]] ModelStamp stampOf(const BodyModel& model);

enum class Origin { Fit, Import, HandEdit };

/// A body in a pose. It carries its own shape, which may be older than its person's.
struct Result {
  ModelStamp model;
  Origin origin = Origin::Fit;
  Cover cover = Cover::Uncovered;  ///< Of the sample that it was fitted to. It stands for every cover.
  Betas betas;
  Pose pose;
  Assessment assessment;

  bool operator==(const Result& other) const;
};

enum class FailureCause { NoDepth, EmptyDepth, NoKeypoints, NotFinite, UnknownSex, NoModel, Other };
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

/// All that a study holds of one pose at one time. At most one of `result` and `failure` is present.
struct PoseRecord {
  std::optional<Result> result;
  std::optional<Failure> failure;
  Corrections corrections;
  Review review;

  bool operator==(const PoseRecord&) const = default;
};

/// The shape that a person's poses share.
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
  Alternative, JointAngles, Shape, Physique, Weights, Refit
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
  std::int64_t version = 0;  ///< Changes whenever the record does; 0 if the study holds nothing of the pose.
};

/// In English, for the command line and files; the window has its own translated names.
[[nodiscard]] std::string describe(const SubjectId& subject);  ///< "danaLab subject 12"
[[nodiscard]] std::string describe(const PoseId& pose);        ///< "danaLab subject 12, pose 7"
[[nodiscard]] std::string describe(const Failure& failure);
[[nodiscard]] std::string_view keyOf(Verdict verdict);  ///< "accepted"
[[nodiscard]] std::string_view keyOf(Origin origin);    ///< "hand_edit"

}  // namespace repose
