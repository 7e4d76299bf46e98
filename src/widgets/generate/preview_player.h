#pragma once

#include <QTimer>
#include <QWidget>
#include <array>

class QComboBox;
class QLabel;
class QSlider;
class QToolButton;

namespace repose {

class GenerateController;
class RecordingPane;
class TableauPane;

/// The controller's preview: the film of the body and its cover coming to rest, beside what the sensors then record.
class PreviewPlayer : public QWidget {
  Q_OBJECT

 public:
  explicit PreviewPlayer(GenerateController& controller, QWidget* parent = nullptr);

  [[nodiscard]] TableauPane& tableauPane() const { return *tableau_; }
  /// Pauses, goes on, or at the end starts again.
  void togglePlaying();
  /// Pauses too.
  void stepFilm(int frames);
  void showNextCover();
  void showTruth(bool shown);

 private:
  [[nodiscard]] QLayout* makeControls();
  void showPreview();
  void showRecordings();
  void showFrame();
  void showState();
  void setPlaying(bool playing);
  void tick();

  GenerateController& controller_;
  TableauPane* tableau_;
  std::array<RecordingPane*, 3> recordings_;
  QToolButton* play_;
  QSlider* scrubber_;
  QComboBox* cover_;
  QLabel* state_;
  QTimer clock_;
  bool truth_ = false;
};

}  // namespace repose
