#include "cuda/arrays/reductions.hpp"

#include <cstring>

#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/transfer.hpp"

namespace rml::cuda {
namespace {

constexpr int kReductionBlockSize = 256;
constexpr int kMaxPartitions = 256;
constexpr int kPanel = 32;  // columns for each block

__device__ double get_identity(Reduction kind) {
  return kind == Reduction::max ? -kInfinity : kind == Reduction::min ? kInfinity : 0;
}

__device__ double combine(Reduction kind, double left, double right) {
  return kind == Reduction::max   ? fmax(left, right)
         : kind == Reduction::min ? fmin(left, right)
                                  : left + right;
}

__device__ double get_term(const ColumnReduction& reduction, int64_t row, int column) {
  const int64_t offset = row * reduction.values.columns + column;
  double term = reduction.values.data[offset];
  if (reduction.reference) term -= reduction.reference.data[offset];
  if (reduction.kind == Reduction::abs_sum) term = fabs(term);
  if (reduction.kind == Reduction::square_sum) term *= term;
  if (reduction.kind == Reduction::nonzero_count) term = term != 0;
  return reduction.weights ? term * reduction.weights.data[row] : term;
}

// Block (x, y) reduces panel x of `width` columns over partition y of the rows, into row y of `result`.
__global__ void reduce_partitions(const ColumnReduction reduction, int width, double* result) {
  __shared__ double partial[kReductionBlockSize];
  const Reduction kind = reduction.kind;
  const int height = kReductionBlockSize / width, first_row = threadIdx.x / width;
  const int column = blockIdx.x * width + threadIdx.x % width;
  const bool is_used = column < reduction.values.columns;
  double value = get_identity(kind);
#pragma unroll 4
  for (int64_t row = blockIdx.y * height + first_row; is_used && row < reduction.values.rows;
       row += gridDim.y * height)
    value = combine(kind, value, get_term(reduction, row, column));
  for (int distance = kReductionBlockSize / 2; distance >= width; distance /= 2) {
    partial[threadIdx.x] = value;
    __syncthreads();
    if (threadIdx.x < distance) value = combine(kind, value, partial[threadIdx.x + distance]);
    __syncthreads();
  }
  if (first_row == 0 && is_used) result[int64_t{blockIdx.y} * reduction.values.columns + column] = value;
}

// Block (x, y, z) computes the panel (y, z) of the product over partition x of the rows.
__global__ void multiply_partitions(const ArrayView left, const ArrayView right, const ArrayView weights,
                                    double* result) {
  constexpr int kSide = kPanel / 2;  // a thread computes 2 x 2 elements
  __shared__ double left_tile[kPanel][kPanel], right_tile[kPanel][kPanel];
  const int a = threadIdx.x / kSide, b = threadIdx.x % kSide;
  const int left_first = blockIdx.y * kPanel, right_first = blockIdx.z * kPanel;
  double sums[2][2] = {};
  for (int64_t first = int64_t{blockIdx.x} * kPanel; first < left.rows; first += gridDim.x * kPanel) {
    for (int n = threadIdx.x; n < kPanel * kPanel; n += kReductionBlockSize) {
      const int64_t row = first + n / kPanel;
      const auto read = [&](const ArrayView& array, int column) {
        return row < array.rows && column < array.columns ? array.data[row * array.columns + column] : 0;
      };
      left_tile[n / kPanel][n % kPanel] =
          read(left, left_first + n % kPanel) * (weights ? read(weights, 0) : 1);
      right_tile[n / kPanel][n % kPanel] = read(right, right_first + n % kPanel);
    }
    __syncthreads();
#pragma unroll 8
    for (int row = 0; row < kPanel; ++row) {
      for (int n = 0; n < 4; ++n)
        sums[n / 2][n % 2] += left_tile[row][a + n / 2 * kSide] * right_tile[row][b + n % 2 * kSide];
    }
    __syncthreads();
  }
  for (int n = 0; n < 4; ++n) {
    const int row = left_first + a + n / 2 * kSide, column = right_first + b + n % 2 * kSide;
    if (row < left.columns && column < right.columns)
      result[(int64_t{blockIdx.x} * left.columns + row) * right.columns + column] = sums[n / 2][n % 2];
  }
}

// Calls compute(result) with memory for `count` values, and copies them to the host.
template <class Compute>
void compute_to_host(Context& context, int64_t count, double* host, Compute compute) {
  if (count == 0) return;
  const size_t bytes = count * sizeof(double);
  if (bytes > PinnedBuffer::kBytes) {
    const Buffer<double> result = context.allocate<double>(count);
    compute(result.get());
    return download_bytes(context, result.get(), host, bytes);
  }
  compute(static_cast<double*>(context.get_result_buffer()));
  context.synchronize();
  std::memcpy(host, context.get_result_buffer(), bytes);
}

}  // namespace

void reduce_columns(Context& context, const ColumnReduction& reduction, double* result) {
  constexpr int kRowsPerThread = kMaxPartitions * kPanel / kReductionBlockSize;
  const ArrayView& values = reduction.values;
  int width = 1;
  while (width < std::min(values.columns, kPanel)) width *= 2;
  const int64_t partition_count = std::clamp<int64_t>(
      divide_up(values.rows, kRowsPerThread * kReductionBlockSize / width), 1, kMaxPartitions);
  const Grid grid{dim3(divide_up(values.columns, width), partition_count), kReductionBlockSize};
  if (partition_count == 1) return launch(context, reduce_partitions, grid, reduction, width, result);
  const Buffer<double> partial = context.allocate<double>(partition_count * values.columns);
  launch(context, reduce_partitions, grid, reduction, width, partial.get());
  const bool is_extremum = reduction.kind == Reduction::max || reduction.kind == Reduction::min;
  const ArrayView partitions{partial.get(), values.axis, partition_count, values.columns};
  reduce_columns(context, {is_extremum ? reduction.kind : Reduction::sum, partitions}, result);
}

void compute_gram(Context& context, ArrayView left, ArrayView right, ArrayView weights, double* result) {
  const int size = left.columns * right.columns;
  const int64_t left_panels = divide_up(left.columns, kPanel),
                right_panels = divide_up(right.columns, kPanel);
  const int64_t partition_count = std::clamp<int64_t>(
      std::min(divide_up(left.rows, 2 * kPanel), 4 * kMaxPartitions / (left_panels * right_panels)), 1,
      kMaxPartitions);
  const Buffer<double> partial = context.allocate<double>(partition_count * size);
  launch(context, multiply_partitions,
         {dim3(partition_count, left_panels, right_panels), kReductionBlockSize}, left, right, weights,
         partial.get());
  reduce_columns(context, {Reduction::sum, {partial.get(), kRows, partition_count, size}}, result);
}

void reduce_columns_to_host(Context& context, const ColumnReduction& reduction, double* host) {
  compute_to_host(context, reduction.values.columns, host,
                  [&](double* result) { reduce_columns(context, reduction, result); });
}

void compute_gram_to_host(Context& context, ArrayView left, ArrayView right, ArrayView weights,
                          double* host) {
  compute_to_host(context, left.columns * right.columns, host,
                  [&](double* result) { compute_gram(context, left, right, weights, result); });
}

}  // namespace rml::cuda
