// A warp takes 16 rows over one partition (blockIdx.y) of the minor axis. The partitions' sums are added in
// order.
#include "cuda/passes/sweep.hpp"

#include "cuda/passes/terms.cuh"
#include "cuda/passes/tiles.cuh"

namespace rml::cuda {
namespace {

constexpr int kSweepWarps = 8;      // of a block, which read the same tiles through the L1 cache
constexpr int kPanelFragments = 4;  // of the gradient, for each blockIdx.z
constexpr int kSweepBlockSize = kSweepWarps * kWarpSize;
// On a multiprocessor; in double precision two would spill registers.
template <class T>
constexpr int kResidentBlocks = std::is_same_v<T, float> ? 2 : 1;

template <class T>
struct SweepArguments {
  ModelArguments<T> model;
  const T *left, *transposed, *right;  // see FragmentOrder
  RowList rows;
  int64_t partition_length;
  int width;
  double* partial;  // partitions x rows x width, which start as zeros
};

// The row of half of this lane's elements of a tile, or -1.
__device__ int32_t get_tile_row(const RowList& rows, int half) {
  return rows.get_row(get_warp_index() * kTileRows + get_lane() / 4 + 8 * half);
}

template <class T>
__device__ void add_to_partial(const SweepArguments<T>& args, int half, int column, double value) {
  const int32_t row = get_tile_row(args.rows, half);
  if (row >= 0) args.partial[(blockIdx.y * args.rows.capacity + row) * args.width + column] += value;
}

// A lane's two rows in a tile.
template <class T>
struct Tile {
  int32_t first_minor;
  T means[kTileFragments][4];
  int32_t rows[2];
  unsigned skip_bits[2];
};

// Calls visit_tile(tile) for each tile, and flush() after each chunk of tiles, so that sums in T stay short.
template <class T, class VisitTile, class Flush>
__device__ void sweep_tiles(const SweepArguments<T>& args, VisitTile visit_tile, Flush flush) {
  __shared__ SkipMask::Words mask_words[kSweepWarps];
  const ModelArguments<T>& model = args.model;
  const int64_t first_position = get_warp_index() * kTileRows;
  if (args.rows.get_row(first_position) < 0) return;
  const int32_t rows[2] = {max(get_tile_row(args.rows, 0), 0), max(get_tile_row(args.rows, 1), 0)};
  const int64_t begin = blockIdx.y * args.partition_length,
                end = min(begin + args.partition_length, model.matrix.minor_count);
  const int padded_rank = model.fixed.padded_rank;
  SkipMask mask(mask_words[threadIdx.x / kWarpSize], model.matrix,
                get_lane() < kTileRows ? args.rows.get_row(first_position + get_lane()) : -1, begin);
  for (int64_t chunk = begin; chunk < end; chunk += SkipMask::kChunkColumns) {
    const int64_t chunk_end = min(chunk + SkipMask::kChunkColumns, end);
    mask.fill(chunk, chunk_end);
    for (int index = 0; chunk + index * kTileColumns < chunk_end; ++index) {
      const int64_t minor = chunk + index * kTileColumns;
      Tile<T> tile{
          int32_t(minor), {}, {rows[0], rows[1]}, {mask.get_bits(index, 0), mask.get_bits(index, 1)}};
      compute_tile_means(args.left + first_position * padded_rank, args.transposed + minor * padded_rank,
                         padded_rank / 8, tile.means);
      visit_tile(tile);
    }
    flush();
  }
}

template <class F>
constexpr bool kIsSwept = F::traits.zero_term == ZeroTerm::concave || (kAdmitsZeros<F> && F::traits.is_count);

template <class T>
__device__ void swap_values(T& left, T& right) {
  const T value = left;
  left = right, right = value;
}

// The loops below exchange their operands instead of being unrolled, which keeps them in registers with a
// quarter of the code.

// Calls visit_row() twice, with each of the lane's rows as the tile's first.
template <class T, class VisitRow>
__device__ void for_each_tile_row(Tile<T>& tile, VisitRow visit_row) {
#pragma unroll 1
  for (int half = 0; half < 2; ++half) {
    visit_row();
    for (auto& fragment : tile.means)
      swap_values(fragment[0], fragment[2]), swap_values(fragment[1], fragment[3]);
    swap_values(tile.rows[0], tile.rows[1]), swap_values(tile.skip_bits[0], tile.skip_bits[1]);
  }
}

// Replaces each mean in the tile's first row by transform(entry, mean, is_skipped).
template <class T, class Transform>
__device__ void transform_row(const ModelArguments<T>& model, Tile<T>& tile, Transform transform) {
#pragma unroll 1
  for (int first = 0; first < kTileColumns; first += kTileColumns / 2) {
#pragma unroll
    for (int n = 0; n < 4; ++n) {
      const int offset = first + n / 2 * 8 + n % 2;
      T& mean = tile.means[n / 2][n % 2];
      mean = transform(get_entry(model, tile.rows[0], tile.first_minor + 2 * (get_lane() % 4) + offset), mean,
                       tile.skip_bits[0] >> offset & 1);
      swap_values(mean, tile.means[2 + n / 2][n % 2]);
    }
  }
}

template <class T>
__global__ void __launch_bounds__(kSweepBlockSize, kResidentBlocks<T>)
    sweep_terms(const __grid_constant__ SweepArguments<T> args) {
  const ModelArguments<T>& model = args.model;
  T sums[2][kMaxSums] = {};
  const auto visit_tile = [&](Tile<T>& tile) {
    for_each_tile_row(tile, [&] {
      visit_terms<T>(model.config, [&]<class F>(const EntryTerms<F, T>& terms) {
        if constexpr (kIsSwept<F>) {
          visit_entry_sums(
              terms, model.config, model.dropout.get(tile.rows[0], 0, 0) > 0, [&](const auto& op) {
                transform_row(model, tile, [&](const ScalarEntry<T>& entry, T mu, bool is_skipped) {
                  add_zero_sums(op, entry, is_skipped ? 0 : mu, sums[0]);
                  return mu;
                });
              });
        }
      });
      for (int n = 0; n < kMaxSums; ++n) swap_values(sums[0][n], sums[1][n]);
    });
  };
  sweep_tiles(args, visit_tile, [&] {
#pragma unroll
    for (int n = 0; n < 2 * kMaxSums; ++n) {
      const int half = n / kMaxSums, column = get_sum_column(args.model.config, n % kMaxSums);
      if (column < 0) continue;
      const double sum = sum_lanes<4>(double{std::exchange(sums[half][n % kMaxSums], 0)});
      if (get_lane() % 4 == 0) add_to_partial(args, half, column, sum);
    }
  });
}

// The zeros' gradients in the means, times one panel of the fixed factor.
template <class T>
__global__ void __launch_bounds__(kSweepBlockSize, kResidentBlocks<T>)
    sweep_gradients(const __grid_constant__ SweepArguments<T> args) {
  const int padded_rank = args.model.fixed.padded_rank, step_count = padded_rank / 8,
            first_step = blockIdx.z * kPanelFragments;
  T totals[kPanelFragments][4] = {};
  const auto visit_tile = [&](Tile<T>& tile) {
    visit_step_terms<T>(args.model.config, [&]<class F>(const EntryTerms<F, T>& terms) {
      if constexpr (kIsSwept<F>) {
        for_each_tile_row(tile, [&] {
          transform_row(args.model, tile, [&](const ScalarEntry<T>& entry, T mu, bool is_skipped) {
            const T gradient = terms.get_zero_step_gradient(entry, mu);
            return is_skipped ? 0 : gradient;
          });
        });
      }
    });
    MmaOperand<T> gradients[kTileFragments][4];
    for (int n = 0; n < 4 * kTileFragments; ++n)
      gradients[n / 4][n % 2 * 2 + n % 4 / 2] = tile.means[n / 4][n % 4];
#pragma unroll
    for (int step = 0; step < kPanelFragments; ++step) {
      if (first_step + step >= step_count) break;
      T product[4] = {};
#pragma unroll
      for (int j = 0; j < kTileFragments; ++j) {
        MmaOperand<T> factor[2];
        load_fragment(args.right + int64_t{tile.first_minor} * padded_rank,
                      j * step_count + first_step + step, factor);
        multiply_add(product, gradients[j], factor);
      }
      for (int n = 0; n < 4; ++n) totals[step][n] += product[n];
    }
  };
  sweep_tiles(args, visit_tile, [&] {
#pragma unroll
    for (int n = 0; n < 4 * kPanelFragments; ++n) {
      const int column = 8 * (first_step + n / 4) + 2 * (get_lane() % 4) + n % 2;
      if (column < args.width)
        add_to_partial(args, n % 4 / 2, column, std::exchange(totals[n / 4][n % 4], 0));
    }
  });
}

__global__ void list_active_rows(const double* active_mask, int64_t row_count, int32_t* rows,
                                 int32_t* count) {
  const int64_t row = get_thread_index();
  if (row < row_count && active_mask[row] != 0) rows[atomicAdd(count, 1)] = int32_t(row);
}

__global__ void add_partitions(const double* partial, int partition_count, int width,
                               const double* active_mask, int first_column, const ArrayView sums) {
  const int64_t index = get_thread_index(), row = index / width;
  if (row >= sums.rows || (active_mask && active_mask[row] == 0)) return;
  double sum = 0;
  for (int partition = 0; partition < partition_count; ++partition)
    sum += partial[partition * sums.rows * width + index];
  sums.data[row * sums.columns + first_column + index % width] += sum;
}

}  // namespace

template <class T>
void add_swept_zeros(Context& context, const ModelArguments<T>& model, ArrayView sums) {
  constexpr int64_t kTargetWarpCount = 1 << 14, kMinPartitionLength = 256;
  const bool is_gradient = model.config.op == Op::linearize;
  const int64_t minor_count = model.matrix.minor_count,
                block_count = divide_up(sums.rows, kTileRows * kSweepWarps);
  if (block_count == 0) return;
  const int64_t length =
      round_up(std::max(minor_count * block_count * kSweepWarps / kTargetWarpCount, kMinPartitionLength),
               kTileColumns);
  const int partition_count = divide_up(minor_count, length),
            width = is_gradient ? model.fixed.rank : sums.columns;
  RowList rows{sums.rows};
  const Buffer<int32_t> list = context.allocate<int32_t>(model.active_mask ? 1 + sums.rows : 0);
  if (list) {
    rows.count = list.get(), rows.rows = list.get() + 1;
    context.fill_zeros(list.get(), 1);
    launch(context, list_active_rows, make_thread_grid(sums.rows), model.active_mask, sums.rows,
           list.get() + 1, list.get());
  }
  const FactorView<T>& coefficients = is_gradient && model.trial.data ? model.trial : model.updated;
  const Buffer<T> left = create_fragments(context, coefficients, rows, FragmentOrder::left),
                  transposed =
                      create_fragments(context, model.fixed, {minor_count}, FragmentOrder::transposed),
                  right = create_fragments(context, model.fixed, {is_gradient ? minor_count : 0},
                                           FragmentOrder::right);
  const Buffer<double> partial = context.allocate<double>(partition_count * sums.rows * width);
  context.fill_zeros(partial.get(), partition_count * sums.rows * width);
  const SweepArguments<T> args{model,  left.get(), transposed.get(), right.get(), rows,
                               length, width,      partial.get()};
  const Grid grid{dim3(block_count, partition_count, is_gradient ? divide_up(width, 8 * kPanelFragments) : 1),
                  kSweepBlockSize};
  launch(context, is_gradient ? sweep_gradients<T> : sweep_terms<T>, grid, args);
  launch(context, add_partitions, make_thread_grid(sums.rows * width), partial.get(), partition_count, width,
         model.active_mask, is_gradient ? 1 : 0, sums);
}

template void add_swept_zeros(Context&, const ModelArguments<float>&, ArrayView);
template void add_swept_zeros(Context&, const ModelArguments<double>&, ArrayView);

}  // namespace rml::cuda
