#include "jobs/export_job.h"

#include <mutex>
#include <ranges>

#include "body/built_in_arrays.h"
#include "core/parallel.h"
#include "datasets/camera/camera_recording.h"
#include "datasets/names.h"
#include "datasets/slp_fits.h"
#include "jobs/export/coco.h"
#include "jobs/export/destination.h"
#include "jobs/export/manifest.h"
#include "jobs/export/measures_table.h"
#include "jobs/export/pose_files.h"
#include "jobs/pressure_of_result.h"
#include "jobs/study_bodies.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kCameraFrame =
    "The rectified camera's, in metres: x to the image's right, y toward the feet, z away from the camera.";
constexpr std::string_view kZUp = "In metres: x to the image's right, y toward the head, z up from the mattress.";
constexpr std::string_view kYUp = "In metres: x to the image's right, y up from the mattress, z toward the feet.";

struct Format {
  std::string_view extension;
  std::string_view frame;
  std::string (*poseFile)(const ExportItem&) = nullptr;  ///< Null for a one-file format.
  bool holdsBetas = false;
  bool needsDataset = false;
  bool holdsPressure = false;
};

const Format& formatOf(ExportFormat format) {
  static constexpr std::array<Format, kExportFormatNames.size()> kFormats = {{
      {".pkl", kCameraFrame, slp3dFitsFile, true, true, true},
      {".npz", kCameraFrame, smplxFile, true},
      {".npz", kZUp, amassFile, true},
      {".smpl", kYUp, smplFile},
      {".json", "Pixels of each colour image, counted from 0.", nullptr, false, true},
      {".bvh", kYUp, bvhFile},
      {".ply", kCameraFrame, plyFile, false, false, true},
      {".obj", kCameraFrame, objFile},
      {".glb", kYUp, gltfFile},
      {".vtp", kCameraFrame, vtpFile, false, false, true},
      {".csv", kCameraFrame},
  }};
  return kFormats[static_cast<int>(format)];
}

std::optional<Omission> omissionOf(const PoseRecord& record, Track track, bool acceptedOnly) {
  if (!record.result && track.isInference()) {
    if (!record.failure) return Omission::NotInferred;
    return record.failure->cause == FailureCause::EmptyBed ? Omission::EmptyBed : Omission::InferenceFailed;
  }
  if (!record.result) return record.failure ? Omission::FitFailed : Omission::NotFitted;
  const Verdict verdict = record.review.verdict;
  if (!acceptedOnly || verdict == Verdict::Accepted) return std::nullopt;
  return verdict == Verdict::Rejected  ? Omission::Rejected
         : verdict == Verdict::Flagged ? Omission::Flagged
                                       : Omission::Unreviewed;
}

Track chooseTrack(const Study& study, const ExportOptions& options) {
  if (options.source == Source::Fit) return kFits;
  std::vector<Track> tracks = exportableTracks(study);
  const bool hasFits = std::erase(tracks, kFits) > 0;
  if (options.cover) std::erase_if(tracks, [&](Track track) { return track.inferredUnder != options.cover; });
  if (tracks.empty()) {
    const std::vector<Track> held = study.tracks();
    if (!options.source && (hasFits || std::ranges::none_of(held, &Track::isInference))) return kFits;
    // Its empty beds and failures are worth telling of.
    for (const Track track : held) {
      if (track.isInference() && track.inferredUnder == options.cover.value_or(*track.inferredUnder)) return track;
    }
    throw FileError(study.file(), "it holds no {}{}",
                    options.cover ? describe(inferencesUnder(*options.cover)) : "inferences",
                    hasFits ? "; its fits are --source fit" : "");
  }
  std::string covers;
  for (const Track track : tracks)
    covers += std::format("{}{}", covers.empty() ? "" : "|", coverName(*track.inferredUnder));
  if (hasFits && !options.source) {
    throw ExportAmbiguous("{} holds both fits and inferences. Give --source fit, or --source inference --cover {}.",
                          study.file().filename().string(), covers);
  }
  if (tracks.size() > 1) {
    throw ExportAmbiguous("{} holds inferences under several covers. Give --cover {}.",
                          study.file().filename().string(), covers);
  }
  return tracks.front();
}

class Export {
 public:
  Export(Study& study, const ExportOptions& options, const Progress& progress)
      : study_(study), options_(options), progress_(progress), format_(formatOf(options.format)) {}

