#include "datasets/camera/intrinsics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <ranges>

#include "formats/files.h"
#include "formats/labelled_values.h"
#include "formats/npy.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

constexpr std::uintmax_t kLargestFileBytes = 256'000;
using Names = std::initializer_list<std::string_view>;

std::vector<LabelledValue> valuesOf(const fs::path& file) {
  const std::string extension = lowerCase(file.extension().string());
  if (extension == ".npy") return {LabelledValue{"", "", readNpy(file).values<double>()}};
  return extension == ".json" ? labelledValuesOfJson(readFile(file)) : labelledValuesOfText(readFile(file));
}

/// The one value that the file gives under any of `names`. Of several cameras, the depth camera's counts.
std::optional<LabelledValue> stated(const std::vector<LabelledValue>& values, Names names) {
  std::vector<LabelledValue> found;
  std::ranges::copy_if(values, std::back_inserter(found), [&](const LabelledValue& value) {
    return std::ranges::contains(names, value.label) && !value.section.ends_with("roi");
  });
  const auto isOfDepth = [](const LabelledValue& value) { return (value.section + value.label).contains("depth"); };
  if (std::ranges::any_of(found, isOfDepth)) std::erase_if(found, std::not_fn(isOfDepth));
  if (found.empty()) return std::nullopt;
  for (const LabelledValue& other : found) {
    if (!std::ranges::all_of(other.numbers, [](double each) { return std::isfinite(each); })) {
      throw Error("'{}' is NaN or infinite", other.label);
    }
    if (other.numbers != found.front().numbers) throw Error("it gives '{}' twice, with different values", other.label);
  }
  return found.front();
}

std::optional<double> number(const std::vector<LabelledValue>& values, Names names) {
  const auto value = stated(values, names);
  if (!value) return std::nullopt;
  if (value->numbers.size() != 1) throw Error("'{}' is not one number. Decimals take a point", value->label);
  return value->numbers.front();
}

/// Its zeros tell whether it is stored by rows or by columns. Larger matrices have the 3×3 at their top left.
Eigen::Matrix3d cameraMatrixOf(const std::vector<double>& numbers) {
  const Eigen::Index columns = numbers.size() == 9 ? 3 : 4;
  if (std::ranges::contains(std::array<std::size_t, 3>{9, 12, 16}, numbers.size())) {
    const Eigen::Matrix3d byRows =
        Image<double>::Map(numbers.data(), std::ssize(numbers) / columns, columns).topLeftCorner<3, 3>();
    for (const Eigen::Matrix3d& matrix : {byRows, Eigen::Matrix3d(byRows.transpose())}) {
      if (matrix.allFinite() && matrix(1, 0) == 0 && matrix.row(2) == Eigen::RowVector3d::UnitZ()) return matrix;
    }
  }
  throw Error("its {} numbers are not the matrix fx 0 cx, 0 fy cy, 0 0 1. Decimals take a point", numbers.size());
}

Eigen::Matrix3d pinholeOf(const std::vector<LabelledValue>& values) {
  const std::array parts = {number(values, {"fx", "depthfx", "fxd"}), number(values, {"fy", "depthfy", "fyd"}),
                            number(values, {"cx", "ppx", "depthcx", "cxd"}),
                            number(values, {"cy", "ppy", "depthcy", "cyd"})};
  const auto lacking = std::ranges::find(parts, std::optional<double>());
  if (lacking == parts.end()) return Eigen::Matrix3d{{*parts[0], 0, *parts[2]}, {0, *parts[1], *parts[3]}, {0, 0, 1}};
  auto matrix = stated(values, {"k", "camk", "depthk", "cameramatrix", "intrinsicmatrix", "intrinsics", "intrinsic",
                                "depthintrinsics", "mtx", "matrix"});
  // A bare matrix may stand under any title.
  if (!matrix && !values.empty() && (values.size() == 1 || values.back().numbers.size() >= 9)) matrix = values.back();
  if (matrix && matrix->numbers.size() > 4) return cameraMatrixOf(matrix->numbers);
  throw Error("it gives no '{}'. It needs fx, fy, cx and cy by name, or their 3×3 matrix",
              std::array{"fx", "fy", "cx", "cy"}[lacking - parts.begin()]);
}

std::optional<double> metresPerValueOf(const std::vector<LabelledValue>& values) {
  const auto scale = number(values, {"depthscale", "depthunits", "depthunit", "depthfactor", "depthmapfactor"});
  if (!scale) return std::nullopt;
  if (!(*scale > 0)) throw Error("its depth scale of {} is not above 0", *scale);
  // RealSense states metres for a value and Open3D values for a metre. No camera's value is longer than a metre.
  return *scale > 1 ? 1 / *scale : *scale;
}

