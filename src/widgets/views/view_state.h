#pragma once

#include <QObject>
#include <bitset>
#include <map>

#include "viz/view.h"
#include "widgets/views/simulated_pressure.h"

namespace repose {

enum class Tool { Joints, Marks, Erase };

/// What the four views share: the scene, the tool and the place under the pointer. The scene includes edits that are
/// under way, so that a mark or a stroke stays on screen from the first move of the pointer until it is committed.
class ViewState : public QObject {
  Q_OBJECT

 public:
  ViewState(ReviewController* controller, QObject* parent);

  [[nodiscard]] ReviewController& controller() const { return *controller_; }
  /// Null while there is no sample.
  [[nodiscard]] const Scene* scene() const { return scene_.sample ? &scene_ : nullptr; }

  [[nodiscard]] SimulatedPressure& pressure() { return pressure_; }
  [[nodiscard]] const Layers& layers() const { return layers_; }
  void setLayer(bool Layers::* layer, bool shown);
  void setSkin(std::optional<ImageKind> pressure);
  [[nodiscard]] Tool tool() const { return tool_; }
  void setTool(Tool tool);

  /// Of the three images.
  [[nodiscard]] const Viewport& viewport() const { return viewport_; }
  void setViewport(const Viewport& viewport);
  [[nodiscard]] const std::optional<Eigen::Vector3d>& hovered() const { return hovered_; }
  void setHovered(const std::optional<Eigen::Vector3d>& point);

  /// The missing mark that a click adds.
  [[nodiscard]] std::optional<int> nextMark() const;
  void skipMark();
  void moveMark(int mark, const Eigen::Vector2d& ray);
  void removeMark(int mark);

  /// In pixels of the depth image.
  [[nodiscard]] double brushRadius() const { return brushRadius_; }
  void scaleBrush(double factor);
  /// Extends the stroke to a pixel of the depth image.
  void eraseTo(const Eigen::Vector2d& pixel);

  /// Commits or drops the moved mark or the stroke.
  void finishGesture();
  void cancelGesture();

 signals:
  void sampleChanged();
  /// The scene, the layers or the tool.
  void sceneChanged();
  void viewportChanged();
  /// The hovered place, the selected joint or the brush's size.
  void pointerChanged();

 private:
  void showSample();
  void readRecord();
  void refresh();
  void dropUncommitted();

  ReviewController* controller_;
  SimulatedPressure pressure_;
  Scene scene_;
  std::shared_ptr<const ShownBody> body_;
  std::shared_ptr<const ShownBody> comparedBody_;
  Layers layers_;
  Tool tool_ = Tool::Joints;
  Viewport viewport_;
  std::optional<Eigen::Vector3d> hovered_;
  double brushRadius_ = 10;
  std::bitset<kMarkCount> skipped_;

  std::optional<std::pair<int, Keypoint>> movedMark_;
  std::vector<ErasedDisc> stroke_;
  std::map<int, std::optional<Keypoint>> uncommittedMarks_;
  std::vector<ErasedDisc> uncommittedDabs_;
};

}  // namespace repose