  ExportSummary run() {
    if (options_.simulatePressure) {
      if (options_.format != ExportFormat::Slp3dFits) throw Error("Only slp-3dfits can hold simulated pressure.");
      summary_.notes.emplace_back("simulated_pressure_kpa is simulated from each fit. No mat measured it.");
    }
    findRecordings();
    choosePoses();
    requireSomething();
    Destination destination(options_, study_.datasetPath());
    loadModels();
    if (format_.poseFile != nullptr) {
      writePoseFiles(destination);
    } else {
      writeSingleFile(destination);
    }
    describeOtherModels(destination);
    describeInferences();
    summary_.cancelled = progress_.cancelled();
    if (summary_.cancelled) return summary_;
    requireSomething();
    summary_.exported = items_.size();
    const Manifest manifest{study_,   options_, format_.frame,       items_,
                            leftOut_, summary_, destination.files(), recording_};
    summary_.manifest = destination.publish(manifest.json());
    return summary_;
  }

 private:
  void findRecordings() {
    try {
      dataset_ = study_.dataset();
      recording_ = dynamic_cast<const CameraRecording*>(dataset_.get());
      tree_ = slp::findTree(dataset_->root()).value_or(slp::Tree{});
    } catch (const DatasetNotFound&) {
      if (format_.needsDataset || (options_.cover && !study_.track().isInference())) throw;
      summary_.notes.emplace_back("The dataset was not found, so poses that were never fitted are not counted.");
    }
  }

  void leaveOut(const PoseId& id, Omission why) {
    leftOut_[id] = why;
    ++summary_.leftOut[why];
  }

  void choosePoses() {
    std::map<PoseId, std::vector<Cover>> poses;
    if (dataset_) {
      for (const SampleId& id : dataset_->samples()) poses[id.pose].push_back(id.cover);
    }
    for (const PoseSummary& summary : study_.summaries()) poses[summary.pose];
    for (auto& [id, covers] : poses) {
      labs_.insert(id.subject.lab);
      PoseRecord record = study_.record(id);
      if (const auto omission = omissionOf(record, study_.track(), options_.acceptedOnly)) {
        const bool unrecorded = omission == Omission::NotInferred && !std::ranges::contains(covers, options_.cover);
        leaveOut(id, unrecorded ? Omission::OtherCover : *omission);
        continue;
      }
      const bool recorded = !covers.empty();
      if (!recorded) covers = {record.result->cover};
      std::erase_if(covers, [&](Cover cover) { return cover != options_.cover.value_or(cover); });
      if (covers.empty()) {
        leaveOut(id, Omission::OtherCover);
        continue;
      }
      if (options_.format == ExportFormat::Coco) {
        std::erase_if(covers, [&](Cover cover) { return !tree_.has({id, cover}, slp::Stream::Colour); });
      }
      if (covers.empty()) {
        leaveOut(id, Omission::NoImage);
      } else {
        const Sample bare = withoutImages({id, covers.front()});
        items_.push_back({id, std::move(record), nullptr, covers, bare.keypoints, bare.nominalBedZ, &tree_,
                          format_.needsDataset ? subject(id.subject) : nullptr});
        if (recording_ != nullptr) items_.back().frameFile = recording_->fileOf(id).generic_string();
      }
    }
  }

  [[nodiscard]] Sample withoutImages(const SampleId& id) const {
    if (dataset_) return dataset_->load(id, {.depth = false, .mat = false, .colour = false, .infrared = false});
    Sample sample;
    sample.nominalBedZ = slp::bedDistance(id.pose.subject.lab);
    return sample;
  }

  const slp::Subject* subject(const SubjectId& id) {
    if (!subjects_.contains(id)) {
      const bool present = tree_.subjectFolders.contains(id);
      subjects_[id] = present ? slp::readSubject(id, tree_.subjectFolders.at(id)) : slp::Subject{};
      summary_.notes.append_range(subjects_[id].problems);
      if (!present && !tree_.frames.empty()) {
        summary_.problems.push_back(std::format(
            "{} does not have {}, so their files lack the dataset's marks and have a typical camera centre.",
            tree_.root.string(), describe(id)));
      }
    }
    return &subjects_[id];
  }

