#include "app/window/dialogs.h"

#include <QApplication>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QProgressDialog>
#include <QPushButton>
#include <QTimer>
#include <QVBoxLayout>
#include <future>

namespace repose {
namespace {

void fill(QMessageBox& box, const QString& headline, const QString& text) {
  box.setIcon(QMessageBox::Warning);
  box.setTextFormat(Qt::RichText);
  box.setText("<b>" + headline.toHtmlEscaped() + "</b><p>" + text.toHtmlEscaped().replace('\n', "<br>") + "</p>");
}

bool choose(QWidget* parent, const QString& headline, const QString& text, const QString& proceed,
            const QString& decline, QMessageBox::ButtonRole role) {
  QMessageBox box(parent);
  fill(box, headline, text);
  QPushButton* yes = box.addButton(proceed, role);
  QPushButton* no = box.addButton(decline, QMessageBox::RejectRole);
  box.setDefaultButton(role == QMessageBox::DestructiveRole ? no : yes);
  box.exec();
  return box.clickedButton() == yes;
}

}  // namespace

void tell(QWidget* parent, const QString& headline, const QString& text) {
  QMessageBox box(parent);
  fill(box, headline, text);
  box.exec();
}

bool ask(QWidget* parent, const QString& headline, const QString& text, const QString& proceed,
         const QString& decline) {
  return choose(parent, headline, text, proceed, decline, QMessageBox::AcceptRole);
}

bool askToDiscard(QWidget* parent, const QString& headline, const QString& text, const QString& discard,
                  const QString& keep) {
  return choose(parent, headline, text, discard, keep, QMessageBox::DestructiveRole);
}

void report(QWidget* parent, const QString& headline, const QString& text, const QStringList& items) {
  QDialog dialog(parent);
  dialog.setWindowTitle(headline);
  auto* layout = new QVBoxLayout(&dialog);
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  layout->addWidget(label);
  if (!items.isEmpty()) {
    auto* list = new QListWidget;
    list->setAccessibleName(headline);
    list->setWordWrap(true);
    list->setAlternatingRowColors(true);
    list->addItems(items);
    list->setMinimumSize(620, 260);
    layout->addWidget(list);
  }
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok);
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  layout->addWidget(buttons);
  dialog.exec();
}

QLayout* withBrowseButton(QLineEdit* field, const QString& name, const std::function<QString()>& browse) {
  auto* button = new QPushButton(QApplication::translate("Dialogs", "Browse…"));
  button->setAutoDefault(false);
  button->setToolTip(name);
  field->setAccessibleName(name);
  field->setToolTip(name);
  QObject::connect(button, &QPushButton::clicked, field, [field, browse] {
    if (const QString path = browse(); !path.isEmpty()) field->setText(path);
  });
  auto* row = new QHBoxLayout;
  row->addWidget(field, 1);
  row->addWidget(button);
  return row;
}

bool attempt(QWidget* parent, const QString& headline, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    tell(parent, headline, QString::fromUtf8(error.what()));
    return false;
  }
}

bool runWithProgress(QWidget* parent, const QString& label, const std::function<void(const Progress&)>& work) {
  std::stop_source stop;
  std::atomic<int> percent = -1;
  const Progress progress{[&](std::size_t done, std::size_t total) { percent = total == 0 ? 0 : 99 * done / total; },
                          stop.get_token()};
  std::future<void> result = std::async(std::launch::async, work, std::cref(progress));
  // Quick work shows no dialog at all.
  if (result.wait_for(std::chrono::milliseconds(150)) != std::future_status::ready) {
    QProgressDialog dialog(label, QApplication::translate("Dialogs", "Stop"), 0, 0, parent);
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, &dialog, [&] {
      if (result.wait_for(std::chrono::seconds(0)) == std::future_status::ready) return dialog.accept();
      if (percent < 0) return;
      dialog.setMaximum(100);
      dialog.setValue(percent);
    });
    poll.start(30);
    if (dialog.exec() != QDialog::Accepted) stop.request_stop();
  }
  result.get();
  return !stop.stop_requested();
}

}  // namespace repose
