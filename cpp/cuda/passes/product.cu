#include "cuda/passes/product.hpp"

#include "cuda/passes/row_sums.hpp"
#include "cuda/runtime/mma.cuh"
#include "cuda/storage/cursor.cuh"

namespace rml::cuda {
namespace {

constexpr int kPacketSize = 4;

// `Lanes` adjacent lanes read one panel of one entry's row of the factor. blockIdx.y is the panel.
template <class T, int Lanes>
__global__ void multiply_segments(const MatrixView<T> matrix, const FactorView<T> factor,
                                  const SumsView sums) {
  constexpr int kEntriesPerLoad = kWarpSize / Lanes;
  if (get_warp_index() >= sums.batch.segment_count) return;
  const Segment segment = sums.batch.segments[get_warp_index()];
  const int lane = get_lane(), column = (blockIdx.y * Lanes + lane % Lanes) * kPacketSize;
  // Lanes beyond the rank repeat the last packet, which needs no branch.
  const T* const panel = factor.data + min(column, int(round_up(factor.rank, kPacketSize)) - kPacketSize);
  int32_t next_minor;
  T next_value;
  const auto prefetch = [&](int position) {
    const bool is_entry = position < segment.count;
    next_minor = is_entry ? get_minor_index(matrix, segment.row, segment.begin + position) : 0;
    next_value = is_entry ? matrix.value[segment.begin + position] : 0;
  };
  prefetch(lane);
  double totals[kPacketSize] = {};
  for (int first = 0; first < segment.count; first += kWarpSize) {
    const int32_t minor = next_minor;
    const T value = next_value == next_value ? next_value : 0;
    prefetch(first + kWarpSize + lane);
    T partial[kPacketSize] = {};
#pragma unroll
    for (int step = 0; step < Lanes; ++step) {
      const int source = step * kEntriesPerLoad + lane / Lanes;
      const auto packet =
          Packet<T, kPacketSize>::load(panel + int64_t{read_lane(minor, source)} * factor.padded_rank);
      const T weight = read_lane(value, source);
      for (int n = 0; n < kPacketSize; ++n) partial[n] += weight * packet[n];
    }
    for (int n = 0; n < kPacketSize; ++n) totals[n] += partial[n];
  }
  double* const destination = sums.get_destination(segment);
#pragma unroll
  for (int n = 0; n < kPacketSize; ++n) {
    for (int distance = Lanes; distance < kWarpSize; distance *= 2)
      totals[n] += __shfl_xor_sync(kAllLanes, totals[n], distance);
    if (lane < Lanes && column + n < factor.rank) destination[column + n] = totals[n];
  }
}

}  // namespace

template <class T>
void multiply(Context& context, const DeviceMatrix<T>& matrix, const FactorView<T>& factor, double* result) {
  const bool is_narrow = factor.rank <= 4 * kPacketSize;
  const Batch batch = matrix.structure->get_all_rows();
  const Grid grid = make_warp_grid(batch.segment_count, divide_up(factor.rank, 8 * kPacketSize));
  compute_row_sums(context, batch, factor.rank, result, nullptr, [&](const SumsView& sums) {
    launch(context, is_narrow ? multiply_segments<T, 4> : multiply_segments<T, 8>, grid, matrix.view(),
           factor, sums);
  });
}

template void multiply(Context&, const DeviceMatrix<float>&, const FactorView<float>&, double*);
template void multiply(Context&, const DeviceMatrix<double>&, const FactorView<double>&, double*);

}  // namespace rml::cuda
