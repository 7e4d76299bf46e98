#include "widgets/export_dialog.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QSignalSpy>
#include <QTest>

#include "formats/files.h"
#include "jobs/export_job.h"
#include "support/demo_dataset.h"
#include "support/known_results.h"

using namespace repose;
namespace fs = std::filesystem;

class ExportDialogTest : public QObject {
  Q_OBJECT
  const test::DemoDataset demo_;
  std::optional<test::ScratchFolder> folder_;
  std::shared_ptr<Study> study_;
  std::unique_ptr<ExportDialog> dialog_;

  template <typename Widget = QAbstractButton>
  Widget* part(const char* name) const {
    return dialog_->findChild<Widget*>(name);
  }
  void click(const char* name) const {
    QTest::mouseClick(part(name), Qt::LeftButton, {}, {8, part(name)->height() / 2});
  }
  [[nodiscard]] QString status() const { return part<QLabel>("status")->text(); }
  void open(const std::vector<Verdict>& verdicts, ExportFormat format) {
    test::addTrueResults(*study_, demo_.subjects().front(), verdicts);
    dialog_ = std::make_unique<ExportDialog>(study_);
    dialog_->show();
    QVERIFY(QTest::qWaitForWindowExposed(dialog_.get()));
    part<QComboBox>("format")->setCurrentIndex(static_cast<int>(format));
  }

 private slots:
  void init() {
    folder_.emplace();
    study_ = Study::openOrCreate(*folder_ / "ward.repose", openDataset(demo_.path()));
  }
  void cleanup() {
    dialog_.reset();
    study_.reset();
  }

  void exportsAndAsksBeforeReplacing() {
    open({Verdict::Accepted, Verdict::Flagged}, ExportFormat::Slp3dFits);
    const QSignalSpy exported(dialog_.get(), &ExportDialog::exported);
    click("export");
    QTRY_COMPARE_WITH_TIMEOUT(exported.size(), 1, 60'000);
    QVERIFY(status().startsWith("Poses exported: 1. Left out: 2 flagged."));
    QCOMPARE(listFolder(*folder_ / "ward-slp-3dfits/p001").size(), 1U);

    click("all");
    click("pressure");
    click("export");
    QTRY_VERIFY_WITH_TIMEOUT(part("replace") != nullptr, 60'000);
    QCOMPARE(listFolder(*folder_ / "ward-slp-3dfits/p001").size(), 1U);
    click("replace");
    QTRY_COMPARE_WITH_TIMEOUT(exported.size(), 2, 60'000);
    QVERIFY(status().contains("simulated_pressure_kpa"));
    QCOMPARE(listFolder(*folder_ / "ward-slp-3dfits/p001").size(), 3U);
  }

  void saysWhyItCannotExport() {
    open({Verdict::Unreviewed}, ExportFormat::Measures);
    QVERIFY(!part("export")->isEnabled() && status().contains("None has been accepted"));
    QVERIFY(part<QLineEdit>("path")->text().endsWith("ward-measures.csv"));
    click("all");
    writeFile(*folder_ / "mine.csv", "mine");
    part<QLineEdit>("path")->setText("mine.csv");
    QTest::keyClick(dialog_.get(), Qt::Key_Return);
    QTRY_VERIFY_WITH_TIMEOUT(status().contains("never replaced"), 60'000);
    QCOMPARE(readFile(*folder_ / "mine.csv"), "mine");
  }

  void escapeStopsTheExportBeforeItClosesTheDialog() {
    open({Verdict::Accepted}, ExportFormat::Obj);
    part("export")->click();
    QTest::keyClick(dialog_.get(), Qt::Key_Escape);
    QVERIFY(dialog_->isVisible());
    QTRY_VERIFY_WITH_TIMEOUT(part("export")->isEnabled(), 60'000);
    // The export may have won the race; either way the dialog tells the truth.
    QCOMPARE(fs::exists(*folder_ / "ward-obj"), !status().contains("Nothing was written"));
    QTest::keyClick(dialog_.get(), Qt::Key_Escape);
    QVERIFY(!dialog_->isVisible());
  }
};

QTEST_MAIN(ExportDialogTest)
#include "export_dialog_test.moc"
