#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "body/body_model.h"
#include "formats/array.h"

namespace repose {

/// "female", "male" or "neutral", as files and the command line spell it.
[[nodiscard]] std::string_view sexName(Sex sex);
[[nodiscard]] std::optional<Sex> sexFromName(std::string_view name);

/// Under the key `model_type`, it marks a file whose numbers are a built-in body's and not SMPL's.
inline constexpr std::string_view kBuiltInModelType = "repose";

/// The keys that modelFromArrays reads.
[[nodiscard]] const ArrayNames& modelArrayNames();
/// Checks arrays with SMPL's keys and makes a model of them, with its fingerprint but no name, family or sex.
/// Keeps the first 10 shape components of an adult and 20 of an infant. Throws Error, naming what is wrong.
[[nodiscard]] BodyModel modelFromArrays(const NamedArrays& arrays);
[[nodiscard]] bool isInfant(const BodyModel& model);

/// The pkl and npz files at `path` or up to five levels below it, nearest first.
[[nodiscard]] std::vector<std::filesystem::path> modelFilesBelow(const std::filesystem::path& path);
/// The sex that a model file's name states, as in basicModel_f_…, SMPL_MALE.pkl or female/model.npz.
[[nodiscard]] std::optional<Sex> sexInFileName(const std::filesystem::path& file);

/// Loads SMPL or SMIL from a pickle or an npz, through the cache. Throws FileError for anything else, and for an adult
/// whose sex neither the contents nor the name states.
[[nodiscard]] BodyModel loadBodyModel(const std::filesystem::path& file);

}  // namespace repose
