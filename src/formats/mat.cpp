#include "formats/mat.h"

#include <matio.h>

#include <bit>
#include <cstring>
#include <memory>
#include <mutex>

#include "formats/files.h"

namespace repose {
namespace {

using MatFile = std::unique_ptr<mat_t, decltype(&Mat_Close)>;
using Variable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

/// matio tells of damage only through one log for the whole process, so it is used by one thread at a time.
class Matio {
 public:
  Matio() {
    complaint().clear();
    Mat_LogInitFunc("repose", [](int level, const char* message) {
      if (level == MATIO_LOG_LEVEL_ERROR || level == MATIO_LOG_LEVEL_CRITICAL) complaint() = message;
    });
  }
  static std::string& complaint() {
    static std::string text;
    return text;
  }

 private:
  static std::mutex& mutex() {
    static std::mutex shared;
    return shared;
  }
  std::scoped_lock<std::mutex> lock_{mutex()};
};

std::string_view numpyCode(const matvar_t& variable) {
  constexpr std::array<std::string_view, 10> kCodes = {"f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"};
  if (variable.class_type < MAT_C_DOUBLE || variable.class_type > MAT_C_UINT64 || variable.isComplex != 0) {
    throw Error("'{}' is not an array of real numbers", variable.name);
  }
  return kCodes[variable.class_type - MAT_C_DOUBLE];
}

/// matio reads a compressed variable that is cut short with no complaint, and leaves the rest of it unset.
void requireWholeElements(std::string_view level5) {
  constexpr std::size_t kHeaderBytes = 128;
  std::size_t at = kHeaderBytes;
  while (at + 8 <= level5.size()) {
    std::uint32_t length = 0;
    std::memcpy(&length, &level5[at + 4], sizeof length);
    at += std::size_t{8} + (level5[kHeaderBytes - 1] == 'M' ? length : std::byteswap(length));
  }
  if (at > level5.size()) throw Error("it is cut short");
}

}  // namespace

Array readMat(const std::filesystem::path& file, const std::string& variable) {
  return namingFile(file, [&]() -> Array {
    const Matio matio;
    const MatFile mat(Mat_Open(file.c_str(), MAT_ACC_RDONLY), Mat_Close);
    if (!mat) throw Error("it cannot be opened as a MATLAB file");
    if (Mat_GetVersion(mat.get()) == MAT_FT_MAT5) requireWholeElements(readFile(file));
    const Variable found(Mat_VarReadInfo(mat.get(), variable.c_str()), Mat_VarFree);
    if (!found) throw Error("it has no variable '{}', or is damaged", variable);
    const std::string_view code = numpyCode(*found);
    const Shape shape(found->dims, found->dims + found->rank);
    if (elementCount(shape) > kMaxFileBytes / 8) throw Error("an array of {} is too large", shapeText(shape));
    if (Mat_VarReadDataAll(mat.get(), found.get()) != 0 || !Matio::complaint().empty()) {
      throw Error("it is cut short or damaged");
    }
    return {code, shape, found->data ? std::string(static_cast<char*>(found->data), found->nbytes) : "", true};
  });
}

void writeMat(const std::filesystem::path& file, const std::string& variable, const Array& array) {
  Shape shape = array.shape();
  if (shape.size() < 2) shape = {1, array.size()};
  // Reading C order as Fortran order with the axes reversed gives MATLAB's order.
  const Array doubles = Array::of(shape, array.values<double>().data());
  std::string bytes = Array("f8", Shape(shape.rbegin(), shape.rend()), doubles.bytes(), true).bytes();

  writeFile(file, "");
  const Matio matio;
  const MatFile mat(Mat_CreateVer(file.c_str(), "MATLAB 5.0 MAT-file, written by Repose", MAT_FT_MAT5), Mat_Close);
  const Variable made(Mat_VarCreate(variable.c_str(), MAT_C_DOUBLE, MAT_T_DOUBLE, static_cast<int>(shape.size()),
                                    shape.data(), bytes.data(), MAT_F_DONT_COPY_DATA),
                      Mat_VarFree);
  if (!mat || !made || Mat_VarWrite(mat.get(), made.get(), MAT_COMPRESSION_ZLIB) != 0) {
    throw FileError(file, "cannot be written");
  }
}

}  // namespace repose
