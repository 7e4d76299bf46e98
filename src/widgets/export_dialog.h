#pragma once

#include <QDialog>
#include <memory>

namespace repose {

class Study;

/// Asks what to export and where, then does it in the background, with progress and a way to stop.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  /// It offers the track that `study` shows first.
  explicit ExportDialog(std::shared_ptr<Study> study, QWidget* parent = nullptr);
  /// Stops an export that is still running, which then leaves nothing behind.
  ~ExportDialog() override;

  /// While an export runs, this stops it and the dialog stays.
  void reject() override;

 Q_SIGNALS:
  /// The files are in place. `summary` is plain text for the status bar.
  void exported(const QString& summary);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace repose
