#include "study/packed_pressure.h"

#include <libdeflate.h>

#include <algorithm>
#include <memory>

#include "core/error.h"

namespace repose {
namespace {

constexpr float kTopCode = 255;
constexpr int kCompressionLevel = 6;
constexpr int kMaxSide = 4096;

}  // namespace

PackedPressure pack(const MatFrame& mat) {
  const Image<float> kpa = (mat.values * mat.kpaPerValue.value()).max(0.0F);
  const float peakKpa = kpa.size() > 0 ? kpa.maxCoeff() : 0;
  const Image<std::uint8_t> codes =
      (kTopCode * (kpa / (peakKpa > 0 ? peakKpa : 1)).sqrt()).round().cast<std::uint8_t>();

  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kCompressionLevel), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::vector<std::uint8_t> cells(libdeflate_zlib_compress_bound(compressor.get(), codes.size()));
  cells.resize(libdeflate_zlib_compress(compressor.get(), codes.data(), codes.size(), cells.data(), cells.size()));
  cells.shrink_to_fit();
  return {.rows = static_cast<int>(kpa.rows()),
          .columns = static_cast<int>(kpa.cols()),
          .pixelFromPlane = mat.projection.matrix(),
          .peakKpa = peakKpa,
          .source = mat.source,
          .cells = std::move(cells)};
}

MatFrame unpack(const PackedPressure& packed) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  // An absurd size then fails as a wrong one does.
  Image<std::uint8_t> codes(std::clamp(packed.rows, 0, kMaxSide), std::clamp(packed.columns, 0, kMaxSide));
  if (libdeflate_zlib_decompress(decompressor.get(), packed.cells.data(), packed.cells.size(), codes.data(),
                                 codes.size(), nullptr) != LIBDEFLATE_SUCCESS) {
    throw Error("A pressure image in the study is damaged.");
  }
  return {.values = static_cast<float>(packed.peakKpa) * (codes.cast<float>() / kTopCode).square(),
          .kpaPerValue = 1,
          .saturation = std::nullopt,
          .projection = Projection::orthographic(packed.pixelFromPlane),
          .source = packed.source};
}

}  // namespace repose
