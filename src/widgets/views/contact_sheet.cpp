#include "widgets/views/contact_sheet.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QPushButton>
#include <QStyle>

#include "widgets/review_controller.h"
#include "widgets/views/thumbnail_provider.h"
#include "widgets/views/tile_view.h"

namespace repose {

struct ContactSheet::Parts : QObject {
  [[nodiscard]] int pageLength() const { return std::min(capacity, static_cast<int>(poses.size()) - first); }
  [[nodiscard]] bool isTicked(const PoseId& pose) const;
  [[nodiscard]] std::vector<PoseId> toAccept() const;
  [[nodiscard]] Tile tile(int row, QSize size) const;
  QPushButton* addButton(QBoxLayout* bar, const QString& text, const QString& tip, const std::function<void()>& run);
  void toggle(int row);
  void open(int row) const;
  void showFrom(int index);
  void turn(int pages);
  void refresh() const;
  void fitToView();
  bool handleKey(QKeyEvent* event);
  bool eventFilter(QObject* watched, QEvent* event) override;

  ContactSheet* self = nullptr;
  ReviewController* controller = nullptr;
  ThumbnailProvider* thumbnails = nullptr;
  TileView* view = nullptr;
  QLabel* position = nullptr;
  QPushButton* previous = nullptr;
  QPushButton* next = nullptr;
  QPushButton* accept = nullptr;

  std::vector<PoseId> poses;
  std::map<PoseId, bool> chosenTicks;
  int first = 0;
  int capacity = 1;
};

bool ContactSheet::Parts::isTicked(const PoseId& pose) const {
  const PoseSummary summary = controller->study().summary(pose);
  if (!summary.origin) return false;
  if (const auto chosen = chosenTicks.find(pose); chosen != chosenTicks.end()) return chosen->second;
  // A rejection or a flag is overruled only on purpose.
  return summary.verdict == Verdict::Unreviewed || summary.verdict == Verdict::Accepted;
}

std::vector<PoseId> ContactSheet::Parts::toAccept() const {
  std::vector<PoseId> page = self->page();
  std::erase_if(page, [&](const PoseId& pose) {
    return !isTicked(pose) || controller->study().summary(pose).verdict == Verdict::Accepted;
  });
  return page;
}

Tile ContactSheet::Parts::tile(int row, QSize size) const {
  const PoseId& pose = poses.at(first + row);
  const PoseSummary summary = controller->study().summary(pose);
  const bool canAccept = summary.origin && summary.verdict != Verdict::Accepted;
  return {thumbnails->thumbnail(pose, size, view->devicePixelRatio()), tileTitle(pose), tileDetail(summary),
          canAccept ? std::optional(isTicked(pose)) : std::nullopt};
}

QPushButton* ContactSheet::Parts::addButton(QBoxLayout* bar, const QString& text, const QString& tip,
                                            const std::function<void()>& run) {
  auto* button = new QPushButton(text, self);
  button->setToolTip(tip);
  button->setFocusPolicy(Qt::NoFocus);
  connect(button, &QPushButton::clicked, this, run);
  bar->addWidget(button);
  return button;
}

void ContactSheet::Parts::toggle(int row) {
  if (row < 0) return;
  const PoseId& pose = poses.at(first + row);
  chosenTicks.insert_or_assign(pose, !isTicked(pose));
  refresh();
}

void ContactSheet::Parts::open(int row) const {
  // A copy, since a listener may give the sheet new poses.
  if (row >= 0) emit self->opened(PoseId(poses.at(first + row)));
}

void ContactSheet::Parts::showFrom(int index) {
  first = index;
  view->setCount(pageLength());
  refresh();
}

void ContactSheet::Parts::turn(int pages) {
  const int index = std::max(0, first + pages * capacity);
  if (index != first && index < std::ssize(poses)) showFrom(index);
}

void ContactSheet::Parts::refresh() const {
  position->setText(
      poses.empty() ? ContactSheet::tr("No samples match the filter")
                    : ContactSheet::tr("%L1–%L2 of %L3").arg(first + 1).arg(first + pageLength()).arg(poses.size()));
  previous->setEnabled(first > 0);
  next->setEnabled(first + capacity < std::ssize(poses));
  const auto count = static_cast<int>(toAccept().size());
  accept->setText(ContactSheet::tr("Accept %n ticked", nullptr, count));
  accept->setEnabled(count > 0 && !controller->isReadOnly());
  view->viewport()->update();
}

void ContactSheet::Parts::fitToView() {
  // About the least in which a misplaced hand shows.
  constexpr double kTileHeight = 270;
  // A list view leaves room for a scroll bar, and wraps a tile that would reach the very edge.
  const QSize room = view->size() - QSize(view->style()->pixelMetric(QStyle::PM_ScrollBarExtent) + 2, 2);
  const int rows = std::max(1, qRound(room.height() / kTileHeight));
  const QSize margins = view->tileMargins();
  const int tallest = std::max(1, room.height() / rows - margins.height());
  const int columns = std::max(1, qRound(room.width() / (tallest / ThumbnailProvider::kAspect + margins.width())));
  const int widest = room.width() / columns - margins.width();
  view->setPictureHeight(std::max(40, std::min(tallest, qFloor(widest * ThumbnailProvider::kAspect))));
  const int fitting = rows * std::max(1, room.width() / view->gridSize().width());
  if (std::exchange(capacity, fitting) != fitting) showFrom(first);
}

bool ContactSheet::Parts::handleKey(QKeyEvent* event) {
  if (event->modifiers() & ~Qt::KeypadModifier) return false;
  std::function<void()> run;
  switch (event->key()) {
    case Qt::Key_Space:
      run = [this] { toggle(view->currentRow()); };
      break;
    case Qt::Key_A:
      // A held key would accept pages that nobody has seen.
      run = [this, event] {
        if (!event->isAutoRepeat()) self->acceptPage();
      };
      break;
    case Qt::Key_Return:
    case Qt::Key_Enter:
      run = [this] { open(view->currentRow()); };
      break;
    case Qt::Key_PageUp:
    case Qt::Key_PageDown:
      run = [this, event] { turn(event->key() == Qt::Key_PageUp ? -1 : 1); };
      break;
    case Qt::Key_Left:
    case Qt::Key_Right:
    case Qt::Key_Up:
    case Qt::Key_Down:
      // The view moves its cursor itself, once the window's shortcut is out of the way.
      if (event->type() == QEvent::KeyPress) return false;
      break;
    default:
      return false;
  }
  if (event->type() == QEvent::KeyPress) run();
  event->accept();
  return true;
}

bool ContactSheet::Parts::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize) fitToView();
  const bool isKey = event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride;
  return isKey && handleKey(static_cast<QKeyEvent*>(event));
}

