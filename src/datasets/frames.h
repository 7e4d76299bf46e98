#pragma once

#include <filesystem>
#include <functional>

#include "datasets/sample.h"
#include "formats/array.h"

// Between a sample's frames and the arrays that datasets keep them in.
namespace repose {

/// Runs `read`. An Error becomes a line of `problems` that names `file`.
void notingProblems(const std::filesystem::path& file, std::vector<std::string>& problems,
                    const std::function<void()>& read);

/// Throws Error unless it is an image of finite values.
[[nodiscard]] Image<float> finiteImageOf(const Array& array);
/// Throws Error unless it is an image with more than 8 bits.
[[nodiscard]] Image<float> depthValuesOf(const Array& array);
/// Throws Error unless it is an image in millimetres. NaN pixels count as no reading, and `problems` is told of them.
[[nodiscard]] Image<float> depthInMetres(const Array& millimetres, const std::filesystem::path& file,
                                         std::vector<std::string>& problems);

[[nodiscard]] Image<std::uint16_t> wholeMillimetres(const Image<float>& metres);
/// A mat that states none is taken to have 8 bits.
[[nodiscard]] float saturationOf(const MatFrame& mat);
/// In 8 bits if they are enough, and else in 16.
[[nodiscard]] Array readingsOf(const MatFrame& mat);

}  // namespace repose
