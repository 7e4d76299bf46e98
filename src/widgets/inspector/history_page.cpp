#include "widgets/inspector/history_page.h"

#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QVBoxLayout>

#include "widgets/display_names.h"
#include "widgets/inspector/inspector_parts.h"

namespace repose {
namespace {

QString describe(const Version& version, int number) {
  const PoseRecord& record = version.record;
  QStringList what{version.action == Action::Verdict ? displayName(record.review.verdict)
                                                     : displayName(version.action)};
  if (record.result) what << HistoryPage::tr("quality %L1%").arg(qRound(100 * record.result->assessment.quality));
  if (record.failure) what << HistoryPage::tr("failed");
  QStringList who{displayTime(version.time)};
  if (!version.author.empty()) who << QString::fromStdString(version.author);
  return HistoryPage::tr("%1. %2\n%3").arg(QString::number(number), what.join(" · "), who.join(" · "));
}

}  // namespace

HistoryPage::HistoryPage(ReviewController& controller)
    : InspectorPage(controller),
      list_(new QListWidget),
      comparison_(plainLabel()),
      restore_(pushButton("restore", tr("Restore"),
                          tr("Make the selected version's body and corrections the current ones"))) {
  list_->setObjectName("history");
  list_->setAccessibleName(tr("Versions, newest first"));
  list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  list_->setAlternatingRowColors(true);
  list_->setSpacing(fontMetrics().height() / 5);
  list_->setFocusPolicy(Qt::TabFocus);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  comparison_->setObjectName("comparison");
  // So that the list stays under the pointer as the text changes.
  comparison_->setMinimumHeight(fontMetrics().lineSpacing() * 3);
  comparison_->setAlignment(Qt::AlignTop);

  auto* column = new QVBoxLayout(this);
  column->addWidget(headingLabel(tr("Versions, newest first")));
  column->addWidget(list_, 1);
  column->addWidget(comparison_);
  column->addWidget(restore_, 0, Qt::AlignRight);

  connect(list_, &QListWidget::itemSelectionChanged, this, &HistoryPage::compareSelection);
  connect(restore_, &QPushButton::clicked, this,
          [this] { this->controller()->apply(edit::Restore{history_[selection().front()].id}); });
  connect(&controller, &ReviewController::historyReady, this, &HistoryPage::showHistory);
  connect(&controller, &ReviewController::sampleChanged, this, [this] { showHistory({}); });
  refreshOn(&ReviewController::recordChanged);
  showHistory({});
}

void HistoryPage::refresh() { controller()->requestHistory(); }

void HistoryPage::hideEvent(QHideEvent*) {
  if (controller()) list_->clearSelection();
}

void HistoryPage::showHistory(const std::vector<Version>& history) {
  history_ = history;
  {
    const QSignalBlocker quiet(list_);
    list_->clear();
    for (int number = static_cast<int>(history.size()); number > 0; --number) {
      list_->addItem(describe(history[number - 1], number));
    }
  }
  compareSelection();
}

std::vector<int> HistoryPage::selection() const {
  std::vector<int> indices;
  for (const QListWidgetItem* item : list_->selectedItems()) indices.push_back(list_->count() - 1 - list_->row(item));
  std::ranges::sort(indices);
  return indices;
}

void HistoryPage::compareSelection() {
  std::vector<int> chosen = selection();
  const int newest = static_cast<int>(history_.size()) - 1;
  const bool oneEarlier = chosen.size() == 1 && chosen.front() != newest;
  restore_->setEnabled(canEdit() && oneEarlier);
  if (oneEarlier) chosen.push_back(newest);
  if (chosen.size() != 2) {
    controller()->endComparison();
    comparison_->setText(tr("Select a version to compare it with the current one, or any two with Ctrl."));
    return;
  }
  const auto& older = history_[chosen[0]].record.result;
  const auto& newer = history_[chosen[1]].record.result;
  if (!older || !newer) {
    controller()->endComparison();
    comparison_->setText(tr("Version %L1 has no body.").arg(chosen[older ? 1 : 0] + 1));
    return;
  }
  controller()->compare(*newer, *older);
  comparison_->clear();
  if (const auto ghost = controller()->comparedBody()) {
    int joint = 0;
    const double largestM =
        (controller()->body()->posed.joints - ghost->posed.joints).colwise().norm().maxCoeff(&joint);
    const QString difference = largestM == 0
                                   ? tr("Their joints are in the same places.")
                                   : tr("%1 differs most: %L2 mm.").arg(jointName(joint)).arg(qRound(1000 * largestM));
    comparison_->setText(tr("Version %L1 is the green ghost beside version %L2. %3")
                             .arg(chosen[0] + 1)
                             .arg(chosen[1] + 1)
                             .arg(difference));
  }
}

}  // namespace repose
