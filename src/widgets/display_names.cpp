#include "widgets/display_names.h"

#include <QCoreApplication>
#include <QDateTime>
#include <QLocale>

#include "datasets/camera/camera_recording.h"

// Each list is in the order of its enumeration.
namespace repose {
namespace {

QString translated(const char* name) { return QCoreApplication::translate("Names", name); }

}  // namespace

QString jointName(int joint) {
  static constexpr std::array kNames = {
      QT_TRANSLATE_NOOP("Names", "Pelvis"),        QT_TRANSLATE_NOOP("Names", "Left hip"),
      QT_TRANSLATE_NOOP("Names", "Right hip"),     QT_TRANSLATE_NOOP("Names", "Lower spine"),
      QT_TRANSLATE_NOOP("Names", "Left knee"),     QT_TRANSLATE_NOOP("Names", "Right knee"),
      QT_TRANSLATE_NOOP("Names", "Middle spine"),  QT_TRANSLATE_NOOP("Names", "Left ankle"),
      QT_TRANSLATE_NOOP("Names", "Right ankle"),   QT_TRANSLATE_NOOP("Names", "Upper spine"),
      QT_TRANSLATE_NOOP("Names", "Left foot"),     QT_TRANSLATE_NOOP("Names", "Right foot"),
      QT_TRANSLATE_NOOP("Names", "Neck"),          QT_TRANSLATE_NOOP("Names", "Left collar"),
      QT_TRANSLATE_NOOP("Names", "Right collar"),  QT_TRANSLATE_NOOP("Names", "Head"),
      QT_TRANSLATE_NOOP("Names", "Left shoulder"), QT_TRANSLATE_NOOP("Names", "Right shoulder"),
      QT_TRANSLATE_NOOP("Names", "Left elbow"),    QT_TRANSLATE_NOOP("Names", "Right elbow"),
      QT_TRANSLATE_NOOP("Names", "Left wrist"),    QT_TRANSLATE_NOOP("Names", "Right wrist"),
      QT_TRANSLATE_NOOP("Names", "Left hand"),     QT_TRANSLATE_NOOP("Names", "Right hand"),
  };
  return translated(kNames.at(joint));
}

QString markName(int mark) {
  return mark == mark::HeadTop ? QCoreApplication::translate("Names", "Top of head") : jointName(kMarkJoint.at(mark));
}

QString displayName(Limb limb) {
  static constexpr std::array kNames = {
      QT_TRANSLATE_NOOP("Names", "Trunk"),    QT_TRANSLATE_NOOP("Names", "Head"),
      QT_TRANSLATE_NOOP("Names", "Left arm"), QT_TRANSLATE_NOOP("Names", "Right arm"),
      QT_TRANSLATE_NOOP("Names", "Left leg"), QT_TRANSLATE_NOOP("Names", "Right leg"),
  };
  return translated(kNames.at(static_cast<std::size_t>(limb)));
}

QString displayName(Posture posture) {
  static constexpr std::array kNames = {
      QT_TRANSLATE_NOOP("Names", "Supine"),
      QT_TRANSLATE_NOOP("Names", "Left side"),
      QT_TRANSLATE_NOOP("Names", "Right side"),
      QT_TRANSLATE_NOOP("Names", "Prone"),
  };
  return translated(kNames.at(static_cast<std::size_t>(posture)));
}

QString displayName(Cover cover) {
  static constexpr std::array kNames = {
      QT_TRANSLATE_NOOP("Names", "Uncovered"),
      QT_TRANSLATE_NOOP("Names", "Sheet"),
      QT_TRANSLATE_NOOP("Names", "Blanket"),
  };
  return translated(kNames.at(static_cast<std::size_t>(cover)));
}

QString displayName(Sex sex) {
  static constexpr std::array kNames = {
      QT_TRANSLATE_NOOP("Names", "Female"),
      QT_TRANSLATE_NOOP("Names", "Male"),
      QT_TRANSLATE_NOOP("Names", "Neutral"),
  };
  return translated(kNames.at(static_cast<std::size_t>(sex)));
}

QString displayName(Term term) {
  static constexpr std::array kNames = {
      QT_TRANSLATE_NOOP("Names", "Keypoints"),  QT_TRANSLATE_NOOP("Names", "Depth"),
      QT_TRANSLATE_NOOP("Names", "Free space"), QT_TRANSLATE_NOOP("Names", "Pressure mat"),
      QT_TRANSLATE_NOOP("Names", "Bed"),        QT_TRANSLATE_NOOP("Names", "Self-penetration"),
      QT_TRANSLATE_NOOP("Names", "Pose prior"), QT_TRANSLATE_NOOP("Names", "Joint limits"),
      QT_TRANSLATE_NOOP("Names", "Pins"),       QT_TRANSLATE_NOOP("Names", "Network"),
  };
  return translated(kNames.at(static_cast<std::size_t>(term)));
}

QString displayName(Verdict verdict) {
  static constexpr std::array kNames = {
      QT_TRANSLATE_NOOP("Names", "Unreviewed"),
      QT_TRANSLATE_NOOP("Names", "Accepted"),
      QT_TRANSLATE_NOOP("Names", "Rejected"),
      QT_TRANSLATE_NOOP("Names", "Flagged"),
  };
  return translated(kNames.at(static_cast<std::size_t>(verdict)));
}

QString displayName(Origin origin) {
  static constexpr std::array kNames = {
      QT_TRANSLATE_NOOP("Names", "Fitted"),
      QT_TRANSLATE_NOOP("Names", "Imported"),
      QT_TRANSLATE_NOOP("Names", "Edited by hand"),
      QT_TRANSLATE_NOOP("Names", "Inferred"),
  };
  return translated(kNames.at(static_cast<std::size_t>(origin)));
}

QString displayName(FailureCause cause) {
  static constexpr std::array kNames = {
      QT_TRANSLATE_NOOP("Names", "No depth image"),      QT_TRANSLATE_NOOP("Names", "Nobody in the depth image"),
      QT_TRANSLATE_NOOP("Names", "Too few keypoints"),   QT_TRANSLATE_NOOP("Names", "Values that are not numbers"),
      QT_TRANSLATE_NOOP("Names", "Sex not known"),       QT_TRANSLATE_NOOP("Names", "No body model"),
      QT_TRANSLATE_NOOP("Names", "Could not be fitted"), QT_TRANSLATE_NOOP("Names", "No pressure image"),
      QT_TRANSLATE_NOOP("Names", "Empty bed"),           QT_TRANSLATE_NOOP("Names", "Unlike a bed"),
  };
  return translated(kNames.at(static_cast<std::size_t>(cause)));
}

QString displayName(Action action) {
  static constexpr std::array kNames = {
      QT_TRANSLATE_NOOP("Names", "Fit"),
      QT_TRANSLATE_NOOP("Names", "Import"),
      QT_TRANSLATE_NOOP("Names", "Merge"),
      QT_TRANSLATE_NOOP("Names", "Undo"),
      QT_TRANSLATE_NOOP("Names", "Redo"),
      QT_TRANSLATE_NOOP("Names", "Restore version"),
      QT_TRANSLATE_NOOP("Names", "Verdict"),
      QT_TRANSLATE_NOOP("Names", "Note"),
      QT_TRANSLATE_NOOP("Names", "Pin joint"),
      QT_TRANSLATE_NOOP("Names", "Remove pin"),
      QT_TRANSLATE_NOOP("Names", "Edit keypoints"),
      QT_TRANSLATE_NOOP("Names", "Swap left and right"),
      QT_TRANSLATE_NOOP("Names", "Erase depth"),
      QT_TRANSLATE_NOOP("Names", "Restart"),
      QT_TRANSLATE_NOOP("Names", "Choose alternative"),
      QT_TRANSLATE_NOOP("Names", "Turn joint"),
      QT_TRANSLATE_NOOP("Names", "Change shape"),
      QT_TRANSLATE_NOOP("Names", "Change physique"),
      QT_TRANSLATE_NOOP("Names", "Change weights"),
      QT_TRANSLATE_NOOP("Names", "Refit"),
      QT_TRANSLATE_NOOP("Names", "Infer"),
  };
  return translated(kNames.at(static_cast<std::size_t>(action)));
}

QString displayName(Inputs inputs) {
  static constexpr std::array kNames = {
      QT_TRANSLATE_NOOP("Names", "Depth"),
      QT_TRANSLATE_NOOP("Names", "Mat"),
      QT_TRANSLATE_NOOP("Names", "Depth and mat"),
  };
  return translated(kNames.at(static_cast<std::size_t>(inputs)));
}

QString displayName(Track track) {
  if (!track.isInference()) return QCoreApplication::translate("Names", "Fits");
  return QCoreApplication::translate("Names", "Inferences: %1").arg(displayName(*track.inferredUnder));
}

QString displayName(const PoseId& pose) {
  return QCoreApplication::translate("Names", "Subject %1, pose %2").arg(pose.subject.number).arg(pose.number);
}

QString displayName(const PoseId& pose, const Dataset& dataset) {
  if (const auto* recording = dynamic_cast<const CameraRecording*>(&dataset)) {
    return QString::fromStdString(recording->fileOf(pose).filename().string());
  }
  QString name = displayName(pose);
  const std::vector<SampleId>& samples = dataset.samples();
  if (samples.empty() || samples.front().pose.subject.lab == samples.back().pose.subject.lab) return name;
  return QCoreApplication::translate("Names", "%1 (%2)").arg(name, QString::fromStdString(pose.subject.lab));
}

QString displayTime(Time time) {
  return QLocale().toString(QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count()),
                            QCoreApplication::translate("Names", "d MMM yyyy, hh:mm"));
}

}  // namespace repose
