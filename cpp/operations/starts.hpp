// The row operations of the random start and of fit/anchor_start.cpp. `index` is from Backend::fill_indices.
#pragma once

#include <cmath>

#include "core/kernel_config.hpp"
#include "operations/moments.hpp"
#include "random/splitmix.hpp"

namespace rml {

// SplitMix64's stream from `state`, in row-major order, on [offset, offset + 1].
struct DrawUniforms {
  uint64_t state;
  double offset = 0;

  RML_HOST_DEVICE void operator()(Row result, Row index) const {
    for (int a = 0; a < result.size; ++a) {
      const uint64_t mixed =
          splitmix_rounds(state + (uint64_t(*index) * result.size + a + 1) * kSplitMixStep);
      result[a] = double(mixed ^ (mixed >> 31)) * 0x1p-64 + offset;
    }
  }
};

// Multiplies the row by the square root of its total plus `offset`, or divides it. A total of 0 gives 0.
struct ScaleByRootTotal {
  double offset;
  bool divides;

  RML_HOST_DEVICE void operator()(Row values, Row moments) const {
    const double root = moments[kTotal] > 0 ? std::sqrt(moments[kTotal] + offset) : 0;
    const double scale = divides && root > 0 ? 1 / root : root;
    for (int a = 0; a < values.size; ++a) values[a] *= scale;
  }
};

// Divides the row by the square root of its norm.
struct NormalizeHalfway {
  RML_HOST_DEVICE void operator()(Row values) const {
    double square_sum = 0;
    for (int a = 0; a < values.size; ++a) square_sum += values[a] * values[a];
    const double scale = 1 / std::sqrt(std::sqrt(square_sum) + 1e-300);
    for (int a = 0; a < values.size; ++a) values[a] *= scale;
  }
};

// Removes the component along the unit vector `direction`, if that is present.
struct DeflateRow {
  RML_HOST_DEVICE void operator()(Row squared_norm, Row values, Row direction) const {
    double component = 0, square_sum = 0;
    for (int a = 0; a < direction.size; ++a) component += values[a] * direction[a];
    for (int a = 0; a < direction.size; ++a) values[a] -= component * direction[a];
    for (int a = 0; a < values.size; ++a) square_sum += values[a] * values[a];
    *squared_norm = square_sum;
  }
};

// The row's index if its value equals `target`, and otherwise infinity.
struct SelectIndexIfEqual {
  double target;

  RML_HOST_DEVICE void operator()(Row result, Row value, Row index) const {
    *result = *value == target ? *index : kInfinity;
  }
};

}  // namespace rml
