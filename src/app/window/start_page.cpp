#include "app/window/start_page.h"

#include <QAction>
#include <QCommandLinkButton>
#include <QGridLayout>
#include <QLabel>
#include <QListWidget>

#include "app/window/preferences.h"

namespace repose {
namespace {

QLabel* makeLabel(const QString& text, double scale, QFont::Weight weight) {
  auto* label = new QLabel(text);
  QFont font = label->font();
  font.setPointSizeF(font.pointSizeF() * scale);
  font.setWeight(weight);
  label->setFont(font);
  return label;
}

}  // namespace

StartPage::StartPage(const QList<QAction*>& choices, QWidget* parent) : Workspace(parent) {
  auto* buttons = new QVBoxLayout;
  buttons->addWidget(makeLabel(tr("Start"), 1.2, QFont::DemiBold));
  for (QAction* action : choices) {
    auto* button = new QCommandLinkButton(action->text().remove('&'), action->statusTip());
    button->setObjectName(action->objectName() + "Button");
    button->setIcon(action->icon());
    button->setToolTip(action->toolTip());
    button->setFixedWidth(400);
    button->setAutoDefault(true);
    // Queued, since opening a study deletes this page.
    connect(button, &QPushButton::clicked, action, &QAction::trigger, Qt::QueuedConnection);
    buttons->addWidget(button);
    if (!focusProxy()) setFocusProxy(button);
  }

  auto* columns = new QHBoxLayout;
  columns->setSpacing(40);
  columns->addLayout(buttons);
  buttons->setSpacing(6);
  if (!recentStudies().empty()) {
    auto* recent = new QVBoxLayout;
    recent->setSpacing(6);
    recent->addWidget(makeLabel(tr("Recent studies"), 1.2, QFont::DemiBold));
    recent->addWidget(makeRecentList());
    columns->addLayout(recent);
  }

  columns->addStretch();

  auto* page = new QVBoxLayout;
  page->addWidget(makeLabel(tr("Repose"), 3, QFont::Light));
  page->addWidget(
      makeLabel(tr("Fit 3D bodies to recordings of people in bed, then verify each fit."), 1.2, QFont::Normal));
  page->addSpacing(28);
  page->addLayout(columns);
  page->addSpacing(28);
  page->addWidget(new QLabel(tr("Or drop a dataset or a study here. Nothing that you open leaves this computer.")));
  auto* centred = new QGridLayout(this);
  centred->addLayout(page, 1, 1);
  for (const int edge : {0, 2}) {
    centred->setColumnStretch(edge, 1);
    centred->setRowStretch(edge, 2 + edge / 2);
  }
}

QWidget* StartPage::makeRecentList() {
  auto* list = new QListWidget;
  list->setObjectName("recentStudies");
  list->setAccessibleName(tr("Recent studies"));
  list->setFixedWidth(400);
  list->setSpacing(4);
  list->setTextElideMode(Qt::ElideMiddle);
  list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  for (const RecentStudy& study : recentStudies()) {
    auto* item = new QListWidgetItem(pathText(study.file.stem()) + '\n' + pathText(study.file.parent_path()), list);
    item->setData(Qt::UserRole, pathText(study.file));
    item->setToolTip("<p>" + tr("Dataset: %1").arg(pathText(study.dataset)).toHtmlEscaped() + "</p>");
  }
  const auto choose = [this](const QListWidgetItem* item) {
    emit studyChosen(pathOf(item->data(Qt::UserRole).toString()));
  };
  connect(list, &QListWidget::itemClicked, this, choose);
  connect(list, &QListWidget::itemActivated, this, choose);
  return list;
}

}  // namespace repose
