#pragma once

#include "networks/model.h"

namespace repose::networks {

/// Moves a model's parameters down their gradients, by the recipe's method.
class Optimiser {
 public:
  Optimiser(const Model& model, Recipe recipe, int steps);

  /// Counted from 0. Clears the gradients.
  void step(int index);
  /// All that a checkpoint must keep of it: the tensors themselves.
  [[nodiscard]] const Tensors& memory() const { return memory_; }

 private:
  [[nodiscard]] double rateAt(int index) const;
  [[nodiscard]] Tensor adamDirection(const std::string& name, const Tensor& gradient, int index);
  [[nodiscard]] Tensor muonDirection(const std::string& name, const Tensor& gradient);

  Recipe recipe_;
  int steps_;
  Tensors parameters_;
  Tensors memory_;
};

}  // namespace repose::networks