/// The lower, the more surely the file is the depth camera's. None if it cannot be.
std::optional<int> rankOf(const fs::directory_entry& entry) {
  const std::string name = lowerCase(entry.path().stem().string());
  const std::string extension = lowerCase(entry.path().extension().string());
  const bool named = isNamedForIntrinsics(entry.path());
  const bool isText = std::ranges::contains(Names{".json", ".yaml", ".yml", ".txt", ".csv"}, extension);
  if (std::error_code unreadable; !(isText || (named && extension == ".npy")) || entry.is_directory(unreadable)) {
    return std::nullopt;
  }
  if (name == "intrinsics") return 0;
  const bool ofColour = name.contains("color") || name.contains("colour") || name.contains("rgb");
  if (ofColour && !name.contains("depth")) return std::nullopt;
  return !named ? 3 : name.contains("depth") ? 1 : 2;
}

std::optional<Intrinsics> agreedAmong(const std::vector<fs::path>& files, bool areNamed) {
  constexpr int kMostFiles = 16;  // Some cameras write one for each frame.
  std::optional<Intrinsics> agreed;
  std::exception_ptr failure;
  for (const fs::path& file : files | std::views::take(kMostFiles)) {
    Intrinsics read;
    try {
      read = readIntrinsics(file);
    } catch (const Error&) {
      if (!failure) failure = std::current_exception();
      continue;
    }
    if (!agreed) agreed = read;
    if (!read.pixelFromCamera.isApprox(agreed->pixelFromCamera, 1e-4) ||
        read.metresPerValue != agreed->metresPerValue) {
      throw FileError(file, "it disagrees with {}. Give the name 'intrinsics' to the depth camera's file alone",
                      agreed->file.filename().string());
    }
  }
  if (!agreed && areNamed) std::rethrow_exception(failure);
  return agreed;
}

}  // namespace

void Intrinsics::requireFits(const Eigen::Vector2i& imageSize) const {
  if (size && size != imageSize) {
    throw FileError(file, "it is for images of {}×{}, and the depth is {}×{}", size->x(), size->y(), imageSize.x(),
                    imageSize.y());
  }
  const Eigen::Array2d focalPx = pixelFromCamera.diagonal().head<2>();
  const double longerSide = imageSize.maxCoeff();
  if (focalPx.minCoeff() < longerSide / 6 || focalPx.maxCoeff() > 5 * longerSide ||
      focalPx.maxCoeff() > 2 * focalPx.minCoeff()) {
    throw FileError(file, "fx and fy of {:g} and {:g} are not focal lengths in pixels of a {}×{} image", focalPx.x(),
                    focalPx.y(), imageSize.x(), imageSize.y());
  }
  const Eigen::Array2d centre = pixelFromCamera.col(2).head<2>();
  if ((centre / imageSize.array().cast<double>() - 0.5).abs().maxCoeff() > (size ? 1 : 0.12)) {
    throw FileError(file,
                    "cx and cy of {:g} and {:g} are far from the middle of a {}×{} image, as if they were another "
                    "camera's or resolution's. If the frames are cropped, state their width and height in this file",
                    centre.x(), centre.y(), imageSize.x(), imageSize.y());
  }
}

Intrinsics readIntrinsics(const fs::path& file) {
  return namingFile(file, [&] {
    if (std::error_code unreadable; file_size(file, unreadable) > kLargestFileBytes && !unreadable) {
      throw Error("it is too large to be a camera's intrinsics");
    }
    const std::vector<LabelledValue> values = valuesOf(file);
    Intrinsics intrinsics{file, pinholeOf(values), std::nullopt, metresPerValueOf(values)};
    const auto width = number(values, {"width", "imagewidth", "depthwidth", "w", "resolutionx"});
    const auto height = number(values, {"height", "imageheight", "depthheight", "h", "resolutiony"});
    if (width && height) intrinsics.size = Eigen::Array2d(*width, *height).max(0).min(1e9).cast<int>();
    return intrinsics;
  });
}

std::optional<Intrinsics> findIntrinsics(std::span<const fs::path> folders) {
  constexpr int kUnnamedRank = 3;
  for (const fs::path& folder : folders) {
    std::map<int, std::vector<fs::path>> ranked;
    for (const fs::directory_entry& entry : listFolder(folder)) {
      if (const auto rank = rankOf(entry)) ranked[*rank].push_back(entry.path());
    }
    for (const auto& [rank, files] : ranked) {
      if (auto found = agreedAmong(files, rank < kUnnamedRank)) return found;
    }
  }
  return std::nullopt;
}

bool isNamedForIntrinsics(const fs::path& file) {
  const std::string name = lowerCase(file.stem().string());
  return name.contains("intrinsic") || name.contains("calib") ||
         std::ranges::contains(Names{"k", "cam_k", "camera", "camera_info", "camera_matrix", "camera_params"}, name);
}

}  // namespace repose
