#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "body/body_model.h"

namespace repose {

/// Repose's own open bodies. Neutral lies halfway between the two adults, for people whose sex is not known.
enum class BuiltInBody { Female, Male, Neutral, Infant };
/// Decoded on first use, then shared.
[[nodiscard]] std::shared_ptr<const BodyModel> builtInBody(BuiltInBody body);
[[nodiscard]] std::shared_ptr<const BodyModel> builtInBody(Sex adult);

/// The bodies that a job may use. Each is loaded when first asked for. Copies share what is loaded, and every method
/// is safe to call from several threads.
class BodyLibrary {
 public:
  /// The built-in bodies.
  BodyLibrary();
  /// The SMPL and SMIL files at or below `models`, or the built-in bodies if it is empty. Throws Error if there is no
  /// pkl or npz file there.
  explicit BodyLibrary(const std::filesystem::path& models);

  /// Absolute; empty for the built-in bodies.
  [[nodiscard]] const std::filesystem::path& folder() const;
  /// The files that may be models.
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const;

  /// Ask for Sex::Neutral where the sex is not known. No other body ever stands in: if the folder lacks this one, an
  /// Error says so and names each file that was refused.
  [[nodiscard]] std::shared_ptr<const BodyModel> adult(Sex sex) const;
  [[nodiscard]] std::shared_ptr<const BodyModel> infant() const;
  /// Looks among the built-in bodies too. Null if there is no such model.
  [[nodiscard]] std::shared_ptr<const BodyModel> withFingerprint(std::string_view fingerprint) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace repose
