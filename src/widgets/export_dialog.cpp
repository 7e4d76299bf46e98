#include "widgets/export_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QDialogButtonBox>
#include <QDir>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QProgressBar>
#include <QPushButton>
#include <QRadioButton>
#include <QSettings>
#include <thread>

#include "datasets/names.h"
#include "jobs/export_job.h"
#include "widgets/display_names.h"

namespace repose {
namespace {

constexpr const char* kFormatSetting = "export/format";

struct FormatText {
  QString name;
  QString description;
};

/// In the order of ExportFormat.
std::array<FormatText, kExportFormatNames.size()> formatTexts() {
  return {{
      {ExportDialog::tr("SLP-3Dfits (.pkl)"), ExportDialog::tr("Shape, pose and joints in the published layout.")},
      {ExportDialog::tr("smplx parameters (.npz)"), ExportDialog::tr("Arguments for the smplx package's model.")},
      {ExportDialog::tr("AMASS (.npz)"), ExportDialog::tr("A one-frame motion for each pose, with z up.")},
      {ExportDialog::tr("SMPL codec (.smpl)"), ExportDialog::tr("A one-frame motion for each pose, with y up.")},
      {ExportDialog::tr("COCO keypoints (.json)"), ExportDialog::tr("17 keypoints on each colour image, in one file.")},
      {ExportDialog::tr("BVH skeleton (.bvh)"), ExportDialog::tr("The posed skeleton, in metres with y up.")},
      {ExportDialog::tr("PLY mesh (.ply)"), ExportDialog::tr("The posed body, in the camera's frame.")},
      {ExportDialog::tr("OBJ mesh (.obj)"), ExportDialog::tr("The posed body as text, in the camera's frame.")},
      {ExportDialog::tr("glTF mesh (.glb)"), ExportDialog::tr("The posed body, in metres with y up.")},
      {ExportDialog::tr("VTK mesh (.vtp)"), ExportDialog::tr("The posed body for ParaView, in the camera's frame.")},
      {ExportDialog::tr("Measures (.csv)"), ExportDialog::tr("A row for each sample: posture, verdict and joints.")},
  }};
}

QString reasonText(Omission why, std::size_t count) {
  const std::array texts = {ExportDialog::tr("%1 not reviewed"),
                            ExportDialog::tr("%1 rejected"),
                            ExportDialog::tr("%1 flagged"),
                            ExportDialog::tr("%1 not fitted"),
                            ExportDialog::tr("%1 could not be fitted"),
                            ExportDialog::tr("%1 not recorded under that cover"),
                            ExportDialog::tr("%1 without a colour image"),
                            ExportDialog::tr("%1 unreadable"),
                            ExportDialog::tr("%1 not inferred"),
                            ExportDialog::tr("%1 could not be inferred"),
                            ExportDialog::tr("%1 of an empty bed")};
  return texts[static_cast<int>(why)].arg(count);
}

QString summaryText(const ExportSummary& summary) {
  QStringList reasons;
  for (const auto& [why, count] : summary.leftOut) reasons << reasonText(why, count);
  return ExportDialog::tr("Poses exported: %1. Left out: %2.")
      .arg(summary.exported)
      .arg(reasons.isEmpty() ? ExportDialog::tr("none") : reasons.join(", "));
}

QLabel* plainLabel(const char* name) {
  auto* label = new QLabel;
  label->setObjectName(name);
  label->setTextFormat(Qt::PlainText);
  return label;
}

}  // namespace

struct ExportDialog::Parts {
  Q_DECLARE_TR_FUNCTIONS(repose::ExportDialog)

 public:
  ExportDialog* dialog;
  std::shared_ptr<Study> study;
  std::vector<Track> tracks{};
  int acceptedCount = 0;
  int fittedCount = 0;
  QString suggestedPath{};

  QWidget* form = new QWidget;
  QComboBox* source = new QComboBox;
  QComboBox* format = new QComboBox;
  QLabel* description = plainLabel("description");
  QRadioButton* accepted = new QRadioButton;
  QRadioButton* all = new QRadioButton;
  QComboBox* cover = new QComboBox;
  QCheckBox* pressure = new QCheckBox(tr("Add the simulated &pressure under each body"));
  QLineEdit* path = new QLineEdit;
  QProgressBar* bar = new QProgressBar;
  QLabel* status = plainLabel("status");
  QPushButton* start = nullptr;
  QPushButton* close = nullptr;
  std::jthread worker{};  ///< Last, so that it ends before the rest goes.

  [[nodiscard]] Track chosenTrack() const { return tracks[source->currentIndex()]; }
  [[nodiscard]] ExportFormat chosenFormat() const { return static_cast<ExportFormat>(format->currentIndex()); }
  [[nodiscard]] QString extension() const { return QString::fromUtf8(singleFileExtension(chosenFormat())); }
  [[nodiscard]] QDir studyFolder() const { return QFileInfo(study->file()).absoluteDir(); }
  [[nodiscard]] QString chosenPath() const {
    const QString text = path->text().trimmed();
    return studyFolder().absoluteFilePath(text.startsWith("~/") ? QDir::homePath() + text.mid(1) : text);
  }

