#include "jobs/review_session.h"

#include <QTest>
#include <random>

#include "datasets/slp_layout.h"
#include "fitting/joint_limits.h"
#include "jobs/fit_job.h"
#include "support/demo_dataset.h"
#include "support/errors.h"

using namespace repose;
using test::messageOf;
namespace fs = std::filesystem;

namespace {

const SubjectId kPerson{"danaLab", 1};
const PoseId kSupine{kPerson, 1};
const PoseId kLeft{kPerson, 16};
const PoseId kRight{kPerson, 31};
const std::array kPoses = {kSupine, kLeft, kRight};

}  // namespace

class ReviewSessionTest : public QObject {
  Q_OBJECT

  test::DemoDataset demo_;
  std::optional<ReviewSession> session_;

  [[nodiscard]] PoseRecord record(const PoseId& pose) const { return session_->study().record(pose); }
  [[nodiscard]] JointVectors joints(const PoseId& pose) const {
    const Result result = record(pose).result.value();
    return session_->bodies()->model(result.model)->posed(result.betas, result.pose).joints;
  }
  [[nodiscard]] double errorM(const PoseId& pose) const {
    return (joints(pose) - demo_.trueBody(pose).joints).colwise().norm().mean();
  }
  [[nodiscard]] Keypoints datasetMarks(const PoseId& pose) const {
    return session_->dataset().load({pose}, kFittedModalities).keypoints;
  }
  [[nodiscard]] auto state() const {
    return std::tuple(record(kSupine), record(kLeft), record(kRight), session_->study().subject(kPerson));
  }

 private slots:
  void initTestCase() { runFit(*Study::openOrCreate(demo_.beside("fitted"), openDataset(demo_.path())), {}); }
  void init() {
    session_.reset();
    fs::copy_file(demo_.beside("fitted"), demo_.beside("copy"), fs::copy_options::overwrite_existing);
    session_.emplace(Study::open(demo_.beside("copy"), Access::Write));
    session_->setReviewer("Ann");
  }

  void aPinHoldsThroughLaterEditsUntilRemoved() {
    const Eigen::Vector3d place = joints(kSupine).col(joint::LeftWrist) + Eigen::Vector3d(0, 0, -0.12);
    const auto distance = [&] { return (joints(kSupine).col(joint::LeftWrist) - place).norm(); };
    session_->apply(kSupine, edit::PinJoint{{joint::LeftWrist, place, Eigen::Vector3d::Zero()}, {}});
    QCOMPARE_LT(distance(), 0.04);
    QCOMPARE(record(kSupine).result->origin, Origin::HandEdit);
    session_->apply(kSupine, edit::Restart{Posture::Supine, {}});
    QCOMPARE_LT(distance(), 0.04);
    session_->apply(kSupine, edit::Unpin{joint::LeftWrist});
    QVERIFY(record(kSupine).corrections.pins.empty());
    QCOMPARE_GT(distance(), 0.06);
  }

  void anEditWithdrawsAcceptanceAndUndoBringsItBack() {
    session_->setNote(std::array{kSupine}, "fine");
    session_->setVerdict(kPoses, Verdict::Accepted);
    const PoseRecord accepted = record(kSupine);
    QCOMPARE(accepted.review.reviewer, "Ann");
    QVERIFY(session_->apply(kSupine, edit::Unpin{}).changed.poses.empty());
    QVERIFY(session_->apply(kSupine, edit::SetJointAngles{joint::LeftKnee, {9, 0, 0}}).verdictWithdrawn);
    QCOMPARE(record(kSupine).result->pose.rotations(0, joint::LeftKnee), jointLimits().upper(0, joint::LeftKnee));
    QCOMPARE(record(kSupine).review.verdict, Verdict::Unreviewed);
    QCOMPARE(record(kSupine).review.note, "fine");
    session_->undo();
    QVERIFY(record(kSupine) == accepted);
    QCOMPARE(session_->undo().changed.poses.size(), 3U);
  }

