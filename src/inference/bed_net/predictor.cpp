#include <algorithm>
#include <utility>

#include "inference/bed_net/bed_net.h"
#include "inference/bed_net/bed_window.h"
#include "inference/weights.h"
#include "networks/bed_net/layout.h"

namespace repose {
namespace {

using namespace networks::bed_net;
using Votes = Eigen::Map<const Eigen::Array<float, VoteSize, kVoteRows * kVoteColumns, Eigen::RowMajor>>;

/// Pools the votes around the likeliest cell, then around the likeliest that is left, and so on.
std::vector<JointGuess> guessesFrom(const Votes& votes, const BedWindow& window) {
  constexpr int kMostGuesses = 3;
  constexpr float kLeastChance = 0.03F;
  Eigen::Array<float, 1, kVoteRows * kVoteColumns> chances = votes.row(Chance);
  std::vector<JointGuess> guesses;
  while (guesses.size() < kMostGuesses) {
    int peak = 0;
    chances.maxCoeff(&peak);
    std::vector<std::pair<int, float>> near;
    float chance = 0;
    Eigen::Array3f place = Eigen::Array3f::Zero();
    for (int cell = 0; cell < chances.size(); ++cell) {
      if (std::abs(cell / kVoteColumns - peak / kVoteColumns) > 1 ||
          std::abs(cell % kVoteColumns - peak % kVoteColumns) > 1)
        continue;
      near.emplace_back(cell, chances[cell]);
      place += chances[cell] * votes.col(cell).segment<3>(X);
      chance += std::exchange(chances[cell], 0);
    }
    if (chance < kLeastChance && !guesses.empty()) break;
    place /= chance;
    Eigen::Array3f variance = Eigen::Array3f::Zero();
    for (const auto& [cell, share] : near) {
      const Eigen::Array3f own(votes(SpreadAlongBed, cell), votes(SpreadAlongBed, cell), votes(SpreadInHeight, cell));
      variance += share / chance * (own.square() + (votes.col(cell).segment<3>(X) - place).square() / 2);
    }
    guesses.push_back({window.inWorld(place.cast<double>()).cast<float>(), variance.sqrt(), chance});
  }
  std::ranges::stable_sort(guesses, std::greater(), &JointGuess::chance);
  return guesses;
}

/// The network has learned no pressure beyond the ends of a mat. A pillow carries load only so far from the body.
Image<float> nearBodyOnly(const Image<float>& pressureKpa, const Image<float>& bodyChance) {
  constexpr Eigen::Index kReach = 3;
  Image<float> padded = Image<float>::Zero(kRows + 2 * kReach, kColumns + 2 * kReach);
  padded.block(kReach, kReach, kRows, kColumns) = bodyChance;
  return Image<float>::NullaryExpr(kRows, kColumns, [&](Eigen::Index row, Eigen::Index column) {
    const bool isNear = padded.block<2 * kReach + 1, 2 * kReach + 1>(row, column).maxCoeff() > 0.2F;
    return isNear ? pressureKpa(row, column) : 0;
  });
}

/// The network's answer for one window.
struct Look {
  [[nodiscard]] float chanceOf(Sight sight) const { return outputs.at("sight").values[sight]; }
  [[nodiscard]] Image<float> image(const char* name) const {
    return Image<float>::Map(outputs.at(name).values.data(), kRows, kColumns);
  }
  [[nodiscard]] std::vector<JointGuess> guesses(int jointIndex) const {
    return guessesFrom(Votes(outputs.at("votes").values.data() + jointIndex * Votes::SizeAtCompileTime), window);
  }

  BedWindow window;
  networks::Blocks outputs;
};

class BedNetPredictor final : public Predictor {
 public:
  BedNetPredictor(const networks::Blocks& weights, std::string name)
      : network_(networkBackend().load(networks::kBedNet, weights)),
        name_(std::move(name)),
        fingerprint_(fingerprintOf(weights)) {}

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] std::uint64_t fingerprint() const override { return fingerprint_; }
  [[nodiscard]] bool takes(Inputs /*inputs*/) const override { return true; }

  [[nodiscard]] std::expected<Prediction, InferenceFailure> predict(const Sample& sample,
                                                                    const BodyModel& /*model*/) const override {
    if (!sample.depth && !sample.mat) return std::unexpected(InferenceFailure::NoDepth);
    const auto look = lookForPerson(sample);
    if (!look) return std::unexpected(look.error());
    Guide guide;
    for (int j = 0; j < kJointCount; ++j) guide.joints[j] = look->guesses(j);
    guide.size = {look->outputs.at("size").values[0], look->outputs.at("size").values[1]};
    guide.grid = look->window.grid();
    if (sample.depth) {
      guide.bodyChance = look->image("body");
      guide.coverGapM = look->image("gap");
      guide.gapSpreadM = look->image("gap_spread");
    }
    MatFrame pressure{nearBodyOnly(look->image("pressure"), look->image("body")), 1, std::nullopt, guide.grid,
                      PressureSource::Inferred};
    return Prediction{std::nullopt, std::move(guide), std::move(pressure)};
  }

 private:
  [[nodiscard]] std::expected<Look, InferenceFailure> lookAt(const Sample& sample, const BedWindow& window) const {
    constexpr int kLeastSeenCells = kRows * kColumns / 8;
    const Image<float> heights = window.heightsOf(sample.depth);
    const Image<float> loads = window.loadsOf(sample.mat);
    if (sample.depth && (heights > kFloorM).count() < kLeastSeenCells) {
      return std::unexpected(InferenceFailure::UnlikeABed);
    }
    if (!sample.depth && !(loads > 0).any()) return std::unexpected(InferenceFailure::EmptyBed);
    return Look{window, network_->run({{"heights", blockOf({1, kRows, kColumns}, {heights})},
                                       {"mat", blockOf({1, kRows, kColumns}, {loads})}})};
  }

  /// Looks again if the person lies the other way round, or far from the middle.
  [[nodiscard]] std::expected<Look, InferenceFailure> lookForPerson(const Sample& sample) const {
    constexpr double kNearEnoughM = 0.22;
    auto look = lookAt(sample, BedWindow(sample));
    if (look && look->chanceOf(Person) < 0.5F) {
      BedWindow turned = look->window;
      turned.isTurned = true;
      if (auto other = lookAt(sample, turned); other && other->chanceOf(Person) > 0.5F) look = std::move(other);
    }
    if (!look) return look;
    if (look->chanceOf(Person) + look->chanceOf(PersonUpsideDown) < 0.5F) {
      return std::unexpected(look->chanceOf(EmptyBed) > look->chanceOf(UnlikeABed) ? InferenceFailure::EmptyBed
                                                                                   : InferenceFailure::UnlikeABed);
    }
    BedWindow centred = look->window;
    centred.centre.head<2>() = look->guesses(joint::Pelvis).front().position.head<2>().cast<double>();
    if (((centred.centre - look->window.centre).array().abs() > Eigen::Array3d(1, 1.5, 1) * kNearEnoughM).any()) {
      if (auto other = lookAt(sample, centred); other && other->chanceOf(Person) > 0.5F) look = std::move(other);
    }
    return look;
  }

  std::unique_ptr<networks::Network> network_;
  std::string name_;
  std::uint64_t fingerprint_;
};

}  // namespace

std::shared_ptr<const Predictor> bedNetPredictor(const networks::Blocks& weights, std::string name) {
  return std::make_shared<BedNetPredictor>(weights, std::move(name));
}

}  // namespace repose
