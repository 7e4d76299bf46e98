#include "widgets/generate/recipe_form.h"

#include <QComboBox>
#include <QCoreApplication>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QScrollArea>
#include <QScrollBar>
#include <QToolButton>

#include "widgets/generate/generate_controller.h"
#include "widgets/generate/number_field.h"
#include "widgets/generate/setting_names.h"
#include "widgets/inspector/inspector_parts.h"
#include "widgets/painted_icon.h"

namespace repose {
namespace {

constexpr Range kCountLimits{1, 1e7};
constexpr Range kSeedLimits{0, 4294967295.0};

enum Column { LabelColumn, LowColumn, DashColumn, HighColumn, UnitColumn, ResetColumn };

QIcon resetIcon() {
  return paintedIcon([](QPainter& painter) {
    painter.setPen(QPen(QColor(48, 140, 198), 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawArc(QRectF(3, 3, 10.5, 10.5), 140 * 16, -300 * 16);
    painter.drawPolyline(QPolygonF({{3.2, 1.8}, {3.6, 5.4}, {7.2, 5}}));
  });
}

void showQuietly(NumberField* field, double value) {
  const QSignalBlocker quiet(field);
  if (field->value() != value) field->setValue(value);
}

bool isChanged(const SettingDescription& setting, SimulationSettings settings) {
  SimulationSettings defaults;
  return setting.in(settings) != setting.in(defaults);
}

}  // namespace

RecipeForm::RecipeForm(GenerateController& controller, QWidget* parent)
    : QWidget(parent),
      controller_(controller),
      count_(new NumberField(kCountLimits, true)),
      seed_(new NumberField(kSeedLimits, true)),
      bodies_(new QComboBox),
      poses_(new QComboBox),
      search_(new QLineEdit),
      onlyChanged_(new QToolButton),
      noMatch_(hintLabel(tr("No setting matches."))),
      scroll_(new QScrollArea) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(8, 6, 2, 4);
  layout->addLayout(makeSetFields());

  search_->setObjectName("settingSearch");
  search_->setPlaceholderText(tr("Find a setting"));
  search_->setAccessibleName(search_->placeholderText());
  search_->setClearButtonEnabled(true);
  onlyChanged_->setObjectName("onlyChanged");
  onlyChanged_->setCheckable(true);
  onlyChanged_->setToolTip(tr("Show only the settings that differ from their defaults"));
  auto* filters = new QHBoxLayout;
  filters->addWidget(search_, 1);
  filters->addWidget(onlyChanged_);
  layout->addSpacing(4);
  layout->addLayout(filters);
  layout->addWidget(scroll_, 1);

  auto* page = new QWidget;
  auto* grid = new QGridLayout(page);
  grid->setContentsMargins(0, 0, 2, 0);
  grid->setSpacing(3);
  grid->setColumnStretch(LabelColumn, 1);
  grid->addWidget(noMatch_, 0, 0, 1, -1);
  QLabel* heading = nullptr;
  for (const SettingDescription& setting : settingDescriptions()) {
    if (rows_.empty() || rows_.back().setting->section != setting.section) {
      heading = headingLabel(sectionTitle(setting));
      grid->addWidget(heading, grid->rowCount(), 0, 1, ResetColumn + 1);
    }
    addRow(setting, heading, *grid);
  }
  grid->setRowStretch(grid->rowCount(), 1);
  // The columns keep their places whichever rows the filter leaves.
  for (const Column column : {LowColumn, HighColumn}) grid->setColumnMinimumWidth(column, seed_->sizeHint().width());
  scroll_->setWidget(page);
  scroll_->setWidgetResizable(true);
  scroll_->setFrameShape(QFrame::NoFrame);
  scroll_->setFocusPolicy(Qt::NoFocus);
  scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scroll_->setMinimumWidth(page->minimumSizeHint().width() + scroll_->verticalScrollBar()->sizeHint().width());

  connect(search_, &QLineEdit::textChanged, this, &RecipeForm::filter);
  connect(search_, &QLineEdit::returnPressed, this, [this] {
    const auto first = std::ranges::find_if(rows_, [](const Row& row) { return !row.low->isHidden(); });
    if (first != rows_.end()) first->low->setFocus(Qt::TabFocusReason);
  });
  connect(onlyChanged_, &QToolButton::toggled, this, &RecipeForm::filter);
  connect(&controller, &GenerateController::recipeChanged, this, &RecipeForm::showRecipe);
  showRecipe();
  filter();
}

QLayout* RecipeForm::makeSetFields() {
  auto* grid = new QGridLayout;
  const auto add = [grid](int row, int column, int span, const QString& text, QWidget* field, const char* name,
                          const QString& tip) {
    auto* label = new QLabel(text);
    label->setBuddy(field);
    field->setObjectName(name);
    field->setToolTip(tip);
    grid->addWidget(label, row, column);
    grid->addWidget(field, row, column + 1, 1, span);
  };
  add(0, 0, 1, tr("Count"), count_, "count", tr("How many poses the set has. Each is recorded under three covers"));
  add(0, 2, 1, tr("Seed"), seed_, "seed", tr("The same seed and settings always give the same set"));
  add(1, 0, 3, tr("Bodies"), bodies_, "bodies", tr("The body model that people are made of"));
  add(2, 0, 3, tr("Poses"), poses_, "poses", tr("The real poses that new ones are drawn around"));
  count_->setRange(kCountLimits.low, kCountLimits.high);
  seed_->setRange(kSeedLimits.low, kSeedLimits.high);
  bodies_->addItems({tr("Repose's built-in bodies"), QString()});
  poses_->addItems({tr("Around the built-in resting poses"), QString()});
  for (QComboBox* choice : {bodies_, poses_}) choice->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

  connect(count_, &NumberField::valueChanged, this, [this](double value) {
    controller_.change(tr("Count"), [=](Recipe& recipe) { recipe.count = static_cast<std::size_t>(value); });
  });
  connect(seed_, &NumberField::valueChanged, this, [this](double value) {
    controller_.change(tr("Seed"), [=](Recipe& recipe) { recipe.seed = static_cast<std::uint64_t>(value); });
  });
  connect(bodies_, &QComboBox::activated, this, [this](int index) {
    controller_.change(tr("Bodies"), [=](Recipe& recipe) { recipe.smpl = index == 1; });
    if (index == 1 && controller_.modelsFolder().empty()) emit modelsNeeded();
  });
  connect(poses_, &QComboBox::activated, this, [this](int index) {
    controller_.change(tr("Poses"), [=](Recipe& recipe) { recipe.studyPoses = index == 1; });
  });
  return grid;
}

void RecipeForm::addRow(const SettingDescription& setting, QLabel* heading, QGridLayout& grid) {
  using enum SettingDescription::Kind;
  const bool whole = setting.kind == WholeRange || setting.kind == WholeNumber;
  const bool single = setting.kind == Number || setting.kind == WholeNumber;
  const std::size_t index = rows_.size();
  Row& row =
      rows_.emplace_back(&setting, heading, plainLabel(settingLabel(setting)), new NumberField(setting.limits, whole),
                         single ? nullptr : new NumberField(setting.limits, whole), new QToolButton);
  const int line = grid.rowCount();
  const auto place = [&](QWidget* part, Column column, int span = 1) {
    part->setToolTip(settingTip(setting));
    grid.addWidget(part, line, column, 1, span);
    row.parts << part;
  };
  const auto placeField = [&](NumberField* field, Column column, double Range::* end, const QString& name) {
    field->setAccessibleName(name.arg(settingTitle(setting)));
    field->setObjectName(keyOf(setting) + (column == HighColumn ? ".high" : ""));
    place(field, column, single ? 3 : 1);
    connect(field, &NumberField::valueChanged, this, [=, this](double value) { setEnd(rows_[index], end, value); });
  };
  row.label->setMinimumWidth(fontMetrics().averageCharWidth() * 18);
  place(row.label, LabelColumn);
  placeField(row.low, LowColumn, &Range::low, single ? "%1" : tr("%1, from"));
  if (!single) {
    place(new QLabel("–"), DashColumn);
    placeField(row.high, HighColumn, &Range::high, tr("%1, to"));
  }
  place(new QLabel(setting.unit), UnitColumn);
  place(row.reset, ResetColumn);
  row.reset->setObjectName(keyOf(setting) + ".reset");
  row.reset->setToolTip(tr("Go back to the default (D)"));
  row.reset->setAccessibleName(tr("Reset %1").arg(settingTitle(setting)));
  row.reset->setAutoRaise(true);
  row.reset->setFocusPolicy(Qt::NoFocus);
  row.reset->setFixedSize(20, 20);
  connect(row.reset, &QToolButton::clicked, this, [this, &setting] { reset(setting); });
}

void RecipeForm::setEnd(const Row& row, double Range::* end, double value) {
  const SettingDescription& setting = *row.setting;
  controller_.change(settingTitle(setting), [&](Recipe& recipe) {
    Range& range = setting.in(recipe.settings);
    range.*end = value;
    // One end pushes the other along, but a slip of the finger does not.
    const bool allowed = value >= setting.limits.low && value <= setting.limits.high;
    if (!row.high || (allowed && range.low > range.high)) range = value;
  });
}

void RecipeForm::reset(const SettingDescription& setting) {
  SimulationSettings defaults;
  controller_.change(tr("Reset %1").arg(settingTitle(setting)),
                     [&](Recipe& recipe) { setting.in(recipe.settings) = setting.in(defaults); });
}

void RecipeForm::resetFocused() {
  for (const Row& row : rows_) {
    if (std::ranges::any_of(row.parts, &QWidget::hasFocus)) reset(*row.setting);
  }
}

void RecipeForm::focusSearch() {
  search_->setFocus();
  search_->selectAll();
}

void RecipeForm::focusSetting(const QString& key) {
  const auto row = std::ranges::find(rows_, key, [](const Row& each) { return keyOf(*each.setting); });
  if (row == rows_.end()) return;
  if (row->low->isHidden()) {
    search_->clear();
    onlyChanged_->setChecked(false);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
  }
  row->low->setFocus(Qt::TabFocusReason);
  scroll_->ensureWidgetVisible(row->label, 0, scroll_->height() / 3);
}

void RecipeForm::filter() {
  const QStringList words = search_->text().split(' ', Qt::SkipEmptyParts);
  QSet<QLabel*> headings;
  for (const Row& row : rows_) {
    const QString names = settingTitle(*row.setting) + ' ' + keyOf(*row.setting);
    const bool shown =
        std::ranges::all_of(words, [&](const QString& word) { return names.contains(word, Qt::CaseInsensitive); }) &&
        (!onlyChanged_->isChecked() || isChanged(*row.setting, controller_.recipe().settings));
    for (QWidget* part : row.parts) part->setVisible(shown);
    if (shown) headings << row.heading;
  }
  for (const Row& row : rows_) row.heading->setVisible(headings.contains(row.heading));
  noMatch_->setVisible(headings.isEmpty());
}

void RecipeForm::showRecipe() {
  Recipe recipe = controller_.recipe();
  showQuietly(count_, static_cast<double>(recipe.count));
  showQuietly(seed_, static_cast<double>(recipe.seed));
  const QString folder = QString::fromStdString(controller_.modelsFolder().filename());
  bodies_->setItemText(1, folder.isEmpty() ? tr("My SMPL…") : tr("My SMPL, in “%1”").arg(folder));
  bodies_->setCurrentIndex(recipe.smpl ? 1 : 0);
  poses_->setItemText(1, tr("Around the study's accepted fits (%L1)").arg(controller_.studyPoseCount()));
  poses_->setCurrentIndex(recipe.studyPoses ? 1 : 0);
  int changedCount = 0;
  for (const Row& row : rows_) {
    const bool changed = isChanged(*row.setting, recipe.settings);
    changedCount += changed ? 1 : 0;
    showRow(row, row.setting->in(recipe.settings), changed);
  }
  onlyChanged_->setText(tr("Changed (%L1)").arg(changedCount));
  if (onlyChanged_->isChecked()) filter();
}

void RecipeForm::showRow(const Row& row, const Range& value, bool changed) {
  showQuietly(row.low, value.low);
  if (row.high) showQuietly(row.high, value.high);
  row.reset->setEnabled(changed);
  row.reset->setIcon(changed ? resetIcon() : QIcon());
  QFont font;
  font.setBold(changed);
  for (NumberField* field : {row.low, row.high}) {
    if (field) field->setFont(font);
  }
}

}  // namespace repose