  void aPoseIsAnnotatedFromNothing() {
    const Keypoints marks = datasetMarks(kSupine);
    const test::DemoDataset bare;
    for (const auto camera : {slp::Camera::Colour, slp::Camera::Infrared}) {
      fs::remove(bare.path() / "danaLab/00001" / slp::marksFile(camera));
    }
    session_.emplace(Study::openOrCreate(bare.beside("a.repose"), openDataset(bare.path())));
    QCOMPARE(session_->setVerdict(std::array{kSupine}, Verdict::Accepted).notAccepted.size(), 1U);
    session_->apply(kSupine, edit::SetKeypoint{0, marks[0]});
    QCOMPARE(record(kSupine).result.value().origin, Origin::HandEdit);
    for (int mark = 1; mark < kMarkCount; ++mark) session_->apply(kSupine, edit::SetKeypoint{mark, marks[mark]});
    QCOMPARE_LT(errorM(kSupine), 0.07);
  }

  void swappingSidesExchangesMarksAndPins() {
    const Keypoints marks = datasetMarks(kLeft);
    session_->apply(kLeft, edit::PinJoint{{joint::LeftKnee, joints(kLeft).col(joint::LeftKnee), {0, 0, 1}}, {}});
    session_->apply(kLeft, edit::SwapSides{edit::Sides::Legs});
    const Corrections swapped = record(kLeft).corrections;
    QCOMPARE(swapped.pins.at(0).joint, joint::RightKnee);
    QVERIFY((*swapped.keypoints)[mark::LeftHip] == marks[mark::RightHip]);
    QVERIFY((*swapped.keypoints)[mark::LeftShoulder] == marks[mark::LeftShoulder]);
    session_->apply(kLeft, edit::SwapSides{edit::Sides::Arms});
    session_->apply(kLeft, edit::SwapSides{edit::Sides::All});
    QVERIFY(!record(kLeft).corrections.keypoints);
    QCOMPARE_LT(errorM(kLeft), 0.06);
  }

  void anAlternativeIsTakenAsShownAndTheFitRestored() {
    const Version first = session_->study().history(kLeft).at(0);
    const Result offered = session_->alternatives(kLeft, std::nullopt, 3).at(0);
    session_->apply(kLeft, edit::ChooseAlternative{offered.pose});
    QVERIFY(sameBody(record(kLeft).result, offered));
    session_->apply(kLeft, edit::Restore{first.id});
    QVERIFY(record(kLeft) == first.record);
    QCOMPARE(session_->study().history(kLeft).size(), 3U);
  }

  void aNewShapeSparesAcceptedAndEditedPoses_data() {
    QTest::addColumn<bool>("accept");
    QTest::newRow("accepted") << true;
    QTest::newRow("edited") << false;
  }
  void aNewShapeSparesAcceptedAndEditedPoses() {
    QFETCH(bool, accept);
    accept ? session_->setVerdict(std::array{kLeft}, Verdict::Accepted)
           : session_->apply(kLeft, edit::Restart{edit::Mirrored{}, Limb::LeftArm});
    const auto before = state();
    const Betas betas = record(kSupine).result->betas.array() + 0.3;
    QVERIFY(session_->apply(kSupine, edit::SetShape{betas}).keptShape == std::vector{kLeft});
    QVERIFY(record(kSupine).result->betas == betas && record(kRight).result->betas == betas);
    QVERIFY(record(kLeft) == std::get<1>(before));
    session_->apply(kLeft, edit::Refit{});
    QVERIFY(record(kLeft).result->betas == betas);
    session_->undo();
    session_->undo();
    QVERIFY(state() == before);
  }

