#include "widgets/sample_list/sample_list.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QProgressBar>
#include <QPushButton>
#include <QStandardItemModel>
#include <numeric>

#include "datasets/names.h"
#include "widgets/display_names.h"
#include "widgets/review_controller.h"
#include "widgets/sample_list/sample_delegate.h"
#include "widgets/views/thumbnail_provider.h"

namespace repose {
namespace {

/// The first item of each filter lets everything through; the rest are in the order of their enumeration.
template <typename Enum>
std::optional<Enum> chosen(const QComboBox* choice) {
  if (choice->currentIndex() == 0) return std::nullopt;
  return static_cast<Enum>(choice->currentIndex() - 1);
}

}  // namespace

SampleList::SampleList(ReviewController& controller, ThumbnailProvider& thumbnails, QWidget* parent)
    : QWidget(parent),
      controller_(controller),
      model_(new SampleListModel(controller, this)),
      subjects_(model_->subjects()),
      view_(new QListView(this)),
      source_(new QButtonGroup(this)),
      track_(controller.track()),
      search_(new QLineEdit(this)),
      count_(new QLabel(this)),
      reviewed_(new QLabel(this)),
      progress_(new QProgressBar(this)) {
  addFilters();
  view_->setObjectName("samples");
  view_->setAccessibleName(tr("Samples"));
  view_->setModel(model_);
  view_->setItemDelegate(new SampleDelegate(*model_, thumbnails, this));
  view_->setUniformItemSizes(true);
  view_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  view_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setFocusProxy(view_);
  count_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  reviewed_->setObjectName("reviewed");
  progress_->setAccessibleName(tr("Progress of the review"));
  progress_->setTextVisible(false);
  progress_->setFixedHeight(6);

  auto* layout = new QGridLayout(this);
  layout->setContentsMargins(6, 4, 2, 4);
  layout->setSpacing(4);
  layout->addLayout(makeSourceSwitch(), 0, 0, 1, 2);
  layout->addWidget(search_, 1, 0, 1, 2);
  layout->addWidget(status_, 2, 0);
  layout->addWidget(subject_, 2, 1);
  layout->addWidget(posture_, 3, 0);
  layout->addWidget(cover_, 3, 1);
  layout->addWidget(order_, 4, 0);
  layout->addWidget(count_, 4, 1);
  layout->addWidget(view_, 5, 0, 1, 2);
  layout->addWidget(reviewed_, 6, 0, 1, 2);
  layout->addWidget(progress_, 7, 0, 1, 2);
  for (const int column : {0, 1}) layout->setColumnStretch(column, 1);

  connect(view_->selectionModel(), &QItemSelectionModel::currentChanged, this,
          [this](const QModelIndex& index) { showRow(index.row()); });
  connect(view_, &QListView::clicked, this, &SampleList::clicked);
  connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &SampleList::showProgress);
  connect(&controller, &ReviewController::recordsChanged, this, &SampleList::showProgress);
  connect(&controller, &ReviewController::revealRequested, this, &SampleList::reveal);
  connect(&thumbnails, &ThumbnailProvider::ready, this,
          [this](const PoseId& pose) { view_->update(model_->index(model_->rowOf(pose))); });
  connect(&controller, &ReviewController::trackChanged, this, &SampleList::followTrack);
  nameTrack();
  restart();
}

QLayout* SampleList::makeSourceSwitch() {
  auto* row = new QHBoxLayout;
  row->setSpacing(0);
  const auto add = [&](const char* name, const QString& text, const QString& tip, bool inferences) {
    auto* button = new QPushButton(text, this);
    button->setObjectName(name);
    button->setToolTip(tip);
    button->setCheckable(true);
    button->setFocusPolicy(Qt::TabFocus);
    button->setStyleSheet(
        "QPushButton { padding: 4px; border: 1px solid rgba(128, 128, 128, 50%); }"
        "QPushButton:hover, QPushButton:focus { border-color: palette(highlight); }"
        "QPushButton:checked { background: palette(highlight); color: palette(highlighted-text); font-weight: bold; }");
    source_->addButton(button, inferences);
    row->addWidget(button, 1);
  };
  add("showFits", tr("Fits"), tr("Review the bodies that were fitted to the keypoints (F6)"), false);
  add("showInferences", tr("Inferences"), tr("Review what was inferred under the chosen cover (F6)"), true);
  connect(source_, &QButtonGroup::idClicked, this, &SampleList::showInferences);
  return row;
}

