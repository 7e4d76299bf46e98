#pragma once

#include <QAbstractButton>
#include <QApplication>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QProgressDialog>
#include <QSettings>
#include <QSlider>
#include <QTest>
#include <QTimer>
#include <deque>

#include "app/window/generate_workspace.h"
#include "app/window/main_window.h"
#include "app/window/preferences.h"
#include "app/window/review_workspace.h"
#include "widgets/sample_list/sample_list.h"
#include "widgets/views/sample_views.h"

namespace repose::test {

/// Every label of a dialog, to look for words in.
inline QString textOf(const QWidget& dialog) {
  QStringList texts;
  for (const QLabel* label : dialog.findChildren<QLabel*>()) texts << label->text();
  return texts.join('\n');
}

inline void clickButton(const QWidget& parent, const QString& text) {
  for (QAbstractButton* button : parent.findChildren<QAbstractButton*>()) {
    if (button->isVisible() && button->text().remove('&') == text) return QTest::mouseClick(button, Qt::LeftButton);
  }
  QFAIL(qPrintable("No button " + text));
}

/// The real window on a laptop's screen, worked with the mouse and the keys. A dialog that nobody expects fails the
/// test.
class WindowDriver {
 public:
  using Answer = std::function<void(QDialog&)>;
  static constexpr int kPatienceMs = 120'000;

  WindowDriver() {
    QObject::connect(&watch_, &QTimer::timeout, [this] { answerDialog(); });
    watch_.start(10);
    window.resize(1366, 728);
    window.show();
    activate();
  }

  [[nodiscard]] ReviewController& controller() const { return window.workspace()->controller(); }
  [[nodiscard]] const SampleListModel& list() const { return window.workspace()->list().model(); }
  [[nodiscard]] PoseId current() const { return controller().current()->pose; }
  [[nodiscard]] Verdict verdictOf(const PoseId& pose) const { return controller().study().summary(pose).verdict; }
  template <typename Widget>
  [[nodiscard]] Widget* find(const char* name) const {
    return window.findChild<Widget*>(name);
  }

  /// Each answers one of the next dialogs, in order.
  void expect(Answer answer) { answers_.push_back(std::move(answer)); }
  void expectMessage(const QString& words, const QString& button = "OK") {
    expect([=](QDialog& dialog) {
      const QString text = textOf(dialog);
      clickButton(dialog, button);
      QVERIFY2(text.contains(words), qPrintable(text));
    });
  }
  void expectFileDialog(const std::filesystem::path& choice) {
    expect([=](QDialog& dialog) {
      dialog.findChild<QLineEdit*>("fileNameEdit")->setText(pathText(choice));
      dialog.accept();
    });
  }

  void press(const QKeySequence& keys) {
    QTest::keySequence(QApplication::focusWidget() ? QApplication::focusWidget() : &window, keys);
    settle();
  }

  /// Replaces what a field holds, and ends with Enter.
  void type(const char* name, const QString& text) {
    find<QWidget>(name)->setFocus(Qt::TabFocusReason);
    QTest::keySequence(find<QWidget>(name), QKeySequence::SelectAll);
    QTest::keyClicks(find<QWidget>(name), text);
    press(Qt::Key_Return);
  }

  /// Waits until Generate's preview has played to its end.
  void watchFilm() {
    const auto* scrubber = find<QSlider>("scrubber");
    QTRY_COMPARE_WITH_TIMEOUT(scrubber->value(), scrubber->maximum(), kPatienceMs);
    settle();
  }

  void dragJoint(SampleViews::Pane which, int joint, QPoint offset) {
    const SampleViews& views = window.workspace()->views();
    const QPoint from = views.jointPosition(which, joint)->toPoint();
    QTest::mousePress(views.pane(which), Qt::LeftButton, {}, from);
    for (const double share : {0.3, 0.6, 1.0}) QTest::mouseMove(views.pane(which), from + share * offset);
    QTest::mouseRelease(views.pane(which), Qt::LeftButton, {}, from + offset);
    settle();
  }

  /// Waits until the expected dialogs have come and gone, and the window has done and drawn all it was asked to.
  void settle() {
    const auto idle = [this] {
      const ReviewWorkspace* shown = window.workspace();
      const GenerateWorkspace* generating = window.generateWorkspace();
      return answers_.empty() && !QApplication::activeModalWidget() && (!generating || generating->isAtRest()) &&
             (!shown ||
              (!shown->controller().isBusy() && !shown->controller().hasJob() && shown->views().isUpToDate()));
    };
    QTest::qWait(1);
    QVERIFY(QTest::qWaitFor(idle, kPatienceMs));
    activate();
  }

  MainWindow window;

 private:
  /// With no window manager, nobody else gives the keyboard back after a dialog.
  void activate() {
    if (QApplication::activePopupWidget()) return;
    window.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&window));
  }

  void answerDialog() {
    auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    if (!dialog || qobject_cast<QProgressDialog*>(dialog) || dialog->property("answering").toBool()) return;
    dialog->setProperty("answering", true);
    // From a timer of its own, since an answer may bring up the next dialog before it returns.
    QTimer::singleShot(0, dialog, [this, dialog] {
      if (answers_.empty()) {
        dialog->reject();
        QFAIL(qPrintable("Unexpected dialog: " + textOf(*dialog)));
      }
      const Answer answer = std::move(answers_.front());
      answers_.pop_front();
      dialog->activateWindow();
      QVERIFY(QTest::qWaitForWindowActive(dialog));
      answer(*dialog);
    });
  }

  QTimer watch_;
  std::deque<Answer> answers_;
};

}  // namespace repose::test
