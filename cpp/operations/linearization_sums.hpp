// Sums that follow from those of Op::linearize, without another pass; see fit/split_update.cpp.
#pragma once

#include "core/kernel_config.hpp"
#include "losses/line_search.hpp"
#include "losses/linearization.hpp"
#include "operations/row.hpp"

namespace rml {

// The right side of the normal equations, from the unpenalized linearization at x.
struct ComputeRightSide {
  RML_HOST_DEVICE void operator()(Row right_side, Row sums, Row x) const {
    const Linearization model{sums.data, x.size};
    for (int a = 0; a < x.size; ++a)
      right_side[a] = model.multiply_hessian_row(a, x.data) - model.gradient()[a];
  }
};

// The linearization's Hessian includes the penalties. The objective excludes L1 and L2.
struct SumLeastSquares {
  double l2;

  RML_HOST_DEVICE void operator()(Row result, Row sums, Row right_side, Row linear_term, Row x) const {
    const Linearization model{sums.data, x.size};
    double objective = 0, cross_product = 0;
    for (int a = 0; a < x.size; ++a) {
      const double linear = right_side[a] + (linear_term ? linear_term[a] : 0);
      objective += x[a] * ((model.multiply_hessian_row(a, x.data) - l2 * x[a]) / 2 - linear);
      cross_product += x[a] * right_side[a];
    }
    result[0] = objective, result[1] = cross_product;
  }
};

// Turns the quadratic model's excess into a bound on that of a loss with get_logarithmic_curvature_bound().
// The fixed factor is non-negative, so no mean shrinks by more than the coefficients do.
struct BoundLogarithmicExcess {
  RML_HOST_DEVICE void operator()(Row excess, Row is_searching, Row x, Row trial) const {
    double min_ratio = 1;
    for (int a = 0; *is_searching != 0 && a < x.size; ++a) {
      if (trial[a] < min_ratio * x[a]) min_ratio = trial[a] / x[a];
    }
    excess[kExcessBound] = min_ratio > kMinMeanRatio ? excess[kExcessBound] / min_ratio : kInfinity;
    excess[kExactExcess] = kInfinity;
  }
};

}  // namespace rml
