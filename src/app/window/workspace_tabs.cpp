#include "app/window/workspace_tabs.h"

#include <QBoxLayout>
#include <QMainWindow>
#include <QMenuBar>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabBar>
#include <QToolBar>

#include "app/window/job_bar.h"
#include "app/window/workspace.h"

namespace repose {

WorkspaceTabs::WorkspaceTabs(QMainWindow& window, QMenu* nextMenu)
    : window_(window), nextMenu_(nextMenu), bar_(new QTabBar), top_(new QHBoxLayout), stack_(new QStackedWidget) {
  bar_->setObjectName("workspaceTabs");
  bar_->setAccessibleName(tr("Workspaces"));
  bar_->setFocusPolicy(Qt::NoFocus);
  bar_->setDrawBase(false);
  bar_->setExpanding(false);
  bar_->setUsesScrollButtons(false);
  bar_->setStyleSheet(
      "QTabBar::tab { border: none; border-bottom: 2px solid transparent; padding: 9px 12px 5px; font-weight: 600 }"
      "QTabBar::tab:hover { border-bottom-color: palette(mid) }"
      "QTabBar::tab:selected { border-bottom-color: palette(highlight) }");
  top_->addWidget(bar_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(top_);
  layout->addWidget(stack_, 1);
  connect(bar_, &QTabBar::currentChanged, this, &WorkspaceTabs::showTab);
}

int WorkspaceTabs::addTab(const QString& title, const QString& tip, std::function<void()> prepare) {
  const QSignalBlocker quiet(bar_);
  tabs_.push_back({std::move(prepare)});
  const int tab = bar_->addTab(title);
  bar_->setTabToolTip(tab, tip);
  return tab;
}

void WorkspaceTabs::setWorkspace(int tab, Workspace* workspace) {
  delete std::exchange(tabs_.at(tab).workspace, workspace);  // At once, so that its study's lock goes too.
  stack_->addWidget(workspace);
  top_->addWidget(&workspace->toolBar(), 1);
  window_.statusBar()->insertPermanentWidget(0, &workspace->jobBar());
  connect(workspace, &Workspace::notice, this,
          [this](const QString& text) { window_.statusBar()->showMessage(text.simplified(), 15000); });
}

void WorkspaceTabs::showTab(int tab) {
  const QSignalBlocker quiet(bar_);
  bar_->setCurrentIndex(tab);
  tabs_.at(tab).prepare();
  Workspace* shown = workspace(tab);
  for (const Tab& each : tabs_) {
    if (!each.workspace) continue;
    each.workspace->toolBar().hide();
    for (QMenu* menu : each.workspace->menus()) window_.menuBar()->removeAction(menu->menuAction());
  }
  for (QMenu* menu : shown->menus()) window_.menuBar()->insertMenu(nextMenu_->menuAction(), menu);
  shown->toolBar().show();
  stack_->setCurrentWidget(shown);
  shown->setFocus();
  window_.statusBar()->clearMessage();
}

bool WorkspaceTabs::mayClose() const {
  return std::ranges::all_of(tabs_, [](const Tab& tab) { return !tab.workspace || tab.workspace->mayClose(); });
}

}  // namespace repose
