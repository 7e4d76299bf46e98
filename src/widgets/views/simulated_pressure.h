#pragma once

#include <QObject>
#include <memory>

#include "datasets/sample.h"
#include "widgets/latest_task.h"

namespace repose {

class ReviewController;
struct ShownBody;

/// While it is on, follows the body on show with the pressure under it, worked out on a thread of its own.
class SimulatedPressure : public QObject {
  Q_OBJECT

 public:
  explicit SimulatedPressure(ReviewController* controller);

  [[nodiscard]] bool isOn() const { return on_; }
  void setOn(bool on);
  /// Null if there is none yet for this pose. While a joint is dragged, it may lag a little behind the body.
  [[nodiscard]] const std::shared_ptr<const MatFrame>& mat() const { return mat_; }
  /// Why there is no mat, if the simulation failed.
  [[nodiscard]] const QString& problem() const { return problem_; }
  [[nodiscard]] bool isUpToDate() const { return !task_.isBusy(); }

 signals:
  void changed();

 private:
  struct Inputs {
    std::shared_ptr<const Sample> sample;
    std::shared_ptr<const ShownBody> body;
    std::optional<double> massKg;

    bool operator==(const Inputs&) const = default;
  };

  void follow();
  [[nodiscard]] bool isFollowing(const Sample& sample) const;
  void show(std::shared_ptr<const MatFrame> mat, const QString& problem);

  ReviewController* controller_;
  bool on_ = false;
  Inputs inputs_;
  std::shared_ptr<const MatFrame> mat_;
  QString problem_;
  LatestTask task_;
};

}  // namespace repose
