#pragma once

#include "cuda/passes/factor.hpp"
#include "cuda/runtime/mma.cuh"
#include "cuda/runtime/warp.cuh"

namespace rml::cuda {

// means[n] = coefficients[n] . the fixed factor's row `minor`, where each lane has its own `minor`. Four
// adjacent lanes read each row together, so that a load touches few cache lines.
template <int Count, class T>
__device__ void compute_means(const FactorView<T>& fixed, int32_t minor,
                              const T* const (&coefficients)[Count], T (&means)[Count]) {
  using Values = Packet<T, 4>;
  const int member = get_lane() % 4;
  const T* rows[4];
  for (int s = 0; s < 4; ++s) rows[s] = fixed.get_row(__shfl_sync(kAllLanes, minor, s, 4));
  T sums[Count][4] = {};
#pragma unroll 2
  for (int column = 4 * member; column < fixed.rank; column += 16) {
    Values values[4];
    for (int s = 0; s < 4; ++s) values[s] = Values::load(rows[s] + column);
    for (int n = 0; n < Count; ++n) {
      const Values x = Values::load(coefficients[n] + column);
      for (int s = 0; s < 4; ++s) {
        for (int a = 0; a < 4; ++a) sums[n][s] += x[a] * values[s][a];
      }
    }
  }
  const auto exchange = [member](T low, T high, int bit) {
    return (member & bit ? high : low) + __shfl_xor_sync(kAllLanes, member & bit ? low : high, bit);
  };
  for (int n = 0; n < Count; ++n)
    means[n] = exchange(exchange(sums[n][0], sums[n][1], 1), exchange(sums[n][2], sums[n][3], 1), 2);
}

}  // namespace rml::cuda
