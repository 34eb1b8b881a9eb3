// Look-up in the table of the expected Huber-weighted score, less that of a zero, in standard deviations. Its
// rows are the nodes of kBiasDispersions, and its columns those of kBiasMeans.
#pragma once

#include "core/kernel_config.hpp"
#include "losses/scalar_math.hpp"

namespace rml {

constexpr double kMinTabulatedMean = 1.0 / (1 << -kBiasMeans.min_exponent);

// The node at or below a value, and the value's fraction of the interval to the next. Values are clamped.
template <class V>
struct BiasPosition {
  using Index = typename Math<V>::Index;
  Index node;
  V fraction;

  RML_HD_INLINE BiasPosition(V value, BiasAxis axis) {
    using B = FloatBits<ScalarOf<V>>;
    using Integer = typename B::Integer;
    const int shift = B::fraction - axis.fraction_bits;
    const Index bits =
        Math<V>::to_bits(value) - Integer{B::bias + axis.min_exponent} * (Integer{1} << B::fraction);
    const Index position = min(max(bits, Index(0)), Index((Integer{axis.node_count - 1} << shift) - 1));
    node = position >> shift;
    const Index mantissa = (position - (node << shift)) << axis.fraction_bits;
    fraction = Math<V>::from_bits(mantissa | static_cast<Integer>(B::one)) - ScalarOf<V>(1);
  }
};

// Linear in the mean, at the nearest dispersion.
template <class V>
RML_HD_INLINE V interpolate_score_bias(const ScalarOf<V>* table, V mean, V dispersion) {
  constexpr BiasAxis means = kBiasMeans, dispersions = kBiasDispersions;  // device code needs local copies
  const BiasPosition<V> column(mean, means), row(dispersion * ScalarOf<V>(1.09), dispersions);
  const auto index = row.node * means.node_count + column.node;
  const V below = Math<V>::gather(table, index), above = Math<V>::gather(table + 1, index);
  return fma(above - below, column.fraction, below);
}

}  // namespace rml
