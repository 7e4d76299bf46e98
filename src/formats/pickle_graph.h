#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace repose {

inline constexpr std::size_t kMaxPickleObjects = 4'000'000;

/// An inert record of what a pickle describes. Nothing is ever imported or called.
struct PickleObject {
  enum class Kind { None, Integer, Real, Bytes, Text, Sequence, Dict, Global, Call, Persistent };

  Kind kind = Kind::None;
  std::int64_t integer = 0;  ///< Booleans too.
  double real = 0;
  std::string bytes;                       ///< UTF-8 for a Text; "module name" for a Global.
  std::string_view skipped;                ///< For a string that was left unread, its instruction in the stream.
  std::vector<const PickleObject*> items;  ///< Of a Dict, keys and values in turn. Of a Persistent, its id.
  /// What a Call would call, with what, and the state that the result would then be given.
  const PickleObject* callee = nullptr;
  const PickleObject* arguments = nullptr;
  const PickleObject* state = nullptr;
};

/// All the objects of one pickle. They may share each other and form cycles.
class PickleGraph {
 public:
  /// Gets each string as the stream has it, and says whether to leave it unread.
  using Skips = std::function<bool(std::string_view)>;

  /// Throws Error for a damaged stream, or one of more than kMaxPickleObjects objects.
  explicit PickleGraph(std::string_view stream, const Skips& skips = {});
  PickleGraph(const PickleGraph&) = delete;
  PickleGraph& operator=(const PickleGraph&) = delete;

  [[nodiscard]] const PickleObject& root() const { return *root_; }
  [[nodiscard]] const std::deque<PickleObject>& objects() const { return objects_; }
  /// What follows the pickle in its stream.
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::deque<PickleObject> objects_;
  const PickleObject* root_ = nullptr;
  std::string_view rest_;
};

}  // namespace repose
