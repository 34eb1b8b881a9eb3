// See fit/constraints.hpp.
#pragma once

#include "operations/row.hpp"

namespace rml {

// Keeps at least `min_ratio` of each coefficient of `original`, then restores the row's fitted total.
struct RestoreTotal {
  double min_ratio;

  RML_HOST_DEVICE void operator()(Row values, Row original, Row fixed_sums) const {
    double before = 0, after = 0;
    for (int a = 0; a < values.size; ++a) {
      if (values[a] < min_ratio * original[a]) values[a] = min_ratio * original[a];
      before += original[a] * fixed_sums[a], after += values[a] * fixed_sums[a];
    }
    for (int a = 0; a < values.size; ++a) values[a] *= before / (after > 0x1p-1022 ? after : 0x1p-1022);
  }
};

// min(values + shifts, bounds), by column.
struct ShiftAndClip {
  RML_HOST_DEVICE void operator()(Row result, Row values, Row shifts, Row bounds) const {
    for (int a = 0; a < result.size; ++a)
      result[a] = values[a] + shifts[a] < bounds[a] ? values[a] + shifts[a] : bounds[a];
  }
};

// The linear term of a graph penalty's diagonal majorizer at `point`, plus `base` if that is present.
struct MajorizeGraphPenalty {
  RML_HOST_DEVICE void operator()(Row result, Row base, Row ridge, Row point, Row graph_product) const {
    for (int a = 0; a < result.size; ++a)
      result[a] = (base ? base[a] : 0) + *ridge * point[a] - graph_product[a];
  }
};

// A coefficient whose target is 0 only decays, so it is set to 0 below its column's threshold.
struct ZeroNegligible {
  RML_HOST_DEVICE void operator()(Row values, Row target, Row thresholds) const {
    for (int a = 0; a < values.size; ++a) {
      if (target[a] == 0 && values[a] < thresholds[a]) values[a] = 0;
    }
  }
};

}  // namespace rml
