#include "app/window/workspace.h"

#include <QMenu>
#include <QToolBar>

#include "app/window/job_bar.h"

namespace repose {

Workspace::Workspace(QWidget* parent) : QWidget(parent), toolBar_(new QToolBar(this)), jobBar_(new JobBar(this)) {
  toolBar_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  toolBar_->setIconSize({16, 16});
}

Workspace::~Workspace() {
  delete toolBar_;
  delete jobBar_;
}

QToolBar& Workspace::toolBar() const { return *toolBar_; }

JobBar& Workspace::jobBar() const { return *jobBar_; }

QMenu* Workspace::addMenu(const QString& title) { return menus_.emplace_back(new QMenu(title, this)); }

void Workspace::fillToolBar(const QList<QList<QAction*>>& left, const QList<QAction*>& right) {
  for (const QList<QAction*>& group : left) {
    toolBar_->addSeparator();
    toolBar_->addActions(group);
  }
  auto* gap = new QWidget;
  gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  toolBar_->addWidget(gap);
  toolBar_->addActions(right);
}

}  // namespace repose
