#include "widgets/sample_list/sample_list_model.h"

#include <QRegularExpression>
#include <algorithm>
#include <ranges>

#include "datasets/names.h"
#include "widgets/display_names.h"
#include "widgets/review_controller.h"

namespace repose {
namespace {

/// Lower comes first. Empty beds and poses that await their body come last either way, since there is nothing to judge.
double rank(const PoseSummary& summary, SampleOrder order) {
  if (order == SampleOrder::Recorded) return 0;
  if ((!summary.quality && !summary.failure) || summary.failure == FailureCause::EmptyBed) return 2;
  const double quality = summary.quality.value_or(-1);
  return order == SampleOrder::WorstFirst ? quality : -quality;
}

QString detail(const PoseSummary& summary, Track track) {
  if (summary.failure) return displayName(*summary.failure);
  if (!summary.quality) return displayName(Status::Unfitted, track);
  return SampleListModel::tr("%1% · %2").arg(qRound(100 * *summary.quality)).arg(displayName(*summary.posture));
}

}  // namespace

SampleListModel::SampleListModel(const ReviewController& controller, QObject* parent)
    : QAbstractListModel(parent), controller_(controller) {
  for (const SampleId& id : controller.dataset().samples()) {
    if (entries_.empty() || entries_.back().summary.pose != id.pose) {
      entries_.emplace_back().summary = controller.study().summary(id.pose);
    }
    entries_.back().covers.push_back(id.cover);
  }
  for (int status = 0; status < kStatusCount; ++status) icons_[status] = statusIcon(static_cast<Status>(status));
  connect(&controller, &ReviewController::recordsChanged, this, &SampleListModel::reload);
  connect(&controller, &ReviewController::trackChanged, this, [this] {
    for (Entry& entry : entries_) entry.summary = controller_.study().summary(entry.summary.pose);
  });
}

int SampleListModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

QVariant SampleListModel::data(const QModelIndex& index, int role) const {
  const PoseSummary& shown = summary(index.row());
  switch (role) {
    case Qt::DisplayRole:
      return displayName(shown.pose, controller_.dataset());
    case Qt::DecorationRole:
      return icons_[static_cast<int>(statusOf(shown))];
    case kDetailRole:
      return detail(shown, controller_.track());
    case kNoteRole:
      if (shown.note.empty() && shown.origin == Origin::HandEdit) return displayName(Origin::HandEdit);
      return QString::fromStdString(shown.note).simplified();
    case Qt::AccessibleTextRole:
      return description(shown);
    case Qt::ToolTipRole:
      return "<p>" + description(shown).toHtmlEscaped().replace('\n', "<br>") + "</p>";
    default:
      return {};
  }
}

void SampleListModel::arrange(const SampleFilter& filter, SampleOrder order) {
  // "pose 1" does not find pose 12.
  const QRegularExpression phrase(QRegularExpression::escape(filter.text.simplified()) + R"((?!(?<=\d)\d))",
                                  QRegularExpression::CaseInsensitiveOption);
  arranged_.clear();
  for (const auto& [index, entry] : std::views::enumerate(entries_)) {
    const PoseSummary& each = entry.summary;
    if (filter.status && statusOf(each) != filter.status) continue;
    if (filter.subject && each.pose.subject != filter.subject) continue;
    if (filter.posture && each.posture != filter.posture) continue;
    if (filter.text.isEmpty() || description(each).contains(phrase) ||
        QString::fromStdString(nameOf(each.pose)).contains(phrase)) {
      arranged_.push_back(static_cast<int>(index));
    }
  }
  std::ranges::stable_sort(arranged_, {}, [&](int index) { return rank(entries_[index].summary, order); });
  setCover(filter.cover);
}

void SampleListModel::setCover(std::optional<Cover> cover) {
  beginResetModel();
  cover_ = cover;
  rows_.clear();
  for (Entry& entry : entries_) entry.row = -1;
  for (const int index : arranged_) {
    if (cover && !std::ranges::contains(entries_[index].covers, *cover)) continue;
    entries_[index].row = rowCount();
    rows_.push_back(index);
  }
  endResetModel();
}

const PoseSummary& SampleListModel::summary(int row) const { return entries_[rows_.at(row)].summary; }

SampleId SampleListModel::sample(int row) const {
  return {summary(row).pose, cover_.value_or(entries_[rows_[row]].covers.front())};
}

int SampleListModel::rowOf(const PoseId& pose) const {
  const int index = entryOf(pose);
  return index < 0 ? -1 : entries_[index].row;
}

std::vector<PoseId> SampleListModel::poses() const {
  return rows_ | std::views::transform([this](int index) { return entries_[index].summary.pose; }) |
         std::ranges::to<std::vector>();
}

std::array<int, kStatusCount> SampleListModel::statusCounts() const {
  std::array<int, kStatusCount> counts{};
  const std::optional<Cover> cover = controller_.track().inferredUnder;
  for (const Entry& entry : entries_) {
    if (!cover || std::ranges::contains(entry.covers, *cover)) ++counts[static_cast<int>(statusOf(entry.summary))];
  }
  return counts;
}

std::vector<SubjectId> SampleListModel::subjects() const {
  std::vector<SubjectId> subjects;
  for (const Entry& entry : entries_) {
    const SubjectId& subject = entry.summary.pose.subject;
    if (subjects.empty() || subjects.back() != subject) subjects.push_back(subject);
  }
  return subjects;
}

bool SampleListModel::hasSeveralLabs() const {
  return !entries_.empty() && entries_.front().summary.pose.subject.lab != entries_.back().summary.pose.subject.lab;
}

int SampleListModel::entryOf(const PoseId& pose) const {
  const auto found = std::ranges::lower_bound(entries_, pose, {}, [](const Entry& each) { return each.summary.pose; });
  return found != entries_.end() && found->summary.pose == pose ? static_cast<int>(found - entries_.begin()) : -1;
}

QString SampleListModel::description(const PoseSummary& summary) const {
  QStringList lines = {displayName(summary.pose, controller_.dataset()),
                       displayName(statusOf(summary), controller_.track())};
  if (summary.failure) lines << displayName(*summary.failure);
  if (summary.quality) {
    lines << tr("Quality %1%").arg(qRound(100 * *summary.quality)) << displayName(*summary.posture)
          << displayName(*summary.origin);
  }
  if (!summary.note.empty()) lines << QString::fromStdString(summary.note);
  return lines.join('\n');
}

void SampleListModel::reload(const std::vector<PoseId>& poses) {
  for (const PoseId& pose : poses) {
    if (const int index = entryOf(pose); index >= 0) entries_[index].summary = controller_.study().summary(pose);
  }
  if (!rows_.empty()) emit dataChanged(index(0), index(rowCount() - 1));
}

}  // namespace repose
