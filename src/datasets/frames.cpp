#include "datasets/frames.h"

#include "formats/files.h"

namespace repose {
namespace {

Image<float> imageOf(const Array& array) {
  if (array.size() == 0 || array.size() > 64'000'000) throw Error("an image cannot be {}", shapeText(array.shape()));
  return array.matrix<float>();
}

}  // namespace

void notingProblems(const std::filesystem::path& file, std::vector<std::string>& problems,
                    const std::function<void()>& read) {
  try {
    namingFile(file, read);
  } catch (const Error& error) {
    problems.emplace_back(error.what());
  }
}

Image<float> finiteImageOf(const Array& array) {
  Image<float> image = imageOf(array);
  if (!image.allFinite()) throw Error("it holds NaN or infinite values");
  return image;
}

Image<float> depthValuesOf(const Array& array) {
  if (array.dtype().bytes == 1) throw Error("it holds 8-bit values, which are a preview and not millimetres");
  return imageOf(array);
}

Image<float> depthInMetres(const Array& millimetres, const std::filesystem::path& file,
                           std::vector<std::string>& problems) {
  Image<float> z = depthValuesOf(millimetres);
  const Eigen::Index lost = z.size() - z.isFinite().count();
  if (lost == z.size()) throw Error("every value is NaN or infinite");
  z = (z.isFinite() && z > 0).select(z / 1000, 0);
  if (const float farthest = z.maxCoeff(); farthest > 0 && farthest < 0.1F) {
    throw Error("no value is above {:.3g}, so it is not in millimetres", 1000 * farthest);
  }
  if (lost > 0) {
    problems.emplace_back(FileError(file, "{} values are NaN or infinite, and count as no reading", lost).what());
  }
  return z;
}

Image<std::uint16_t> wholeMillimetres(const Image<float>& metres) {
  return (metres * 1000).max(0).min(UINT16_MAX).rint().cast<std::uint16_t>();
}

float saturationOf(const MatFrame& mat) { return mat.saturation.value_or(UINT8_MAX); }

Array readingsOf(const MatFrame& mat) {
  return saturationOf(mat) > UINT8_MAX ? Array::ofMatrix(mat.values.cast<std::uint16_t>())
                                       : Array::ofMatrix(mat.values.cast<std::uint8_t>());
}

}  // namespace repose
