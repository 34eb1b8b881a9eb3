// Kernel launches, and the indices of a thread in its grid.
#pragma once

#include <algorithm>

#include "cuda/runtime/context.hpp"

namespace rml::cuda {

constexpr int kWarpSize = 32;
constexpr int kWarpsPerBlock = 4, kBlockSize = kWarpsPerBlock * kWarpSize;

struct Grid {
  dim3 blocks;
  int block_size = kBlockSize;
  size_t shared_bytes = 0;
};

inline Grid make_thread_grid(int64_t thread_count) { return {unsigned(divide_up(thread_count, kBlockSize))}; }

inline Grid make_warp_grid(int64_t warp_count, int64_t y_count = 1, int64_t z_count = 1) {
  return {dim3(divide_up(warp_count, kWarpsPerBlock), y_count, z_count)};
}

// An empty grid launches nothing.
template <class... Parameters, class... Arguments>
void launch(Context& context, void (*kernel)(Parameters...), const Grid& grid,
            const Arguments&... arguments) {
  if (grid.blocks.x == 0 || grid.blocks.y == 0 || grid.blocks.z == 0) return;
  kernel<<<grid.blocks, grid.block_size, grid.shared_bytes, context.stream()>>>(arguments...);
  check_status(cudaGetLastError(), "a CUDA kernel launch");
}

__device__ inline int64_t get_thread_index() { return int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline int64_t get_thread_count() { return int64_t{gridDim.x} * blockDim.x; }
__device__ inline int64_t get_warp_index() { return get_thread_index() / kWarpSize; }
__device__ inline int get_lane() { return threadIdx.x % kWarpSize; }

}  // namespace rml::cuda