  void buildForm() {
    for (const FormatText& text : formatTexts()) format->addItem(text.name);
    format->setMaxVisibleItems(format->count());
    for (const Track track : tracks) source->addItem(displayName(track));
    source->setToolTip(tr("The fits, or the inferences under one cover"));
    accepted->setChecked(true);
    cover->addItem(tr("Every cover"));
    for (const Cover each : kCovers) cover->addItem(displayName(each));
    cover->setToolTip(tr("A fit stands for its pose under every cover. This chooses the images and rows."));
    pressure->setToolTip(tr("For SLP-3Dfits: the key simulated_pressure_kpa, which no mat measured"));
    path->setToolTip(tr("A new or empty folder, or a new file. A manifest is written with the export."));
    auto* browse = new QPushButton(tr("&Browse…"));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, dialog, [this] { browseForPath(); });

    auto* place = new QHBoxLayout;
    place->addWidget(path);
    place->addWidget(browse);
    auto* placeLabel = new QLabel(tr("&To:"));
    placeLabel->setBuddy(path);
    auto* rows = new QFormLayout(form);
    rows->setContentsMargins({});
    rows->addRow(tr("S&ource:"), source);
    rows->addRow(tr("&Format:"), format);
    rows->addRow(QString(), description);
    rows->addRow(tr("Which:"), accepted);
    rows->addRow(QString(), all);
    rows->addRow(tr("Co&ver:"), cover);
    rows->addRow(QString(), pressure);
    rows->addRow(placeLabel, place);
  }

  void build() {
    tracks = exportableTracks(*study);
    if (tracks.empty()) tracks = {study->track()};
    buildForm();
    auto* buttons = new QDialogButtonBox;
    start = buttons->addButton(tr("&Export"), QDialogButtonBox::AcceptRole);
    close = buttons->addButton(QString(), QDialogButtonBox::RejectRole);
    start->setDefault(true);
    status->setWordWrap(true);
    status->setAlignment(Qt::AlignTop);
    status->setTextInteractionFlags(Qt::TextSelectableByMouse);
    status->setMinimumSize(dialog->fontMetrics().averageCharWidth() * 80, dialog->fontMetrics().lineSpacing() * 5);
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(form);
    column->addSpacing(6);
    column->addWidget(bar);
    column->addWidget(status, 1);
    column->addWidget(buttons);
    for (const auto& [widget, name] : std::initializer_list<std::pair<QWidget*, const char*>>{{source, "source"},
                                                                                              {format, "format"},
                                                                                              {accepted, "accepted"},
                                                                                              {all, "all"},
                                                                                              {cover, "cover"},
                                                                                              {pressure, "pressure"},
                                                                                              {path, "path"},
                                                                                              {start, "export"},
                                                                                              {close, "close"}}) {
      widget->setObjectName(name);
    }

    format->setCurrentIndex(std::clamp(QSettings().value(kFormatSetting).toInt(), 0, format->count() - 1));
    source->setCurrentText(displayName(study->track()));
    connect(source, &QComboBox::currentIndexChanged, dialog, [this] { showSource(); });
    connect(format, &QComboBox::currentIndexChanged, dialog, [this] { showFormat(); });
    connect(accepted, &QRadioButton::toggled, dialog, [this] { showChoice(); });
    connect(path, &QLineEdit::textChanged, dialog, [this] { showChoice(); });
    connect(buttons, &QDialogButtonBox::accepted, dialog, [this] { run(false); });
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    showSource();
  }

  void showSource() {
    const Track track = chosenTrack();
    fittedCount = acceptedCount = 0;
    for (const PoseSummary& pose : study->on(track)->summaries()) {
      fittedCount += pose.origin ? 1 : 0;
      acceptedCount += pose.origin && pose.verdict == Verdict::Accepted ? 1 : 0;
    }
    accepted->setText(tr("&Accepted only (%1)").arg(acceptedCount));
    all->setText(tr("A&ll, whatever their verdict (%1)").arg(fittedCount));
    cover->setEnabled(!track.isInference());
    cover->setCurrentIndex(track.isInference() ? static_cast<int>(*track.inferredUnder) + 1 : 0);
    showFormat();
  }

  /// A place that the user chose stays; a suggested one follows the source and the format.
  void showFormat() {
    description->setText(formatTexts()[format->currentIndex()].description);
    pressure->setEnabled(chosenFormat() == ExportFormat::Slp3dFits);
    if (path->text() == suggestedPath) {
      QString name = QString::fromUtf8(kExportFormatNames[format->currentIndex()]);
      if (const auto under = chosenTrack().inferredUnder)
        name.prepend("inferred-" + QString::fromUtf8(coverName(*under)) + '-');
      suggestedPath = studyFolder().filePath(QFileInfo(study->file()).completeBaseName() + '-' + name + extension());
      path->setText(suggestedPath);
    } else if (const QString text = path->text(); text.endsWith(".csv") || text.endsWith(".json")) {
      path->setText(text.left(text.lastIndexOf('.')) + extension());
    }
    showChoice();
  }

