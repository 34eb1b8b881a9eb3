// The fitted means of 16 rows at 32 minor indices, computed by one warp on tensor cores and never stored.
#pragma once

#include "cuda/passes/factor.hpp"
#include "cuda/runtime/mma.cuh"
#include "cuda/storage/cursor.cuh"

namespace rml::cuda {

constexpr int kTileRows = 16, kTileFragments = 4, kTileColumns = 8 * kTileFragments;

// The rows that a sweep visits. Their order does not affect any row's sums.
struct RowList {
  int64_t capacity;
  const int32_t* rows = nullptr;  // null for all rows
  const int32_t* count = nullptr;

  // -1 beyond the end.
  __device__ int32_t get_row(int64_t position) const {
    return position >= (rows ? *count : capacity) ? -1 : rows ? rows[position] : int32_t(position);
  }
};

// A factor in the order in which lanes hold it as an operand of multiply_add, so that loads are contiguous.
// Fragments are ordered by the factor's rows, then by its columns.
enum class FragmentOrder {
  left,        // 16 rows x 8 columns
  transposed,  // 8 rows x 8 columns, transposed, as the right operand
  right,       // the same, not transposed, with the rows ordered as the columns of a product are
};

template <class T>
__global__ void pack_fragments(const FactorView<T> factor, const RowList rows, FragmentOrder order,
                               int64_t size, T* fragments) {
  const int64_t index = get_thread_index();
  if (index >= size) return;
  const int lane_size = order == FragmentOrder::left ? 4 : 2, step_count = factor.padded_rank / 8;
  const int n = index % lane_size, lane = index / lane_size % kWarpSize, g = lane / 4, t = lane % 4;
  const int64_t fragment = index / (lane_size * kWarpSize);
  const int row = order == FragmentOrder::left         ? g + n % 2 * 8
                  : order == FragmentOrder::transposed ? g
                                                       : 2 * t + n;
  const int column = order == FragmentOrder::left         ? t + n / 2 * 4
                     : order == FragmentOrder::transposed ? t + n * 4
                                                          : g;
  const int32_t source_row = rows.get_row(fragment / step_count * 4 * lane_size + row);
  fragments[index] = source_row < 0 ? 0 : factor.get_row(source_row)[fragment % step_count * 8 + column];
}

template <class T>
Buffer<T> create_fragments(Context& context, const FactorView<T>& factor, const RowList& rows,
                           FragmentOrder order) {
  const int64_t size = round_up(rows.capacity, kRowMultiple) * factor.padded_rank;
  Buffer<T> fragments = context.allocate<T>(size);
  launch(context, pack_fragments<T>, make_thread_grid(size), factor, rows, order, size, fragments.get());
  return fragments;
}

template <int Size, class T>
__device__ void load_fragment(const T* fragments, int index, MmaOperand<T> (&operand)[Size]) {
  const auto packet = Packet<T, Size>::load(fragments + (index * kWarpSize + get_lane()) * Size);
  for (int n = 0; n < Size; ++n) operand[n] = packet[n];
}

// Adds to `means`. `left` and `transposed` point to the fragments of the tile's first row and first minor
// index.
template <class T>
__device__ void compute_tile_means(const T* left, const T* transposed, int step_count,
                                   T (&means)[kTileFragments][4]) {
#pragma unroll 2
  for (int step = 0; step < step_count; ++step) {
    MmaOperand<T> coefficients[4], factor[kTileFragments][2];
    load_fragment(left, step, coefficients);
    for (int j = 0; j < kTileFragments; ++j) load_fragment(transposed, j * step_count + step, factor[j]);
    for (int j = 0; j < kTileFragments; ++j) multiply_add(means[j], coefficients, factor[j]);
  }
}

// For a warp's 16 rows and a chunk of minor indices, one bit for each entry that is not an unstored zero.
class SkipMask {
 public:
  static constexpr int kChunkColumns = kWarpSize * kTileColumns;
  using Words = unsigned[kTileRows][kWarpSize + 1];

  // Lane l passes row l, or -1.
  template <class T>
  __device__ SkipMask(Words& words, const MatrixView<T>& matrix, int32_t row, int64_t first_minor)
      : words_(words), index_(matrix.index) {
    if (row >= 0) entry_ = find_entry(matrix, row, first_minor), end_ = matrix.start[row + 1];
  }

  // Successive calls take successive chunks.
  __device__ void fill(int32_t first_minor, int32_t end_minor) {
    const int lane = get_lane(), valid_count = end_minor - first_minor - lane * kTileColumns;
    __syncwarp();
    for (int row = 0; row < kTileRows; ++row)
      words_[row][lane] = valid_count >= kTileColumns ? 0 : ~0u << (valid_count > 0 ? valid_count : 0);
    __syncwarp();
    for (int row = 0; row < kTileRows; ++row) {
      int64_t entry = read_lane(entry_, row);
      const int64_t end = read_lane(end_, row);
      for (int count = kWarpSize; count == kWarpSize; entry += count) {
        const int32_t minor = entry + lane < end ? index_[entry + lane] : end_minor;
        if (minor < end_minor)
          atomicOr(&words_[row][(minor - first_minor) / kTileColumns],
                   1u << (minor - first_minor) % kTileColumns);
        count = __popc(__ballot_sync(kAllLanes, minor < end_minor));
      }
      if (lane == row) entry_ = entry;
    }
    __syncwarp();
  }

  // Bit 8 j + n % 2 is for element n of the lane's fragment j, where `half` is n / 2.
  __device__ unsigned get_bits(int tile, int half) const {
    return words_[get_lane() / 4 + 8 * half][tile] >> 2 * (get_lane() % 4);
  }

 private:
  Words& words_;
  const int32_t* index_;
  int64_t entry_ = 0, end_ = 0;  // of the row that this lane tracks
};

}  // namespace rml::cuda
