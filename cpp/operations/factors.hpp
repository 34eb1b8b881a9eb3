#pragma once

#include "operations/moments.hpp"

namespace rml {

// factor = solution * inverse_norms + factor * retained, by column.
struct NormalizeFactor {
  RML_HOST_DEVICE void operator()(Row factor, Row solution, Row inverse_norms, Row retained) const {
    for (int a = 0; a < factor.size; ++a)
      factor[a] = solution[a] * inverse_norms[a] + factor[a] * retained[a];
  }
};

// Continues the last change of the factor, and records its value in `previous`.
struct ExtrapolateFactor {
  double weight;
  double min_ratio;  // of the result to the value
  bool is_bounded;

  RML_HOST_DEVICE void operator()(Row factor, Row previous) const {
    const double step = weight, ratio = min_ratio;
    const bool has_bound = is_bounded;
    for (int a = 0; a < factor.size; ++a) {
      const double value = factor[a], extrapolated = value + step * (value - previous[a]);
      previous[a] = value;
      factor[a] = has_bound && extrapolated < ratio * value ? ratio * value : extrapolated;
    }
  }
};

// Scales the row so that its fitted total is the observed one.
struct MatchTotals {
  RML_HOST_DEVICE void operator()(Row factor, Row fitted_total, Row moments) const {
    const double ratio = *fitted_total > 0 ? moments[kTotal] / *fitted_total : 1;
    for (int a = 0; a < factor.size; ++a) factor[a] *= ratio;
  }
};

}  // namespace rml
