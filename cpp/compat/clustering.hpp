// R assigns clusters by the sign of v alone, and reports a distance that decreases with their separation.
#pragma once

#include "clustering/split.hpp"

namespace rml::compat {

inline double compute_relative_cosine(const clustering::PartitionState& state) {
  double total = 0;
  for (int64_t position = 0; position < std::ssize(state.v); ++position) {
    const auto compute_similarity = [&](int side) {
      const double count = state.count.values[side];
      return std::sqrt(state.dots[position].values[side] / count) /
             (std::sqrt(state.sum_squared_norms.values[side]) / count);
    };
    total += compute_similarity(1 - state.get_side(position)) / compute_similarity(state.get_side(position));
  }
  return total / (2 * state.rows);
}

constexpr clustering::ClusteringStrategy kClusteringStrategy{false, compute_relative_cosine};

}  // namespace rml::compat