  void requireSomething() const {
    if (!items_.empty()) return;
    const bool unreviewed = summary_.leftOut.contains(Omission::Unreviewed);
    throw Error("There is nothing to export. {}{}{}", summary_.describeLeftOut(),
                unreviewed ? " Accept some results, or export all whatever their status (--status all)." : "",
                summary_.problems.empty() ? "" : "\n" + summary_.problems.front());
  }

  void loadModels() {
    const StudyBodies bodies(options_.models ? options_.models : study_.modelsFolder());
    for (ExportItem& item : items_) {
      const ModelStamp& stamp = item.result().model;
      auto& model = models_[stamp.fingerprint];
      if (!model) model = bodies.model(stamp);
      item.model = model;
    }
  }

  /// On every thread, until the job is cancelled.
  void forEachItem(const std::function<void(std::size_t)>& work) {
    std::mutex mutex;
    std::size_t done = 0;
    progress_.advance(0, items_.size());
    parallelFor(items_.size(), [&](std::size_t index) {
      if (progress_.cancelled()) return;
      work(index);
      const std::scoped_lock lock(mutex);
      progress_.advance(++done, items_.size());
    });
  }

  /// The labs reuse each other's numbers. danaLab, or a study's only lab, lies at the top, as the published fits do.
  [[nodiscard]] fs::path folderOf(const std::string& lab) const {
    return labs_.size() == 1 || lab == slp::kDanaLab ? fs::path() : fs::path(lab).filename();
  }

  /// Returns what went wrong. A pose whose pressure cannot be simulated is still exported.
  std::vector<std::string> addSimulatedMat(ExportItem& item) const {
    try {
      const auto dataset = study_.dataset();
      const Result& result = item.result();
      const Sample sample = dataset->load({item.id, result.cover}, kFittedModalities);
      item.simulatedMat = pressureOfResult(study_, *dataset, sample, *item.model, result.betas, result.pose);
      return sample.problems;
    } catch (const std::exception& error) {
      return {std::format("{} has no simulated pressure: {}", describe(item.id), error.what())};
    }
  }

  /// None outside SLP's layout, and for a simulated person whose mat is of another size.
  [[nodiscard]] std::optional<Projection> slpMatGridOf(const ExportItem& item) const {
    if (!tree_.subjectFolders.contains(item.id.subject)) return std::nullopt;
    if (!item.subject->simulated) return slp::matProjection(item.subject->matFromRay, item.bedZ);
    const auto mat =
        dataset_->load({item.id, item.result().cover}, {.depth = false, .colour = false, .infrared = false}).mat;
    if (!mat || mat->values.rows() != slp::kMatRows || mat->values.cols() != slp::kMatColumns) return std::nullopt;
    return mat->projection;
  }

  void writePoseFiles(Destination& destination) {
    std::vector<std::vector<std::string>> problems(items_.size());
    forEachItem([&](std::size_t index) {
      ExportItem item = items_[index];
      if (options_.format == ExportFormat::Slp3dFits && item.result().inferred) item.slpMatGrid = slpMatGridOf(item);
      if (options_.simulatePressure) problems[index] = addSimulatedMat(item);
      destination.add(folderOf(item.id.subject.lab) / slpFitName(item.id).replace_extension(format_.extension),
                      format_.poseFile(item));
    });
    summary_.problems.append_range(std::views::join(problems));
    for (const std::string& lab : labs_) {
      const bool written =
          std::ranges::any_of(items_, [&](const ExportItem& item) { return item.id.subject.lab == lab; });
      if (written && lab != slp::kDanaLab) destination.add(folderOf(lab) / kFitsLabFile, lab + '\n');
    }
  }

  void writeSingleFile(Destination& destination) {
    if (options_.format == ExportFormat::Measures) {
      std::vector<std::string> rows(items_.size());
      forEachItem([&](std::size_t index) { rows[index] = measuresRows(items_[index]); });
      destination.add(destination.singleFileName(), measuresHeader().append_range(std::views::join(rows)));
      return;
    }
    std::vector<std::vector<CocoImage>> images(items_.size());
    std::vector<std::string> problems(items_.size());
    forEachItem([&](std::size_t index) {
      try {
        images[index] = cocoImages(items_[index]);
      } catch (const FileError& error) {
        problems[index] = error.what();
      }
    });
    for (std::size_t index = 0; index < items_.size(); ++index) {
      if (problems[index].empty()) continue;
      summary_.problems.push_back(problems[index]);
      leaveOut(items_[index].id, Omission::Unreadable);
    }
    std::erase_if(items_, [&](const ExportItem& item) { return leftOut_.contains(item.id); });
    destination.add(destination.singleFileName(), cocoFile(std::ranges::to<std::vector>(std::views::join(images))));
  }

