#pragma once

#include <filesystem>

#include "core/image.h"

namespace repose {

/// Any PNG of up to 64 million pixels, as 8-bit colour.
[[nodiscard]] RgbImage readPng(const std::filesystem::path& file);
/// The width and height, from the header alone.
[[nodiscard]] Eigen::Vector2i readPngSize(const std::filesystem::path& file);
/// Whether it has one channel of 16 bits, from the header alone.
[[nodiscard]] bool isGrey16Png(const std::filesystem::path& file);
/// The values of such a file as they are stored, whatever gamma it states.
[[nodiscard]] Image<std::uint16_t> readGrey16Png(const std::filesystem::path& file);

void writePng(const std::filesystem::path& file, const RgbImage& image);
void writePng(const std::filesystem::path& file, const Image<std::uint8_t>& grey);

}  // namespace repose
