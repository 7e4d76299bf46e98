#include "datasets/camera/depth_files.h"

#include <algorithm>
#include <ranges>

#include "datasets/frames.h"
#include "formats/files.h"
#include "formats/npy.h"
#include "formats/png.h"

namespace repose::camera {
namespace fs = std::filesystem;
namespace {

bool isPng(const fs::path& file) { return lowerCase(file.extension().string()) == ".png"; }

/// Sorts as people do: letters in any case, and numbers by their values.
std::string naturalKey(const std::string& name) {
  const auto isDigit = [](char letter) { return letter >= '0' && letter <= '9'; };
  const std::string stem = lowerCase(fs::path(name).stem().string());
  std::string key;
  for (const auto run : stem | std::views::chunk_by([&](char a, char b) { return isDigit(a) == isDigit(b); })) {
    const std::string_view part(run);
    // The digits after a point are a fraction, as in a time in seconds, unless a date or a counter precedes them.
    const bool isFraction =
        key.ends_with('.') && std::ranges::count(stem, '.') == 1 && key.size() > 1 && isDigit(key[key.size() - 2]);
    key += isDigit(part.front()) && !isFraction ? std::format("{:0>24}", part) : std::string(part);
  }
  return key + '\0' + name;
}

/// Infrared and confidence images have 16 bits too, so only their names tell them from depth.
bool isOfAnotherStream(const fs::path& file) {
  const auto isLetter = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  const std::string stem = lowerCase(file.stem().string());
  return std::ranges::any_of(
      stem | std::views::chunk_by([&](char a, char b) { return isLetter(a) && isLetter(b); }), [](const auto word) {
        return std::ranges::contains(std::array{"ir", "infrared", "amplitude", "confidence"}, std::string_view(word));
      });
}

bool isPreview(const fs::path& file) {
  try {
    if (isPng(file)) return !isGrey16Png(file);
    const Shape shape = readNpyShape(file);
    return shape.size() == 3 && (shape[2] == 3 || shape[2] == 4);
  } catch (const Error&) {
    return false;  // It keeps its place among the frames, and loading it names the damage.
  }
}

/// Whether a fair share of the readings are as far away as a bed can be.
bool allowsBed(const Image<float>& values, double metresPerValue) {
  const auto metres = values * static_cast<float>(metresPerValue);
  return 10 * (metres > 0.8F && metres < 6).count() > (values > 0).count();
}

}  // namespace

DepthFiles::DepthFiles(const fs::path& folder) {
  std::vector<std::pair<std::string, fs::path>> files;
  for (const fs::directory_entry& entry : listFolder(folder)) {
    const fs::path& file = entry.path();
    const bool isArray = lowerCase(file.extension().string()) == ".npy" && !isNamedForIntrinsics(file);
    if ((isPng(file) || isArray) && !isOfAnotherStream(file))
      files.emplace_back(naturalKey(file.filename().string()), file);
  }
  std::ranges::sort(files);
  for (const fs::path& file : std::views::values(files)) {
    (isPreview(file) ? previews : frames).push_back(file.filename().string());
  }
}

StoredDepth::StoredDepth(const fs::path& path) : file(path) {
  namingFile(file, [&] {
    if (isPng(file)) {
      values = readGrey16Png(file).cast<float>();
    } else {
      const Array array = readNpy(file);
      Shape shape = array.shape();
      std::erase(shape, 1);
      if (shape.size() != 2) throw Error("it is {}, and a frame is one image", shapeText(array.shape()));
      values = depthValuesOf(Array(array.dtype().code(), shape, array.bytes()));
      whole = array.dtype().kind != 'f';
    }
    // Some cameras mark a pixel that has no reading with their highest value.
    values = (values.isFinite() && values > 0 && values != UINT16_MAX).select(values, 0);
    if ((values == 0).all()) throw Error("it holds no reading");
  });
}

Image<float> StoredDepth::metres(const Intrinsics& intrinsics) const {
  constexpr double kMillimetre = 0.001;
  // Values that stop at 1 have been normalised, and have no unit.
  const bool inMetres = !whole && values.maxCoeff() > 1 && allowsBed(values, 1);
  const double metresPerValue = intrinsics.metresPerValue.value_or(inMetres ? 1 : kMillimetre);
  if (allowsBed(values, metresPerValue)) return values * static_cast<float>(metresPerValue);

  const double usual = values.sum() / (values > 0).count();
  const std::string advice = std::format("Give the metres that one value stands for as \"depth_scale\" in {}",
                                         intrinsics.file.filename().string());
  if (!whole && !intrinsics.metresPerValue) {
    throw FileError(file,
                    "its values are about {:.4g}, which is a bed's distance in neither metres nor millimetres. {}",
                    usual, advice);
  }
  throw FileError(file, "at {:g} mm for each value its surfaces are about {:.3g} m away, where no bed can be. {}",
                  1000 * metresPerValue, usual * metresPerValue, advice);
}

}  // namespace repose::camera
