#pragma once

#include <memory>

#include "app/window/workspace.h"
#include "widgets/review_controller.h"

class QStackedWidget;

namespace repose {

class ContactSheet;
class Inspector;
class SampleList;
class SampleViews;
class ThumbnailProvider;

/// One open study: the list, the views or the contact sheet, and the inspector.
class ReviewWorkspace : public Workspace {
  Q_OBJECT

 public:
  explicit ReviewWorkspace(std::shared_ptr<Study> study, QWidget* parent = nullptr);
  ~ReviewWorkspace() override;

  [[nodiscard]] const std::shared_ptr<Study>& study() const { return study_; }
  [[nodiscard]] ReviewController& controller() const { return *controller_; }
  [[nodiscard]] ThumbnailProvider& thumbnails() const { return *thumbnails_; }
  [[nodiscard]] SampleList& list() const { return *list_; }
  [[nodiscard]] SampleViews& views() const { return *views_; }
  [[nodiscard]] Inspector& inspector() const { return *inspector_; }

  /// For a study with no results: says how to get some, or infers the first sample if there are no keypoints to fit.
  void leadToFirstResult();
  void showContactSheet(bool shown);
  [[nodiscard]] bool showsContactSheet() const;
  /// Returns once every change that was asked for is done. False if one failed, which the user has then been told.
  bool finishEdits();
  /// Finishes the changes. False if one failed just now, or if the user stays for a note that cannot be saved.
  [[nodiscard]] bool mayClose() override;

 signals:
  void modeChanged();

 private:
  [[nodiscard]] QWidget* makeReadOnlyBanner();
  void connectJobBar();
  void showSaveState();
  void showFailure(const QString& text);
  void finishFit(const FitSummary& summary);
  void finishInference(const InferSummary& summary);
  /// Says `parts`, and sorts the list again if the job has `changed` it.
  void finishJob(QStringList parts, bool changed);

  std::shared_ptr<Study> study_;
  std::unique_ptr<ReviewController> controller_;
  std::unique_ptr<ThumbnailProvider> thumbnails_;
  SampleList* list_;
  QStackedWidget* centre_;
  SampleViews* views_;
  ContactSheet* sheet_;
  Inspector* inspector_;
  bool workedDuringJob_ = false;
  bool inspectorWasHidden_ = false;
  bool movedSinceSheet_ = true;
  bool showingFailure_ = false;
  QStringList untoldFailures_;
  int failureCount_ = 0;
};

}  // namespace repose