void SampleList::nameTrack() {
  source_->button(track_.isInference())->setChecked(true);
  for (int index = 0; index < kStatusCount; ++index) {
    status_->setItemText(index + 1, displayName(static_cast<Status>(index), track_));
  }
  // Each cover has inferences of its own.
  qobject_cast<QStandardItemModel*>(cover_->model())->item(0)->setEnabled(!track_.isInference());
  const QSignalBlocker quiet(cover_);
  if (track_.isInference()) cover_->setCurrentIndex(static_cast<int>(*track_.inferredUnder) + 1);
}

void SampleList::followTrack() {
  track_ = controller_.track();
  nameTrack();
  arrange();
  const std::optional<SampleId> current = controller_.current();
  const bool filteredOut =
      current && model_->rowOf(current->pose) < 0 && current->cover == track_.inferredUnder.value_or(current->cover);
  filteredOut ? reveal(current->pose) : keepCurrent();
}

void SampleList::showInferences(bool inferences) {
  if (inferences == track_.isInference()) return;
  if (!inferences) return controller_.setTrack(kFits);
  const Track here = inferencesUnder(controller_.current().value_or(SampleId{}).cover);
  const std::vector<Track> tracks = controller_.study().tracks();
  const auto first = std::ranges::find_if(tracks, &Track::isInference);
  controller_.setTrack(first == tracks.end() || std::ranges::contains(tracks, here) ? here : *first);
}

QComboBox* SampleList::addChoice(const char* name, const QString& label, const QString& anything) {
  auto* choice = new QComboBox(this);
  choice->setObjectName(name);
  choice->setAccessibleName(label);
  choice->setToolTip(label);
  choice->addItem(anything);
  choice->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  choice->setMinimumWidth(100);
  choice->view()->setMinimumWidth(180);
  choice->setFocusPolicy(Qt::TabFocus);  // After a click the keys still drive the list.
  return choice;
}

void SampleList::addFilters() {
  search_->setObjectName("search");
  search_->setAccessibleName(tr("Search"));
  search_->setPlaceholderText(tr("Search names and notes"));
  search_->setToolTip(tr("Show the poses whose name, status or note has this text (Ctrl+F)"));
  search_->setClearButtonEnabled(true);
  status_ = addChoice("statusFilter", tr("Show only poses of this status"), tr("Any status"));
  for (int index = 0; index < kStatusCount; ++index) status_->addItem(statusIcon(static_cast<Status>(index)), {});
  subject_ = addChoice("subjectFilter", tr("Show only this subject"), tr("Any subject"));
  for (const SubjectId& subject : subjects_) {
    const QString name = model_->hasSeveralLabs() ? QString::fromStdString(subject.lab) : tr("Subject");
    subject_->addItem(tr("%1 %2").arg(name, QString::number(subject.number)));
  }
  posture_ = addChoice("postureFilter", tr("Show only bodies in this posture"), tr("Any posture"));
  for (const Posture posture : {Posture::Supine, Posture::Left, Posture::Right, Posture::Prone}) {
    posture_->addItem(displayName(posture));
  }
  cover_ = addChoice("coverFilter", tr("Show each pose under this cover (C)"), tr("Any cover"));
  for (const Cover cover : kCovers) cover_->addItem(displayName(cover));
  order_ =
      addChoice("order", tr("The order of the list. Rows stay put as you work; F5 sorts again"), tr("Worst first"));
  order_->addItems({tr("Best first"), tr("As recorded")});

  const auto refilter = [this] {
    arrange();
    keepCurrent();
  };
  connect(search_, &QLineEdit::textChanged, this, refilter);
  connect(search_, &QLineEdit::returnPressed, this, [this] { setFocus(); });
  for (QComboBox* choice : {status_, subject_, posture_})
    connect(choice, &QComboBox::currentIndexChanged, this, refilter);
  connect(order_, &QComboBox::currentIndexChanged, this, &SampleList::restart);
  connect(cover_, &QComboBox::currentIndexChanged, this, [this] {
    if (track_.isInference()) return controller_.setTrack(inferencesUnder(*chosen<Cover>(cover_)));
    model_->setCover(chosen<Cover>(cover_));
    keepCurrent();
  });
}

std::vector<PoseId> SampleList::chosenPoses() const {
  std::vector<PoseId> poses;
  for (const QModelIndex& index : view_->selectionModel()->selectedIndexes()) {
    poses.push_back(model_->summary(index.row()).pose);
  }
  if (poses.empty() && view_->currentIndex().isValid()) poses.push_back(controller_.current()->pose);
  return poses;
}

