#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "inference/example.h"
#include "inference/predictor.h"

// BodyPressure's networks: BPWnet and BPBnet.
namespace repose {

/// Finds the stages by their tensors: in the authors' download as it is, or in a tree of trainings' folders. A file
/// brings the other stages that lie beside it. Throws Error for a stage that is missing, doubled or damaged.
[[nodiscard]] std::shared_ptr<const Predictor> openPublished(const std::filesystem::path& fileOrFolder);

/// For bpwnet-mod1, bpwnet-mod2, bpwnet-cal, betanet, bpbnet-mod1 or bpbnet-mod2; null for any other name. `after` is
/// the folder of the earlier stages. Throws Error if the network needs one that is not there.
[[nodiscard]] std::unique_ptr<Preparer> publishedPreparer(std::string_view network,
                                                          const std::optional<std::filesystem::path>& after);

}  // namespace repose
