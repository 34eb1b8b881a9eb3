// A sparse matrix is transposed by a counting sort. Each block takes a partition of the source's rows, and
// has its own cursor in every row of the result.
#include "cuda/storage/transpose.hpp"

#include <numeric>

#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/transfer.hpp"

namespace rml::cuda {
namespace {

constexpr int kTile = 32, kSortBlockSize = 512;

template <class T>
__global__ void transpose_tiles(const T* source, int64_t row_count, int64_t minor_count, T* result) {
  __shared__ T tile[kTile][kTile + 1];
  const int64_t tiles_per_row = divide_up(minor_count, kTile);
  const int64_t first_row = blockIdx.x / tiles_per_row * kTile,
                first_minor = blockIdx.x % tiles_per_row * kTile;
  const int lane = get_lane();
  for (int n = threadIdx.x / kTile; n < kTile; n += kWarpsPerBlock) {
    if (first_row + n < row_count && first_minor + lane < minor_count)
      tile[n][lane] = source[(first_row + n) * minor_count + first_minor + lane];
  }
  __syncthreads();
  for (int n = threadIdx.x / kTile; n < kTile; n += kWarpsPerBlock) {
    if (first_minor + n < minor_count && first_row + lane < row_count)
      result[(first_minor + n) * row_count + first_row + lane] = tile[lane][n];
  }
}

struct Partitions {
  const int64_t* first_row;  // count + 1 values
  int32_t* cursors;          // count x minor_count, relative to the start of each row of the result
  int64_t count, minor_count;
};

__global__ void count_entries(const int64_t* start, const int32_t* index, const Partitions partitions) {
  int32_t* const counts = partitions.cursors + blockIdx.x * partitions.minor_count;
  const int64_t end = start[partitions.first_row[blockIdx.x + 1]];
  for (int64_t entry = start[partitions.first_row[blockIdx.x]] + threadIdx.x; entry < end;
       entry += blockDim.x)
    atomicAdd(counts + index[entry], 1);
}

__global__ void scan_counts(const Partitions partitions, int32_t* totals) {
  const int64_t minor = get_thread_index();
  if (minor >= partitions.minor_count) return;
  int32_t total = 0;
#pragma unroll 8
  for (int64_t partition = 0; partition < partitions.count; ++partition) {
    int32_t& cursor = partitions.cursors[partition * partitions.minor_count + minor];
    const int32_t count = cursor;
    cursor = total;
    total += count;
  }
  totals[minor] = total;
}

// The indices within a row are distinct, so the barrier between rows fixes the order of the result.
template <class T>
__global__ void scatter_entries(const MatrixView<T> source, const Partitions partitions, const int64_t* start,
                                int32_t* index, T* value) {
  int32_t* const cursors = partitions.cursors + blockIdx.x * partitions.minor_count;
  for (int64_t row = partitions.first_row[blockIdx.x]; row < partitions.first_row[blockIdx.x + 1]; ++row) {
    for (int64_t entry = source.start[row] + threadIdx.x; entry < source.start[row + 1];
         entry += blockDim.x) {
      const int32_t minor = source.index[entry];
      const int64_t destination = start[minor] + atomicAdd(cursors + minor, 1);
      index[destination] = int32_t(row);
      value[destination] = source.value[entry];
    }
    __syncthreads();
  }
}

// Partitions with equal numbers of entries.
std::vector<int64_t> partition_rows(const Structure& structure, int64_t minor_count) {
  constexpr int64_t kMaxPartitions = 512, kMinEntries = 4096, kMinCursorLimit = 1 << 24;
  const int64_t total = structure.entry_count();
  const int64_t count = std::clamp<int64_t>(
      std::min(total / kMinEntries, std::max(total, kMinCursorLimit) / std::max<int64_t>(minor_count, 1)), 1,
      kMaxPartitions);
  const std::vector<int64_t>& start = structure.start();
  std::vector<int64_t> first_row(count + 1, structure.row_count());
  for (int64_t n = 0; n < count; ++n)
    first_row[n] = std::lower_bound(start.begin(), start.end(), total / count * n) - start.begin();
  return first_row;
}

template <class T>
void transpose_sparse(Context& context, const DeviceMatrix<T>& source, DeviceMatrix<T>& result) {
  const int64_t minor_count = source.minor_count;
  const std::vector<int64_t> boundaries = partition_rows(*source.structure, minor_count);
  const int64_t count = std::ssize(boundaries) - 1;
  const Buffer<int64_t> first_row = upload_values<int64_t>(context, boundaries);
  const Buffer<int32_t> cursors = context.allocate<int32_t>(count * minor_count),
                        totals = context.allocate<int32_t>(minor_count);
  const Partitions partitions{first_row.get(), cursors.get(), count, minor_count};
  const Grid grid{unsigned(count), kSortBlockSize};
  context.fill_zeros(cursors.get(), count * minor_count);
  launch(context, count_entries, grid, source.structure->device_start(), source.index.get(), partitions);
  launch(context, scan_counts, make_thread_grid(minor_count), partitions, totals.get());

  const std::vector<int32_t> lengths = download_values(context, totals.get(), minor_count);
  std::vector<int64_t> start(minor_count + 1);
  std::inclusive_scan(lengths.begin(), lengths.end(), start.begin() + 1, std::plus<int64_t>(), int64_t{0});
  result.structure = std::make_shared<Structure>(context, std::move(start));
  result.allocate_entries(context);
  launch(context, scatter_entries<T>, grid, source.view(), partitions, result.structure->device_start(),
         result.index.get(), result.value.get());
}

}  // namespace

template <class T>
DeviceMatrix<T> transpose(Context& context, const DeviceMatrix<T>& source) {
  const int64_t row_count = source.row_count(), minor_count = source.minor_count;
  DeviceMatrix<T> result{other(source.axis), source.layout, source.stores_missing, row_count, nullptr};
  if (!source.is_dense()) {
    transpose_sparse(context, source, result);
    return result;
  }
  result.structure = Structure::create_dense(context, minor_count, row_count);
  result.allocate_entries(context);
  launch(context, transpose_tiles<T>, {unsigned(divide_up(row_count, kTile) * divide_up(minor_count, kTile))},
         source.value.get(), row_count, minor_count, result.value.get());
  return result;
}

template DeviceMatrix<float> transpose(Context&, const DeviceMatrix<float>&);
template DeviceMatrix<double> transpose(Context&, const DeviceMatrix<double>&);

}  // namespace rml::cuda
