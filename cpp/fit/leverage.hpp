#pragma once

#include "fit/objective.hpp"

namespace rml {

// The degrees of freedom that the fitted means use in each row or column of `axis`: the sum of its entries'
// leverages. An entry's leverage is a + b - ab, from the regressions of its row and of its column. No pass
// over the data is needed: missing entries are ignored, and along a long axis one regression at the typical
// means stands for all.
Array compute_leverage_sums(const Objective& objective, const Model& model, Axis axis);

inline bool has_large_leverages(const Model& model, Axis axis) {
  return model.factor[axis].rows() <= 32 * model.rank();
}

}  // namespace rml
