#pragma once

#include <cmath>
#include <span>

#include "clustering/kernel_arguments.hpp"

namespace rml::clustering {

// Two vectors are parallel if their squared sine is below this, which exceeds float rounding error.
constexpr double kMinSquaredSine = 1e-12;

// Sums over the elements of two vectors. The alignment prevents false sharing between threads.
struct alignas(64) Moments {
  Pair sum{}, abs_sum{}, squared_norms{};
  double cross = 0;

  void add(Pair x) {
    for (int a = 0; a < 2; ++a) {
      sum.values[a] += x.values[a];
      abs_sum.values[a] += std::abs(x.values[a]);
      squared_norms.values[a] += x.values[a] * x.values[a];
    }
    cross += x.values[0] * x.values[1];
  }

  void add(const Moments& other) {
    for (int a = 0; a < 2; ++a) {
      sum.values[a] += other.sum.values[a];
      abs_sum.values[a] += other.abs_sum.values[a];
      squared_norms.values[a] += other.squared_norms.values[a];
    }
    cross += other.cross;
  }

  // The normalizer of vector `a`: its sum, or its absolute sum if the sum has cancelled to rounding error.
  double compute_scale(int a) const {
    return std::abs(sum.values[a]) > 1e-9 * abs_sum.values[a] ? sum.values[a] : abs_sum.values[a];
  }
  // NaN if either vector is zero.
  double compute_cosine() const {
    return cross / std::sqrt(squared_norms.values[0]) / std::sqrt(squared_norms.values[1]);
  }
  double compute_squared_sine() const { return 1 - compute_cosine() * compute_cosine(); }
  bool is_full_rank() const { return compute_squared_sine() > kMinSquaredSine; }
};

inline Moments compute_moments(std::span<const Pair> pairs) {
  Moments moments;
  for (const Pair& pair : pairs) moments.add(pair);
  return moments;
}

}  // namespace rml::clustering
