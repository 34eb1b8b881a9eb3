// A fast path for families with `has_logarithmic_zero`.
#pragma once

#include "cpu/simd/math.hpp"
#include "losses/family.hpp"

namespace rml::RML_ISA {

constexpr double kMaxPooledDispersion = 1000;  // above it, the product of four terms could overflow

// The sum of log(1 + alpha mu) / alpha over many means, with its derivatives in alpha, at a quarter of the
// per-entry cost: four packets share a logarithm, and the series' remainder is computed once, from the sums.
template <bool WithDerivatives, class T>
RML_INLINE Jet<double> sum_logarithmic_zeros(const T* means, int64_t packets, T alpha) {
  using V = Vec<T>;
  V logs(0), sum1(0), sum2(0), sum3(0);
  const auto load_excess = [&](int64_t p) RML_LAMBDA {
    const V u = load(means, p) * alpha;
    if constexpr (WithDerivatives) {
      const V q = u / (u + T(1)), square = q * q;
      sum1 += q, sum2 += square, sum3 = fma(square, q, sum3);
    }
    return u;
  };
  const auto compound = [](V a, V b) { return fma(a, b, a + b); };
  int64_t p = 0;
  for (; p + 4 <= packets; p += 4) {
    const V a = load_excess(p), b = load_excess(p + 1), c = load_excess(p + 2), d = load_excess(p + 3);
    logs += log1p_of(compound(compound(a, b), compound(c, d)));
  }
  for (; p < packets; ++p) logs += log1p_of(load_excess(p));
  const double log = reduce_add(logs), size = 1.0 / alpha;
  if constexpr (!WithDerivatives) return {log * size, 0, 0};
  const double half_squares = reduce_add(sum2) / 2.0, cubes = reduce_add(sum3);
  const bool cancels = cubes < half_squares * (sizeof(T) == 4 ? 0.02 : 1e-4);
  const double remainder = cancels ? cubes / 3 : log - reduce_add(sum1) - half_squares;
  return {log * size, -(half_squares + remainder) * size * size, 2 * remainder * size * size * size};
}

}  // namespace rml::RML_ISA
