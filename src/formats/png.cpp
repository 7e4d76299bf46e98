#include "formats/png.h"

#include <libdeflate.h>
#include <png.h>

#include <bit>
#include <csetjmp>
#include <memory>
#include <span>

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

void requireModestSize(const Png& png, const std::filesystem::path& file) {
  if (std::size_t{png.width} * png.height > 64'000'000) {
    throw FileError(file, "an image of {}×{} is too large", png.width, png.height);
  }
}

/// libpng's simple interface would apply the file's gamma. This one reports damage by a long jump, so nothing here may
/// need a destructor.
bool decodeAsStored(std::string_view& bytes, std::span<png_bytep> rows) {
  const auto ignore = [](png_structp, png_const_charp) {};
  const auto stop = [](png_structp png, png_const_charp) { png_longjmp(png, 1); };
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, stop, ignore);
  png_infop info = png_create_info_struct(png);
  if (info == nullptr) throw std::bad_alloc();
  if (setjmp(png_jmpbuf(png)) != 0) {
    png_destroy_read_struct(&png, &info, nullptr);
    return false;
  }
  png_set_read_fn(png, &bytes, [](png_structp reader, png_bytep out, std::size_t length) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(reader));
    if (length > rest.size()) png_error(reader, "");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(out), length));
  });
  png_read_info(png, info);
  png_set_swap(png);
  png_set_interlace_handling(png);
  png_read_image(png, rows.data());
  png_destroy_read_struct(&png, &info, nullptr);
  return true;
}

std::string bigEndian(std::size_t value) {
  const std::uint32_t swapped = std::byteswap(static_cast<std::uint32_t>(value));
  return {reinterpret_cast<const char*>(&swapped), sizeof swapped};
}

std::string chunk(std::string_view type, std::string_view data) {
  const std::uint32_t crc = libdeflate_crc32(libdeflate_crc32(0, type.data(), type.size()), data.data(), data.size());
  return bigEndian(data.size()).append(type).append(data).append(bigEndian(crc));
}

std::string deflated(std::span<const std::uint8_t> bytes) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string stream;
  stream.resize_and_overwrite(
      libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), [&](char* out, std::size_t room) {
        return libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), out, room);
      });
  return stream;
}

/// libpng takes four times as long over a noisy picture, which is most of what a simulated pose costs.
void write(const std::filesystem::path& file, const std::uint8_t* pixels, int width, int height, int channels) {
  constexpr std::uint8_t kDifferenceFromAbove = 2;
  if (width < 1 || height < 1) throw FileError(file, "cannot be written: the image is empty");
  const auto rows = Image<std::uint8_t>::Map(pixels, height, Eigen::Index{width} * channels);
  Image<std::uint8_t> filtered(height, 1 + rows.cols());
  filtered.col(0) = kDifferenceFromAbove;
  filtered.topRightCorner(1, rows.cols()) = rows.row(0);
  filtered.bottomRightCorner(height - 1, rows.cols()) = rows.bottomRows(height - 1) - rows.topRows(height - 1);
  // Eight bits, grey or colour, and no interlacing.
  const std::string format{8, static_cast<char>(channels == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB), 0, 0, 0};
  writeFile(file, "\x89PNG\r\n\x1a\n" + chunk("IHDR", bigEndian(width) + bigEndian(height) + format) +
                      chunk("IDAT", deflated(std::span(filtered.data(), filtered.size()))) + chunk("IEND", ""));
}

}  // namespace

RgbImage readPng(const std::filesystem::path& file) {
  Png png;
  png.check(png_image_begin_read_from_file(&png, file.c_str()), file);
  const std::size_t pixelCount = std::size_t{png.width} * png.height;
  requireModestSize(png, file);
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

bool isGrey16Png(const std::filesystem::path& file) {
  Png png;
  png.check(png_image_begin_read_from_file(&png, file.c_str()), file);
  return png.format == PNG_FORMAT_LINEAR_Y;
}

Image<std::uint16_t> readGrey16Png(const std::filesystem::path& file) {
  const std::string whole = readFile(file);
  if (whole.empty()) throw FileError(file, "it is empty");
  Png png;
  png.check(png_image_begin_read_from_memory(&png, whole.data(), whole.size()), file);
  if (png.format != PNG_FORMAT_LINEAR_Y) throw FileError(file, "it is not a 16-bit grey image");
  requireModestSize(png, file);
  Image<std::uint16_t> image(png.height, png.width);
  std::vector<png_bytep> rows;
  for (auto row : image.rowwise()) rows.push_back(reinterpret_cast<png_bytep>(row.data()));
  if (std::string_view bytes = whole; !decodeAsStored(bytes, rows)) throw FileError(file, "it is damaged or cut short");
  return image;
}

void writePng(const std::filesystem::path& file, const RgbImage& image) {
  write(file, image.pixels.data(), image.width, image.height, 3);
}

void writePng(const std::filesystem::path& file, const Image<std::uint8_t>& grey) {
  write(file, grey.data(), static_cast<int>(grey.cols()), static_cast<int>(grey.rows()), 1);
}

}  // namespace repose
