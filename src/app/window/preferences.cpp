#include "app/window/preferences.h"

#include <QFile>
#include <QSettings>
#include <QStandardPaths>
#include <format>

namespace repose {
namespace {

constexpr std::size_t kRecentCount = 8;

std::vector<RecentStudy> storedStudies() {
  QSettings settings;
  std::vector<RecentStudy> studies(settings.beginReadArray("recent"));
  for (int index = 0; RecentStudy& study : studies) {
    settings.setArrayIndex(index++);
    study = {pathOf(settings.value("file").toString()), pathOf(settings.value("dataset").toString())};
  }
  return studies;
}

}  // namespace

QString pathText(const std::filesystem::path& path) { return QFile::decodeName(path.c_str()); }

std::filesystem::path pathOf(const QString& text) { return QFile::encodeName(text).toStdString(); }

std::filesystem::path freePathInDocuments(const std::string& name, const std::string& extension) {
  const auto folder = pathOf(QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation)) / "Repose";
  std::filesystem::path path = folder / (name + extension);
  for (int copy = 2; QFile::exists(path); ++copy) path = folder / std::format("{} {}{}", name, copy, extension);
  return path;
}

std::vector<RecentStudy> recentStudies() {
  std::vector<RecentStudy> studies = storedStudies();
  std::erase_if(studies, [](const RecentStudy& study) { return !QFile::exists(study.file); });
  return studies;
}

void rememberStudy(const RecentStudy& study) {
  std::vector<RecentStudy> studies = storedStudies();
  std::erase_if(studies, [&](const RecentStudy& other) { return other.file == study.file; });
  studies.insert(studies.begin(), study);
  studies.resize(std::min(studies.size(), kRecentCount));
  QSettings settings;
  settings.beginWriteArray("recent");
  for (int index = 0; const RecentStudy& each : studies) {
    settings.setArrayIndex(index++);
    settings.setValue("file", pathText(each.file));
    settings.setValue("dataset", pathText(each.dataset));
  }
  settings.endArray();
}

std::filesystem::path preferredModels() { return pathOf(QSettings().value("models").toString()); }

void setPreferredModels(const std::filesystem::path& folder) { QSettings().setValue("models", pathText(folder)); }

InferOptions preferredInference() {
  const QSettings settings;
  InferOptions options;
  const int inputs = settings.value("inference/inputs", -1).toInt();
  if (inputs >= 0 && inputs <= static_cast<int>(Inputs::DepthAndMat)) options.inputs = static_cast<Inputs>(inputs);
  options.refine = settings.value("inference/refine", true).toBool();
  if (const QString weights = settings.value("inference/weights").toString(); !weights.isEmpty())
    options.weights = pathOf(weights);
  return options;
}

void setPreferredInference(const InferOptions& options) {
  QSettings settings;
  settings.setValue("inference/inputs", options.inputs ? static_cast<int>(*options.inputs) : -1);
  settings.setValue("inference/refine", options.refine);
  settings.setValue("inference/weights", pathText(options.weights.value_or("")));
}

}  // namespace repose
