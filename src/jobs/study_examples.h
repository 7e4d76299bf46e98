#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "datasets/body_pressure.h"
#include "inference/example.h"
#include "study/study.h"

// Recordings whose bodies are known, for training. Each reader keeps what it reads from alive.
namespace repose {

/// A reader for each person who has accepted fits or inferences. It gives those poses under every cover, with the mat
/// as measured. Throws Error if the dataset or a body model is not at hand.
[[nodiscard]] std::vector<ExampleReader> acceptedExamples(const std::shared_ptr<Study>& study);

/// A reader for each of BodyPressureSD's people. Their bodies are SMPL's, so this throws Error unless `models` is
/// given.
[[nodiscard]] std::vector<ExampleReader> storedExamples(const std::shared_ptr<const BodyPressureData>& data,
                                                        const std::optional<std::filesystem::path>& models);

}  // namespace repose
