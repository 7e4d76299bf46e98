#pragma once

#include <QAbstractListModel>
#include <array>
#include <optional>
#include <vector>

#include "widgets/sample_list/status.h"

namespace repose {

class ReviewController;

/// What is absent lets every pose through.
struct SampleFilter {
  std::optional<Status> status;
  std::optional<SubjectId> subject;
  std::optional<Posture> posture;
  std::optional<Cover> cover;
  QString text;
};

enum class SampleOrder { WorstFirst, BestFirst, Recorded };

/// A row for each pose that passes the filter: its covers share one fit and one verdict, and among inferences the track
/// has one cover. Rows keep their places, whatever happens to their poses, until they are sorted or filtered again.
class SampleListModel : public QAbstractListModel {
  Q_OBJECT

 public:
  static constexpr int kDetailRole = Qt::UserRole;
  static constexpr int kNoteRole = Qt::UserRole + 1;

  explicit SampleListModel(const ReviewController& controller, QObject* parent = nullptr);

  [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

  void arrange(const SampleFilter& filter, SampleOrder order);
  /// Filters by another cover and moves no row that stays.
  void setCover(std::optional<Cover> cover);

  [[nodiscard]] const PoseSummary& summary(int row) const;
  /// Under the filter's cover, or else the thinnest that the pose has.
  [[nodiscard]] SampleId sample(int row) const;
  /// -1 if it is filtered out.
  [[nodiscard]] int rowOf(const PoseId& pose) const;
  [[nodiscard]] std::vector<PoseId> poses() const;
  /// Over the whole dataset, here and below.
  [[nodiscard]] std::array<int, kStatusCount> statusCounts() const;
  [[nodiscard]] std::vector<SubjectId> subjects() const;
  [[nodiscard]] bool hasSeveralLabs() const;

 private:
  struct Entry {
    PoseSummary summary;
    std::vector<Cover> covers;
    int row = -1;
  };

  [[nodiscard]] int entryOf(const PoseId& pose) const;
  [[nodiscard]] QString description(const PoseSummary& summary) const;
  void reload(const std::vector<PoseId>& poses);

  const ReviewController& controller_;
  std::vector<Entry> entries_;  ///< Sorted by pose. The next two hold indices into it.
  std::vector<int> arranged_;   ///< Those that passed the filter, whatever their covers.
  std::vector<int> rows_;
  std::optional<Cover> cover_;
  std::array<QIcon, kStatusCount> icons_;
};

}  // namespace repose