void SampleList::step(int rows) {
  goTo(std::max(0, std::min(view_->currentIndex().row() + rows, model_->rowCount() - 1)));
}

void SampleList::advance() {
  int row = view_->currentIndex().row();
  for (const QItemSelectionRange& range : view_->selectionModel()->selection()) row = std::max(row, range.bottom());
  if (row < 0) return;
  // Only downward: the verdicts just given above may not have reached the model yet.
  const int next = model_->summary(row).verdict == Verdict::Unreviewed ? firstUnreviewed(row + 1) : row + 1;
  const bool found = next >= 0 && next < model_->rowCount();
  goTo(found ? next : row);
  if (!found) emit exhausted();
}

void SampleList::reveal(const PoseId& pose) {
  if (model_->rowOf(pose) < 0) {
    search_->clear();
    for (QComboBox* choice : {status_, subject_, posture_}) choice->setCurrentIndex(0);
    if (!track_.isInference()) cover_->setCurrentIndex(0);
  }
  goTo(model_->rowOf(pose));
}

void SampleList::restart() {
  arrange();
  goTo(std::max(0, firstUnreviewed(0)));
}

void SampleList::filterBy(Status status) { status_->setCurrentIndex(static_cast<int>(status) + 1); }

void SampleList::showNextCover() {
  const std::optional<SampleId> current = controller_.current();
  if (!current) return;
  for (std::size_t ahead = 1; ahead < kCovers.size(); ++ahead) {
    const std::size_t next = (static_cast<std::size_t>(current->cover) + ahead) % kCovers.size();
    if (std::ranges::binary_search(controller_.dataset().samples(), SampleId{current->pose, kCovers[next]})) {
      return cover_->setCurrentIndex(static_cast<int>(next) + 1);
    }
  }
}

void SampleList::focusSearch() {
  search_->setFocus();
  search_->selectAll();
}

void SampleList::arrange() {
  const std::optional<int> subject = chosen<int>(subject_);
  model_->arrange({chosen<Status>(status_), subject.transform([this](int index) { return subjects_[index]; }),
                   chosen<Posture>(posture_), chosen<Cover>(cover_), search_->text()},
                  static_cast<SampleOrder>(order_->currentIndex()));
}

void SampleList::keepCurrent() {
  goTo(controller_.current() ? std::max(0, model_->rowOf(controller_.current()->pose)) : 0);
}

void SampleList::goTo(int row) {
  view_->selectionModel()->setCurrentIndex(model_->index(row), QItemSelectionModel::ClearAndSelect);
  view_->scrollTo(model_->index(row + 1));  // What comes next shows too.
  view_->scrollTo(model_->index(row));
  showProgress();
}

void SampleList::showRow(int row) {
  if (row < 0 || controller_.current() == model_->sample(row)) return;
  std::vector<SampleId> upcoming;
  for (const int near : {firstUnreviewed(row + 1), row + 1, row + 2, row - 1}) {
    if (near >= 0 && near < model_->rowCount()) upcoming.push_back(model_->sample(near));
  }
  controller_.setCurrent(model_->sample(row), upcoming);
  emit moved();
}

void SampleList::showProgress() {
  const std::array counts = model_->statusCounts();
  const int total = std::reduce(counts.begin(), counts.end());
  const auto countOf = [&](Status status) { return counts[static_cast<int>(status)]; };
  const int judged = countOf(Status::Accepted) + countOf(Status::Rejected) + countOf(Status::Flagged);
  progress_->setRange(0, std::max(1, total));
  progress_->setValue(judged);
  reviewed_->setText(tr("%L1 of %L2 reviewed").arg(judged).arg(total));
  QStringList lines;
  for (int index = 0; index < kStatusCount; ++index) {
    lines << tr("%1: %L2").arg(displayName(static_cast<Status>(index), track_)).arg(counts[index]);
  }
  reviewed_->setToolTip(lines.join('\n'));

  int selected = 0;
  for (const QItemSelectionRange& range : view_->selectionModel()->selection()) selected += range.height();
  if (selected > 1) {
    count_->setText(tr("%Ln selected", nullptr, selected));
  } else if (model_->rowCount() == 0) {
    count_->setText(tr("None match"));
  } else {
    count_->setText(tr("%L1 of %L2").arg(view_->currentIndex().row() + 1).arg(model_->rowCount()));
  }
}

int SampleList::firstUnreviewed(int from) const {
  for (int row = from; row < model_->rowCount(); ++row) {
    if (model_->summary(row).verdict == Verdict::Unreviewed) return row;
  }
  return -1;
}

}  // namespace repose
