#include "fitting/terms/free_space_term.h"

namespace repose::fitting {

void FreeSpaceTerm::evaluate(const BodyState& body, Residuals& out) {
  const CauchyLoss loss{loss_.strength * body.areaPerSkinAnchorM2(), loss_.scale};
  for (int i = body.firstSkinAnchor(); i < body.anchorCount(); ++i) {
    if (const auto way = view_.intrusion(body.position(i), toleranceM_)) {
      const float length = way->norm();
      PointResidual residual = loss.residual(i, *way / length, length - toleranceM_);
      residual.areaM2 = body.areaPerSkinAnchorM2();
      out.add(residual);
    }
  }
}

}  // namespace repose::fitting
