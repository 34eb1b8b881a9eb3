// Collective operations of a whole warp. Reductions have a fixed order, and give every lane the result.
#pragma once

#include "cuda/runtime/launch.cuh"

namespace rml::cuda {

constexpr unsigned kAllLanes = 0xFFFFFFFF;

template <class T>
__device__ T read_lane(T value, int lane) {
  return __shfl_sync(kAllLanes, value, lane);
}

// Over each aligned group of `Width` lanes.
template <int Width = kWarpSize, class T, class Combine>
__device__ T reduce_lanes(T value, Combine combine) {
#pragma unroll
  for (int distance = Width / 2; distance > 0; distance /= 2)
    value = combine(value, __shfl_xor_sync(kAllLanes, value, distance));
  return value;
}

template <int Width = kWarpSize, class T>
__device__ T sum_lanes(T value) {
  return reduce_lanes<Width>(value, [](T left, T right) { return left + right; });
}

__device__ inline int count_lower_lanes(unsigned mask) { return __popc(mask & ((1u << get_lane()) - 1)); }

// Writes the indices below `count` that satisfy the predicate, in ascending order. Returns their number.
template <class Predicate>
__device__ int list_indices(int count, int* indices, Predicate is_selected) {
  int selected_count = 0;
  for (int first = 0; first < count; first += kWarpSize) {
    const int index = first + get_lane();
    const bool is_listed = index < count && is_selected(index);
    const unsigned mask = __ballot_sync(kAllLanes, is_listed);
    if (is_listed) indices[selected_count + count_lower_lanes(mask)] = index;
    selected_count += __popc(mask);
  }
  __syncwarp();
  return selected_count;
}

}  // namespace rml::cuda
