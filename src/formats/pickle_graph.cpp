#include "formats/pickle_graph.h"

#include <bit>
#include <charconv>
#include <cstring>
#include <map>

#include "core/error.h"
#include "formats/utf8.h"

namespace repose {
namespace {

using Kind = PickleObject::Kind;

[[noreturn]] void damaged() { throw Error("it is not a pickle, or is damaged"); }
[[noreturn]] void cutShort() { throw Error("it is not a pickle, or is cut short"); }

template <typename T, typename... Base>
T parsed(std::string_view text, Base... base) {
  T value{};
  if (text.empty() || std::from_chars(text.begin(), text.end(), value, base...).ptr != text.end()) damaged();
  return value;
}

/// Python 2's quoted strings. Model files hold lines of over 100 MB, so this loop is most of their loading time.
std::string unquoted(std::string_view line) {
  if (line.size() < 2 || line.front() != line.back() || (line.front() != '\'' && line.front() != '"')) damaged();
  const auto nibble = [](char digit) { return (digit & 15) + 9 * (digit >> 6); };
  bool sound = true;
  std::string bytes;
  bytes.resize_and_overwrite(line.size(), [&](char* start, std::size_t) {
    char* out = start;
    for (const char* in = line.data() + 1, *end = &line.back(); in < end && sound;) {
      if (*in != '\\') {
        *out++ = *in++;
      } else if (in[1] == 'x' && end - in >= 4) {
        *out++ = static_cast<char>(16 * nibble(in[2]) + nibble(in[3]));
        in += 4;
      } else {
        const std::size_t which = std::string_view("nrt\\'\"").find(in[1]);
        sound = which != std::string_view::npos && end - in >= 2;
        if (sound) *out++ = "\n\r\t\\'\""[which];
        in += 2;
      }
    }
    return out - start;
  });
  if (!sound) damaged();
  return bytes;
}

/// Latin-1 with \uXXXX and \UXXXXXXXX, to UTF-8.
std::string fromRawUnicodeEscape(std::string_view line) {
  std::string text;
  for (std::size_t at = 0; at < line.size();) {
    const std::string_view rest = line.substr(at);
    const std::size_t digits = rest.starts_with("\\u") ? 4 : rest.starts_with("\\U") ? 8 : 0;
    appendUtf8(text, digits ? parsed<std::uint32_t>(rest.substr(2, digits), 16) : static_cast<unsigned char>(rest[0]));
    at += digits ? 2 + digits : 1;
  }
  return text;
}

/// Python's stack machine, with each instruction that would run code making a record instead.
class Machine {
 public:
  Machine(std::string_view stream, const PickleGraph::Skips& skips, std::deque<PickleObject>& objects)
      : rest_(stream), skips_(skips), objects_(objects) {}