  /// Readers of these formats would take any parameters for SMPL's.
  void describeOtherModels(Destination& destination) {
    for (const auto& model : std::views::values(models_)) {
      if (model->family == ModelFamily::Smpl || progress_.cancelled()) continue;
      if (options_.format == ExportFormat::Smpl) {
        summary_.notes.push_back(std::format(
            "{} is not SMPL, so its .smpl files hold the pose but no shape, and place the body only roughly.",
            model->name));
      } else if (format_.holdsBetas && model->family == ModelFamily::BuiltIn) {
        const std::string name = std::format("bodies/{}.npz", builtInName(whichBuiltIn(*model)));
        destination.add(name, builtInBodyFile(*model));
        summary_.notes.push_back(
            std::format("{} is not SMPL: its parameters hold only for the model in {}.", model->name, name));
      }
    }
    std::ranges::sort(summary_.notes);
    summary_.notes.erase(std::ranges::unique(summary_.notes).begin(), summary_.notes.end());
  }

  void describeInferences() {
    std::map<std::string, std::size_t> recipes;
    std::size_t simulated = 0;
    for (const ExportItem& item : items_) {
      if (const auto& inferred = item.result().inferred) {
        ++recipes[describe(inferred->recipe)];
        simulated += inferred->pressure.source == PressureSource::Inferred ? 0 : 1;
      }
    }
    for (const auto& [recipe, count] : recipes)
      summary_.notes.push_back(std::format("Inferred by {}: {}.", recipe, count));
    if (recipes.empty() || !format_.holdsPressure) return;
    summary_.notes.push_back(std::format(
        "pressure_kpa is not measured: it is inferred{}.",
        simulated > 0 ? std::format(", or simulated where the body was edited by hand ({})", simulated) : ""));
  }

  Study& study_;
  const ExportOptions& options_;
  const Progress& progress_;
  const Format& format_;
  std::shared_ptr<const Dataset> dataset_;      ///< Null if it was not found.
  const CameraRecording* recording_ = nullptr;  ///< The same, if it is one.
  slp::Tree tree_;                              ///< Empty unless it is in SLP's layout.
  std::set<std::string> labs_;
  std::map<SubjectId, slp::Subject> subjects_;
  std::map<std::string, std::shared_ptr<const BodyModel>> models_;
  std::vector<ExportItem> items_;
  std::map<PoseId, Omission> leftOut_;
  ExportSummary summary_;
};

}  // namespace

std::string_view singleFileExtension(ExportFormat format) {
  return formatOf(format).poseFile != nullptr ? "" : formatOf(format).extension;
}

std::size_t ExportSummary::leftOutCount() const {
  return std::ranges::fold_left(std::views::values(leftOut), std::size_t{0}, std::plus());
}

std::string ExportSummary::describeLeftOut() const {
  std::string reasons;
  for (const auto& [why, count] : leftOut) {
    reasons += std::format("{} {} {}", reasons.empty() ? ":" : ",", count, describe(why));
  }
  return std::format("Left out {} pose{}{}.", leftOutCount(), leftOutCount() == 1 ? "" : "s", reasons);
}

std::vector<Track> exportableTracks(const Study& study) {
  std::vector<Track> tracks = study.tracks();
  std::erase_if(tracks, [&](Track track) {
    return std::ranges::none_of(study.on(track)->summaries(),
                                [](const PoseSummary& pose) { return pose.origin.has_value(); });
  });
  return tracks;
}

ExportSummary runExport(Study& study, const ExportOptions& options, const Progress& progress) {
  const auto track = study.on(chooseTrack(study, options));
  ExportOptions chosen = options;
  if (track->track().isInference()) chosen.cover = track->track().inferredUnder;
  ExportSummary summary;
  try {
    withThreads(options.threads, [&] { summary = Export(*track, chosen, progress).run(); });
  } catch (const fs::filesystem_error& error) {
    throw FileError(error.path1().empty() ? options.out : error.path1(), "{}", error.code().message());
  }
  return summary;
}

}  // namespace repose