ContactSheet::ContactSheet(ReviewController* controller, ThumbnailProvider* thumbnails, QWidget* parent)
    : QWidget(parent), parts_(std::make_unique<Parts>()) {
  Parts& parts = *parts_;
  parts.self = this;
  parts.controller = controller;
  parts.thumbnails = thumbnails;
  parts.view = new TileView([&parts](int row, QSize size) { return parts.tile(row, size); }, this);
  parts.view->setAccessibleName(tr("Contact sheet"));
  parts.view->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  parts.view->installEventFilter(&parts);
  setFocusProxy(parts.view);

  auto* bar = new QHBoxLayout;
  bar->setContentsMargins(8, 4, 8, 4);
  bar->setSpacing(8);
  parts.previous =
      parts.addButton(bar, tr("Previous page"), tr("The page before (Page Up)"), [&parts] { parts.turn(-1); });
  parts.next = parts.addButton(bar, tr("Next page"), tr("The next page, accepting nothing (Page Down)"),
                               [&parts] { parts.turn(1); });
  bar->addWidget(parts.position = new QLabel(this));
  bar->addStretch();
  parts.accept = parts.addButton(bar, {}, tr("Accept the ticked fits and turn the page (A)"), [this] { acceptPage(); });
  auto* prompt = new QLabel(tr("Untick the bad fits with a click or Space, then press A. Enter opens one."), this);
  prompt->setContentsMargins(8, 4, 8, 4);
  prompt->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(bar);
  layout->addWidget(parts.view, 1);
  layout->addWidget(prompt);

  connect(parts.view, &TileView::clicked, &parts, [&parts](const QModelIndex& index) { parts.toggle(index.row()); });
  connect(parts.view, &TileView::doubleClicked, &parts, [&parts](const QModelIndex& index) {
    parts.toggle(index.row());  // Takes back the first click.
    parts.open(index.row());
  });
  connect(thumbnails, &ThumbnailProvider::ready, &parts, [&parts](const PoseId& pose) {
    const std::vector<PoseId> shown = parts.self->page();
    const auto row = static_cast<int>(std::ranges::find(shown, pose) - shown.begin());
    parts.view->update(parts.view->model()->index(row, 0));
  });
  connect(controller, &ReviewController::recordsChanged, &parts, [&parts](const std::vector<PoseId>& changed) {
    // A tick is a judgement of the fit as it was.
    for (const PoseId& pose : changed) parts.chosenTicks.erase(pose);
    parts.refresh();
  });
  connect(controller, &ReviewController::trackChanged, &parts, [&parts] {
    parts.chosenTicks.clear();
    parts.refresh();
  });
  parts.refresh();
}

ContactSheet::~ContactSheet() = default;

void ContactSheet::setPoses(std::vector<PoseId> poses) {
  Parts& parts = *parts_;
  if (poses == parts.poses) return;
  // Accepting a page may take its poses out of the filter, which must not move the page now on show.
  const auto anchor = parts.first > 0 ? std::ranges::find(poses, parts.poses[parts.first]) : poses.end();
  const int first = anchor == poses.end() ? 0 : static_cast<int>(anchor - poses.begin());
  const std::vector<PoseId> before = page();
  const int cursor = parts.view->currentRow();
  parts.poses = std::move(poses);
  parts.showFrom(first);
  if (page() == before) parts.view->setCurrentRow(cursor);
}

void ContactSheet::turnTo(const PoseId& pose) {
  const auto found = std::ranges::find(parts_->poses, pose);
  if (found == parts_->poses.end() || std::ranges::contains(page(), pose)) return;
  parts_->showFrom(static_cast<int>(found - parts_->poses.begin()));
}

std::vector<PoseId> ContactSheet::page() const {
  const auto start = parts_->poses.begin() + parts_->first;
  return {start, start + parts_->pageLength()};
}

void ContactSheet::acceptPage() {
  const std::vector<PoseId> ticked = parts_->toAccept();
  if (!ticked.empty()) parts_->controller->setVerdict(ticked, Verdict::Accepted);
  if (!parts_->controller->isReadOnly()) parts_->turn(1);
}

}  // namespace repose
