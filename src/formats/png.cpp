#include "formats/png.h"

#include <png.h>

#include "formats/files.h"

namespace repose {
namespace {

struct Png : png_image {
  Png() : png_image{} { version = PNG_IMAGE_VERSION; }
  Png(const Png&) = delete;
  Png& operator=(const Png&) = delete;
  ~Png() { png_image_free(this); }

  void check(int succeeded, const std::filesystem::path& file) const {
    if (succeeded == 0) throw FileError(file, "cannot be read as a PNG image ({})", std::string(message));
  }
};

void write(const std::filesystem::path& file, const std::uint8_t* pixels, int width, int height, png_uint_32 format) {
  Png png;
  png.width = width;
  png.height = height;
  png.format = format;
  png.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, 0);
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, pixels, 0, nullptr) == 0) {
    throw FileError(file, "cannot be written: {}", std::string(png.message));
  }
  writeFile(file, std::string_view(bytes).substr(0, size));
}

}  // namespace

RgbImage readPng(const std::filesystem::path& file) {
  Png png;
  png.check(png_image_begin_read_from_file(&png, file.c_str()), file);
  const std::size_t pixelCount = std::size_t{png.width} * png.height;
  if (pixelCount > 64'000'000) throw FileError(file, "an image of {}×{} is too large", png.width, png.height);
  png.format = PNG_FORMAT_RGB;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  RgbImage image{static_cast<int>(png.width), static_cast<int>(png.height), std::vector<std::uint8_t>(3 * pixelCount)};
  png.check(png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr), file);
  return image;
}

Eigen::Vector2i readPngSize(const std::filesystem::path& file) {
  Png png;
  png.check(png_image_begin_read_from_file(&png, file.c_str()), file);
  return {static_cast<int>(png.width), static_cast<int>(png.height)};
}

void writePng(const std::filesystem::path& file, const RgbImage& image) {
  write(file, image.pixels.data(), image.width, image.height, PNG_FORMAT_RGB);
}

void writePng(const std::filesystem::path& file, const Image<std::uint8_t>& grey) {
  write(file, grey.data(), static_cast<int>(grey.cols()), static_cast<int>(grey.rows()), PNG_FORMAT_GRAY);
}

}  // namespace repose
