#pragma once

#include <filesystem>
#include <format>
#include <stdexcept>
#include <string>

namespace repose {

/// A failure that the user can act on. Its message is shown as it is.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(std::format_string<const Args&...> message, const Args&... args)
      : std::runtime_error(std::vformat(message.get(), std::make_format_args(args...))) {}
};

/// An error whose message starts with the file that caused it.
class FileError : public Error {
 public:
  template <typename... Args>
  FileError(const std::filesystem::path& file, std::format_string<const Args&...> cause, const Args&... args)
      : Error("{}: {}", file.string(), std::vformat(cause.get(), std::make_format_args(args...))) {}
};

}  // namespace repose