  void aNewPhysiqueChangesTheModelAndTheMass() {
    const auto massKg = [&] {
      const Result result = *record(kRight).result;
      return measureBody(*session_->bodies()->model(result.model), result.betas).massKg;
    };
    const double before = massKg();
    session_->setVerdict(std::array{kLeft}, Verdict::Accepted);
    session_->apply(kSupine, edit::SetPhysique{{Sex::Male, {}, before + 20}});
    QCOMPARE(record(kRight).result->model.sex, Sex::Male);
    QCOMPARE_GT(massKg(), before + 2);
    QCOMPARE(record(kLeft).result->model.sex, Sex::Female);
    QVERIFY(session_->physique(kPerson).heightM == session_->dataset().physique(kPerson).heightM);
  }

  void impossibleEditsChangeNothing() {
    const auto before = state();
    const double nan = std::numeric_limits<double>::quiet_NaN();
    const std::vector<Edit> edits = {edit::PinJoint{{kJointCount, {0, 0, 0}, {0, 0, 0}}, {}},
                                     edit::PinJoint{{1, {nan, 0, 0}, {0, 0, 0}}, {}},
                                     edit::SetKeypoint{-1, {}},
                                     edit::EraseDepth{{{{1, 1}, -2}}},
                                     edit::Restart{PoseId{kPerson, 2}, {}},
                                     edit::SetJointAngles{4, {nan, 0, 0}},
                                     edit::SetShape{Betas::Zero(3)},
                                     edit::SetPhysique{{{}, 175, {}}},
                                     edit::SetWeights{PerTerm::filled(-1)},
                                     edit::Restore{1}};
    for (const Edit& edit : edits) QVERIFY(!messageOf([&] { session_->apply(kSupine, edit); }).isEmpty());
    fs::rename(demo_.path(), demo_.beside("unplugged"));
    const QString message = messageOf([&] { session_->apply(kSupine, edit::Refit{}); });
    fs::rename(demo_.beside("unplugged"), demo_.path());
    QVERIFY(message.contains("cannot be read"));
    QVERIFY(state() == before && !session_->study().nextUndo());
  }

  void everyKindOfEditIsUndoneAndRedoneInAnyOrder() {
    PerTerm weights = PerTerm::filled(1);
    weights[Term::Mat] = 0;
    std::vector<Edit> edits = {edit::PinJoint{{joint::RightKnee, joints(kSupine).col(joint::RightKnee), {0, 0, 1}}, {}},
                               edit::Unpin{},
                               edit::SetKeypoint{mark::LeftWrist, {}},
                               edit::ResetKeypoints{},
                               edit::SwapSides{},
                               edit::EraseDepth{{{{200, 250}, 20}}},
                               edit::RestoreDepth{},
                               edit::Restart{Posture::Prone, {}},
                               edit::Restart{Posture::Left, Limb::RightLeg},
                               edit::Restart{kRight, {}},
                               edit::Restart{edit::Mirrored{}, {}},
                               edit::ChooseAlternative{record(kLeft).result->pose},
                               edit::SetJointAngles{joint::Head, {0.1, 0.1, 0}},
                               edit::SetShape{Betas::Zero(record(kLeft).result->betas.size())},
                               edit::SetWeights{weights},
                               edit::Refit{}};
    edits.append_range(std::vector(edits));
    edits.emplace_back(edit::SetPhysique{{{}, 1.6, {}}});
    std::mt19937 random(4);
    std::ranges::shuffle(edits, random);
    std::vector states{state()};
    const auto remember = [&] {
      if (state() != states.back()) states.push_back(state());
    };
    for (const Edit& edit : edits) {
      session_->apply(kPoses[random() % 2], edit);
      remember();
      session_->setVerdict(std::span(kPoses).first(random() % 4), static_cast<Verdict>(random() % 4));
      remember();
    }
    QVERIFY(states.size() > 30);
    for (const auto& expected : states | std::views::reverse | std::views::drop(1)) {
      session_->undo();
      QVERIFY(state() == expected);
    }
    QVERIFY(!session_->study().nextUndo());
    for (const auto& expected : states | std::views::drop(1)) {
      session_->redo();
      QVERIFY(state() == expected);
    }
  }
};

QTEST_GUILESS_MAIN(ReviewSessionTest)
#include "review_session_test.moc"