  const PickleObject* run() {
    for (std::uint8_t code = 0; (code = takeCode()) != '.';) {
      if (!pushNumber(code) && !pushString(code) && !fillContainer(code) && !recordCall(code) && !keepBooks(code)) {
        damaged();
      }
      if (std::max({objects_.size(), stack_.size(), marks_.size(), memo_.size()}) > kMaxPickleObjects) {
        throw Error("it holds more than the limit of {} objects", kMaxPickleObjects);
      }
    }
    return pop();
  }
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view take(std::size_t count) {
    if (count > rest_.size()) cutShort();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  std::uint8_t takeCode() {
    fromInstruction_ = rest_;
    return take(1).front();
  }
  std::string_view line() {
    std::string_view text = take(rest_.find('\n'));
    take(1);
    return text;
  }
  std::uint64_t unsignedOf(std::size_t width) {
    std::uint64_t value = 0;
    std::memcpy(&value, take(width).data(), width);
    return value;
  }

  PickleObject& push(Kind kind) {
    stack_.push_back(&objects_.emplace_back());
    stack_.back()->kind = kind;
    return *stack_.back();
  }
  PickleObject* top() {
    if (stack_.size() <= (marks_.empty() ? 0 : marks_.back())) damaged();
    return stack_.back();
  }
  PickleObject* pop() {
    PickleObject* object = top();
    stack_.pop_back();
    return object;
  }
  std::vector<const PickleObject*> popLast(std::size_t count) {
    std::vector<const PickleObject*> items(count);
    while (count > 0) items[--count] = pop();
    return items;
  }
  std::vector<const PickleObject*> popToMark() {
    if (marks_.empty()) damaged();
    auto items = popLast(stack_.size() - marks_.back());
    marks_.pop_back();
    return items;
  }
  void pushItems(Kind kind, std::vector<const PickleObject*> items) { push(kind).items = std::move(items); }
  void addToTop(const std::vector<const PickleObject*>& items) { top()->items.append_range(items); }

  // An integer too wide for 64 bits is kept as None: no array needs one, and it must not stop the rest being read.
  void pushDecimal(std::string_view text) {
    if (text.ends_with('L')) text.remove_suffix(1);
    if (text.size() > 18) {
      push(Kind::None);
    } else {
      push(Kind::Integer).integer = parsed<std::int64_t>(text);
    }
  }
  void pushSigned(std::size_t width) {
    if (width > 8) {
      take(width);
      push(Kind::None);
    } else {
      const int spare = width == 0 ? 0 : 64 - 8 * static_cast<int>(width);
      push(Kind::Integer).integer = static_cast<std::int64_t>(unsignedOf(width) << spare) >> spare;
    }
  }
  void pushStored(Kind kind, std::string_view stored, std::string (*decode)(std::string_view)) {
    if (skips_ && skips_(stored)) {
      push(kind).skipped = fromInstruction_.substr(0, fromInstruction_.size() - rest_.size());
    } else {
      push(kind).bytes = decode(stored);
    }
  }
  void pushCounted(Kind kind, std::size_t width) {
    pushStored(kind, take(unsignedOf(width)), [](std::string_view stored) { return std::string(stored); });
  }
  void pushGlobal(std::string_view module, std::string_view name) {
    push(Kind::Global).bytes = std::format("{:.100} {:.100}", module, name);
  }
  void pushNamedGlobal() {
    const std::string_view module = line();
    pushGlobal(module, line());
  }
  /// From the callee and its arguments on the stack.
  void pushCall() {
    const auto parts = popLast(2);
    PickleObject& call = push(Kind::Call);
    call.callee = parts[0];
    call.arguments = parts[1];
  }
  void recall(std::uint64_t key) {
    const auto found = memo_.find(key);
    if (found == memo_.end()) damaged();
    stack_.push_back(found->second);
  }

  // The names in the comments are those of Python's pickletools.
  // clang-format off
  bool pushNumber(std::uint8_t code) {
    switch (code) {
      case 'N': push(Kind::None); break;                                          // NONE
      case 0x88: case 0x89: push(Kind::Integer).integer = code == 0x88; break;    // NEWTRUE, NEWFALSE
      case 'I': case 'L': pushDecimal(line()); break;                             // INT, LONG
      case 'J': pushSigned(4); break;                                             // BININT
      case 'K': push(Kind::Integer).integer = unsignedOf(1); break;               // BININT1
      case 'M': push(Kind::Integer).integer = unsignedOf(2); break;               // BININT2
      case 0x8a: pushSigned(unsignedOf(1)); break;                                // LONG1
      case 0x8b: pushSigned(unsignedOf(4)); break;                                // LONG4
      case 'F': push(Kind::Real).real = parsed<double>(line()); break;            // FLOAT
      case 'G': push(Kind::Real).real = std::bit_cast<double>(std::byteswap(unsignedOf(8))); break;  // BINFLOAT
      default: return false;
    }
    return true;
  }
  bool pushString(std::uint8_t code) {
    switch (code) {
      case 'S': pushStored(Kind::Bytes, line(), unquoted); break;                 // STRING
      case 'U': case 'C': pushCounted(Kind::Bytes, 1); break;                     // SHORT_BINSTRING, SHORT_BINBYTES
      case 'T': case 'B': pushCounted(Kind::Bytes, 4); break;                     // BINSTRING, BINBYTES
      case 0x8e: case 0x96: pushCounted(Kind::Bytes, 8); break;                   // BINBYTES8, BYTEARRAY8
      case 'V': pushStored(Kind::Text, line(), fromRawUnicodeEscape); break;      // UNICODE
      case 0x8c: pushCounted(Kind::Text, 1); break;                               // SHORT_BINUNICODE
      case 'X': pushCounted(Kind::Text, 4); break;                                // BINUNICODE
      case 0x8d: pushCounted(Kind::Text, 8); break;                               // BINUNICODE8
      default: return false;
    }
    return true;
  }
  bool fillContainer(std::uint8_t code) {
    switch (code) {
      case ')': case ']': case 0x8f: push(Kind::Sequence); break;                 // EMPTY_TUPLE, _LIST, _SET
      case '}': push(Kind::Dict); break;                                          // EMPTY_DICT
      case 't': case 'l': case 0x91: pushItems(Kind::Sequence, popToMark()); break;  // TUPLE, LIST, FROZENSET
      case 0x85: case 0x86: case 0x87: pushItems(Kind::Sequence, popLast(code - 0x84)); break;  // TUPLE1 to 3
      case 'd': pushItems(Kind::Dict, popToMark()); break;                        // DICT
      case 'a': addToTop(popLast(1)); break;                                      // APPEND
      case 's': addToTop(popLast(2)); break;                                      // SETITEM
      case 'e': case 'u': case 0x90: addToTop(popToMark()); break;                // APPENDS, SETITEMS, ADDITEMS
      default: return false;
    }
    return true;
  }
  bool recordCall(std::uint8_t code) {
    switch (code) {
      case 'c': pushNamedGlobal(); break;                                         // GLOBAL
      case 0x93: {                                                                // STACK_GLOBAL
        const auto names = popLast(2);
        pushGlobal(names[0]->bytes, names[1]->bytes);
        break;
      }
      case 'R': case 0x81: pushCall(); break;                                     // REDUCE, NEWOBJ
      case 0x92: pop(); pushCall(); break;                                        // NEWOBJ_EX
      case 'i': case 'o': {                                                       // INST, OBJ
        if (code == 'i') pushNamedGlobal();
        auto items = popToMark();
        if (items.empty()) damaged();
        push(Kind::Call).callee = code == 'i' ? items.back() : items.front();
        break;
      }
      case 'Q': pushItems(Kind::Persistent, popLast(1)); break;                   // BINPERSID
      case 'b': {                                                                 // BUILD
        const PickleObject* state = pop();
        top()->state = state;
        break;
      }
      default: return false;
    }
    return true;
  }
  bool keepBooks(std::uint8_t code) {
    switch (code) {
      case 0x80: if (unsignedOf(1) > 5) damaged(); break;                         // PROTO
      case 0x95: take(8); break;                                                  // FRAME
      case 0x98: break;                                                           // READONLY_BUFFER
      case '(': marks_.push_back(stack_.size()); break;                           // MARK
      case '0':                                                                   // POP
        if (!marks_.empty() && marks_.back() == stack_.size()) marks_.pop_back(); else pop();
        break;
      case '1': popToMark(); break;                                               // POP_MARK
      case '2': stack_.push_back(top()); break;                                   // DUP
      case 'p': memo_[parsed<std::uint64_t>(line())] = top(); break;              // PUT
      case 'q': memo_[unsignedOf(1)] = top(); break;                              // BINPUT
      case 'r': memo_[unsignedOf(4)] = top(); break;                              // LONG_BINPUT
      case 0x94: memo_[memo_.size()] = top(); break;                              // MEMOIZE
      case 'g': recall(parsed<std::uint64_t>(line())); break;                     // GET
      case 'h': recall(unsignedOf(1)); break;                                     // BINGET
      case 'j': recall(unsignedOf(4)); break;                                     // LONG_BINGET
      default: return false;
    }
    return true;
  }
  // clang-format on

  std::string_view rest_;
  std::string_view fromInstruction_;  ///< The rest as it was before the instruction at hand.
  const PickleGraph::Skips& skips_;
  std::deque<PickleObject>& objects_;
  std::vector<PickleObject*> stack_;
  std::vector<std::size_t> marks_;
  std::map<std::uint64_t, PickleObject*> memo_;
};

}  // namespace

PickleGraph::PickleGraph(std::string_view stream, const Skips& skips) {
  Machine machine(stream, skips, objects_);
  root_ = machine.run();
  rest_ = machine.rest();
}

}  // namespace repose
