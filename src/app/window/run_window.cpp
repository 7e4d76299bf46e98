#include "app/window/run_window.h"

#include <QApplication>
#include <QProxyStyle>
#include <QTimer>

#include "app/window/main_window.h"
#include "app/window/preferences.h"
#include "formats/files.h"

namespace repose {

namespace {

/// The platform's style without its dated pictures on OK and Cancel.
class PlainButtons : public QProxyStyle {
 public:
  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* extra) const override {
    return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0 : QProxyStyle::styleHint(hint, option, widget, extra);
  }
};

}  // namespace

void setUpApplication() {
  QApplication::setOrganizationName("repose");
  QApplication::setApplicationName("repose");
  QApplication::setApplicationDisplayName("Repose");
  QApplication::setApplicationVersion(REPOSE_VERSION);
  QApplication::setStyle(new PlainButtons);
}

int runWindow(int argc, char** argv, const WindowOptions& options) {
  const QApplication application(argc, argv);
  setUpApplication();
  if (!options.models.empty()) setPreferredModels(absolutePath(options.models));

  MainWindow window;
  window.show();
  QTimer::singleShot(0, &window, [&] {
    if (!options.path.empty()) {
      window.open(options.path, options.models);
    } else if (options.demo) {
      window.openDemo();
    }
  });
  return QApplication::exec();
}

}  // namespace repose
