#include <algorithm>
#include <cmath>

#include "body/built_in_joints.h"
#include "body/contact.h"
#include "body/rasterizer.h"
#include "core/error.h"
#include "inference/bed_net/bed_net.h"
#include "inference/bed_net/bed_window.h"
#include "networks/bed_net/layout.h"

namespace repose {
namespace {

using namespace networks::bed_net;

constexpr int kCovers = 3;

/// The share of each cell that has some of the body over it.
Image<float> bodyShares(const Example& example, const BedWindow& window) {
  Eigen::Matrix3d fineFromCell;
  fineFromCell << 2, 0, 0.5, 0, 2, 0.5, 0, 0, 1;
  const Image<float> isBody =
      (rasterize(example.model->posed(example.betas, example.pose).vertices, example.model->faces,
                 Projection::orthographic(fineFromCell * window.grid().matrix()), 2 * kRows, 2 * kColumns)
           .face >= 0)
          .cast<float>();
  return Image<float>::NullaryExpr(kRows, kColumns, [&](Eigen::Index row, Eigen::Index column) {
    return isBody.block<2, 2>(2 * row, 2 * column).mean();
  });
}

/// A mat's own calibration drifts, and a person's weight does not.
Image<float> scaledToWeight(const Image<float>& loads, double massKg) {
  const double forceN = 1000 * kCellM * kCellM * loads.max(0).cast<double>().sum();
  if (!(forceN > 0)) return Image<float>::Constant(kRows, kColumns, kUnknown);
  return (loads == kUnknown).select(loads, loads * static_cast<float>(massKg * kGravityMPerS2 / forceN));
}

class BedNetPreparer final : public Preparer {
 public:
  [[nodiscard]] std::vector<networks::Blocks> rowsOf(const Example& example) override {
    const std::vector<Sample>& samples = example.samples;
    const auto withMat = std::ranges::find_if(samples, [](const Sample& sample) { return sample.mat.has_value(); });
    std::vector<const Sample*> withDepth;
    for (const Sample& sample : samples) {
      if (sample.depth) withDepth.push_back(&sample);
    }
    if (withMat == samples.end() && withDepth.empty()) throw Error("it has neither depth nor a mat");
    if (withDepth.empty()) withDepth.push_back(&*withMat);

    BedWindow window(*withDepth.front());
    const JointVectors joints = steppedJoints(poseSkeleton(example.model->restJoints(example.betas), example.pose),
                                              stepsToBuiltInJoints(*example.model));
    window.isTurned = joints(1, joint::Head) > joints(1, joint::Pelvis);
    std::vector<Image<float>> heights;
    heights.reserve(kCovers);
    for (std::size_t cover = 0; cover < kCovers; ++cover) {
      heights.push_back(window.heightsOf(withDepth[std::min(cover, withDepth.size() - 1)]->depth));
    }
    const Image<float> mat =
        scaledToWeight(window.loadsOf(withMat != samples.end() ? withMat->mat : std::nullopt), example.massKg);
    // A recording that has only one cover may be called uncovered just because nobody said what lies on the person.
    const bool isBare = withDepth.size() > 1 && withDepth.front()->id.cover == Cover::Uncovered;
    std::vector<float> places;
    for (const auto& position : joints.colwise()) places.append_range(window.placeOf(position).cast<float>().eval());
    return {{{"heights", blockOf({kCovers, kRows, kColumns}, heights)},
             {"is_bare", {{}, {isBare ? 1.0F : 0.0F}}},
             {"mat", blockOf({kRows, kColumns}, {mat})},
             {"pressure", blockOf({kRows, kColumns}, {example.pressure ? window.loadsOf(example.pressure) : mat})},
             {"body", blockOf({kRows, kColumns}, {bodyShares(example, window)})},
             {"joints", {{kJoints, 3}, places}},
             {"size", {{2}, {static_cast<float>(example.heightM), static_cast<float>(example.massKg)}}}}};
  }
};

}  // namespace

std::unique_ptr<Preparer> bedNetPreparer() { return std::make_unique<BedNetPreparer>(); }

}  // namespace repose
