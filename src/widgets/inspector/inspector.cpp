#include "widgets/inspector/inspector.h"

#include <QScrollArea>
#include <QTabBar>

#include "widgets/inspector/history_page.h"
#include "widgets/inspector/joints_page.h"
#include "widgets/inspector/shape_page.h"
#include "widgets/inspector/value_slider.h"
#include "widgets/inspector/verdict_page.h"
#include "widgets/inspector/weights_page.h"

namespace repose {

Inspector::Inspector(ReviewController& controller, QWidget* parent)
    : QTabWidget(parent), verdictPage_(new VerdictPage(controller)) {
  const auto add = [this](QWidget* page, const QString& name, const QString& toolTip) {
    auto* area = new QScrollArea;
    area->setWidget(page);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    setTabToolTip(addTab(area, name), toolTip);
  };
  add(verdictPage_, tr("Verdict"), tr("The verdict, its note, and how well the fit agrees with the data"));
  add(new JointsPage(controller), tr("Joints"), tr("Turn a joint; remove pins"));
  add(new ShapePage(controller), tr("Shape"), tr("The person's sex, height, mass and shape"));
  add(new WeightsPage(controller), tr("Weights"), tr("How much each term counts in this pose's fit"));
  add(new HistoryPage(controller), tr("History"), tr("Compare and restore earlier versions"));
  setDocumentMode(true);
  setUsesScrollButtons(false);
  tabBar()->setExpanding(true);
  tabBar()->setDrawBase(false);
  // The style's own tabs are too wide for five to fit.
  tabBar()->setStyleSheet(
      "QTabBar::tab { padding: 6px 4px; background: transparent; border-bottom: 2px solid rgba(128, 128, 128, 30%); }"
      "QTabBar::tab:hover, QTabBar::tab:focus { background: rgba(128, 128, 128, 15%); }"
      "QTabBar::tab:selected { border-bottom-color: palette(highlight); }");
  // A gesture that was begun on one pose must not end on another.
  connect(&controller, &ReviewController::sampleChanged, this, [this] {
    for (ValueSlider* slider : findChildren<ValueSlider*>()) slider->abandonGesture();
  });
}

void Inspector::showPage(Page page) { setCurrentIndex(static_cast<int>(page)); }

void Inspector::focusNote() {
  showPage(Page::Verdict);
  verdictPage_->focusNote();
}

}  // namespace repose
