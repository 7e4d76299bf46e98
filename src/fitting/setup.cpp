#include "fitting/setup.h"

#include "core/error.h"

namespace repose::fitting {
namespace {

constexpr int kPackedSize = 8 + 3 * kMarkCount;

}  // namespace

// Studies store this order: add to its end only.
Eigen::VectorXd Setup::packed() const {
  Eigen::VectorXd values(kPackedSize);
  values << markNoiseM, depthNoiseM, matNoiseM, sunkVolumeM3, matShiftM, usualDisagreementCm2, markOffsets.reshaped();
  return values;
}

Setup Setup::unpacked(const Eigen::VectorXd& values) {
  if (values.size() == 0) return {};
  if (values.size() != kPackedSize)
    throw Error("A person's calibration has {} values, not {}", values.size(), kPackedSize);
  return {.markOffsets = MarkOffsets::Map(values.data() + 8),
          .markNoiseM = values[0],
          .depthNoiseM = values[1],
          .matNoiseM = values[2],
          .matShiftM = values.segment<3>(4),
          .sunkVolumeM3 = values[3],
          .usualDisagreementCm2 = values[7]};
}

}  // namespace repose::fitting