  void showChoice() {
    const bool nothing = (accepted->isChecked() ? acceptedCount : fittedCount) == 0;
    showState(!nothing           ? QString()
              : fittedCount == 0 ? tr("Nothing has been fitted or inferred yet.")
                                 : tr("None has been accepted yet. Accept some, or export all."));
    start->setEnabled(!nothing && !path->text().trimmed().isEmpty());
  }

  void showState(const QString& text) const {
    const bool running = worker.joinable();
    form->setEnabled(!running);
    start->setEnabled(!running);
    close->setText(running ? tr("&Stop") : tr("&Close"));
    bar->setVisible(running);
    status->setText(text);
  }

  void browseForPath() {
    const QString chosen =
        extension().isEmpty()
            ? QFileDialog::getExistingDirectory(dialog, tr("Export into"), QFileInfo(chosenPath()).path())
            : QFileDialog::getSaveFileName(dialog, tr("Export as"), chosenPath(), '*' + extension(), nullptr,
                                           QFileDialog::DontConfirmOverwrite);
    if (chosen.isEmpty()) return;
    // A folder that holds other things gets a new folder inside it.
    const QDir folder(chosen);
    const bool crowded = extension().isEmpty() && !folder.isEmpty() && !folder.exists("manifest.json");
    suggestedPath = crowded ? folder.filePath(QFileInfo(chosenPath()).fileName()) : QString();
    path->setText(crowded ? suggestedPath : chosen);
  }

  void run(bool overwrite) {
    if (worker.joinable()) return;
    QSettings().setValue(kFormatSetting, format->currentIndex());
    ExportOptions options;
    options.format = chosenFormat();
    options.out = QFileInfo(chosenPath()).filesystemFilePath();
    options.acceptedOnly = accepted->isChecked();
    options.source = chosenTrack().isInference() ? Source::Inference : Source::Fit;
    if (cover->currentIndex() > 0) options.cover = kCovers[cover->currentIndex() - 1];
    options.overwrite = overwrite;
    options.simulatePressure = options.format == ExportFormat::Slp3dFits && pressure->isChecked();
    bar->setRange(0, 0);
    worker = std::jthread([this, options](const std::stop_token& stop) { work(options, stop); });
    showState(tr("Exporting…"));
    close->setFocus();
  }

  /// On the worker's thread.
  void work(const ExportOptions& options, const std::stop_token& stop) {
    const auto onAdvance = [this](std::size_t done, std::size_t total) {
      if (done % (total / 100 + 1) != 0) return;
      QMetaObject::invokeMethod(bar, [meter = bar, done, total] {
        meter->setMaximum(static_cast<int>(total));
        meter->setValue(static_cast<int>(done));
      });
    };
    std::function<void()> outcome;
    try {
      outcome = [this, summary = runExport(*study, options, {onAdvance, stop})] { showSummary(summary); };
    } catch (const ExportExists&) {
      outcome = [this] { askToReplace(); };
    } catch (const std::exception& error) {
      outcome = [this, why = QString::fromUtf8(error.what())] { showState(tr("Nothing was exported. %1").arg(why)); };
    }
    QMetaObject::invokeMethod(dialog, [this, outcome] {
      worker.join();
      outcome();
    });
  }

  void showSummary(const ExportSummary& summary) const {
    if (summary.cancelled) {
      showState(tr("Stopped. Nothing was written."));
      return;
    }
    QStringList details;
    for (const auto& texts : {summary.notes, summary.problems}) {
      for (const std::string& text : texts) details << QString::fromStdString(text);
    }
    constexpr int kDetailsShown = 3;
    if (details.size() > kDetailsShown) details = details.first(kDetailsShown) << tr("The manifest has the rest.");
    showState(summaryText(summary) + '\n' + details.join('\n'));
    close->setFocus();
    Q_EMIT dialog->exported(summaryText(summary));
  }

  void askToReplace() {
    showState({});
    auto* box =
        new QMessageBox(QMessageBox::Question, tr("Replace the earlier export?"),
                        tr("%1 is an earlier export. Replace it?").arg(chosenPath()), QMessageBox::Cancel, dialog);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* replace = box->addButton(tr("&Replace"), QMessageBox::DestructiveRole);
    replace->setObjectName("replace");
    box->setDefaultButton(QMessageBox::Cancel);
    connect(replace, &QPushButton::clicked, dialog, [this] { run(true); });
    box->open();
  }
};

ExportDialog::ExportDialog(std::shared_ptr<Study> study, QWidget* parent)
    : QDialog(parent), parts_(std::make_unique<Parts>(this, std::move(study))) {
  setWindowTitle(tr("Export"));
  parts_->build();
}

ExportDialog::~ExportDialog() = default;

void ExportDialog::reject() {
  if (parts_->worker.joinable()) {
    parts_->worker.request_stop();
    parts_->status->setText(tr("Stopping…"));
  } else {
    QDialog::reject();
  }
}

}  // namespace repose
