// Device-side access to a matrix's entries.
#pragma once

#include "cuda/runtime/warp.cuh"
#include "cuda/storage/matrix.hpp"

namespace rml::cuda {

template <class T>
__device__ int32_t get_minor_index(const MatrixView<T>& matrix, int64_t row, int64_t entry) {
  return matrix.index ? matrix.index[entry] : int32_t(entry - row * matrix.minor_count);
}

// The first entry of a sparse row whose minor index is at least `minor`.
template <class T>
__device__ int64_t find_entry(const MatrixView<T>& matrix, int64_t row, int64_t minor) {
  int64_t first = matrix.start[row];
  for (int64_t end = minor > 0 ? matrix.start[row + 1] : first; first < end;) {
    const int64_t middle = (first + end) / 2;
    matrix.index[middle] < minor ? first = middle + 1 : end = middle;
  }
  return first;
}

// Lets a warp traverse a sparse row by minor index, with one index for each lane.
class DenseCursor {
 public:
  DenseCursor() = default;
  template <class T>
  __device__ DenseCursor(const MatrixView<T>& matrix, int64_t row, int64_t first_minor)
      : index_(matrix.index),
        entry_(find_entry(matrix, row, first_minor)),
        end_(matrix.start[row + 1]),
        minor_(first_minor) {}

  // Returns the entry at this lane's minor index, or -1 if none is stored. Moves on by one warp.
  __device__ int64_t advance() {
    const int lane = get_lane();
    const int64_t offset = entry_ + lane < end_ ? index_[entry_ + lane] - minor_ : kWarpSize;
    const unsigned is_stored =
        __reduce_or_sync(kAllLanes, offset >= 0 && offset < kWarpSize ? 1u << offset : 0);
    const int64_t entry = is_stored >> lane & 1 ? entry_ + count_lower_lanes(is_stored) : -1;
    entry_ += __popc(is_stored);
    minor_ += kWarpSize;
    return entry;
  }

 private:
  const int32_t* index_;
  int64_t entry_, end_, minor_;
};

}  // namespace rml::cuda
