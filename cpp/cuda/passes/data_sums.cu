#include "cuda/passes/data_sums.hpp"

#include "cuda/runtime/warp.cuh"
#include "losses/negative_binomial.hpp"
#include "operations/moments.hpp"

namespace rml::cuda {
namespace {

static_assert(kSmallCountLimit == kWarpSize, "lane j tabulates the terms of the count j");

template <class T>
__global__ void sum_segment_moments(const MatrixView<T> matrix, bool observes_unstored, const SumsView sums) {
  if (get_warp_index() >= sums.batch.segment_count) return;
  const Segment segment = sums.batch.segments[get_warp_index()];
  double moments[4] = {};
#pragma unroll 4
  for (int position = get_lane(); position < segment.count; position += kWarpSize) {
    const double y = matrix.value[segment.begin + position];
    if (y != y) {
      moments[kObserved] -= 1;
    } else {
      moments[kNonzeros] += y != 0, moments[kTotal] += y, moments[kSquares] += y * y;
    }
  }
  for (double& moment : moments) moment = sum_lanes(moment);
  const bool is_first = segment.begin == matrix.start[segment.row];
  moments[kObserved] += !observes_unstored ? segment.count : is_first ? matrix.minor_count : 0;
  for (int n = 0; get_lane() == 0 && n < 4; ++n) sums.get_destination(segment)[n] = moments[n];
}

// Calls add_large(y) for each count beyond the table. Returns how many small counts equal this lane's index.
template <class T, class AddLarge>
__device__ double count_small_values(const T* values, int count, bool has_non_integers, AddLarge add_large) {
  // Integer atomics give the same result in any order, so fractions are in fixed point.
  constexpr double kFractionScale = 0x1p48;
  __shared__ unsigned integer_counts[kWarpsPerBlock][kWarpSize];
  __shared__ unsigned long long fraction_sums[kWarpsPerBlock][kWarpSize];
  unsigned* const counts = integer_counts[threadIdx.x / kWarpSize];
  unsigned long long* const fractions = fraction_sums[threadIdx.x / kWarpSize];
  const int lane = get_lane();
  counts[lane] = 0, fractions[lane] = 0;
  __syncwarp();
  for (int position = lane; position < count; position += kWarpSize) {
    const T y = values[position];
    if (y >= kSmallCountLimit) {
      add_large(double{y});
    } else if (y > 0) {
      const int lower = static_cast<int>(y);
      atomicAdd(counts + lower, 1);
      if (has_non_integers && is_interpolated_count(y))
        atomicAdd(fractions + lower, __double2ull_rn((y - lower) * kFractionScale));
    }
  }
  __syncwarp();
  return counts[lane] +
         ((lane > 0 ? double(fractions[lane - 1]) : 0) - double(fractions[lane])) / kFractionScale;
}

template <class T>
__global__ void sum_segment_constants(const T* values, bool has_non_integers, const SumsView sums) {
  if (get_warp_index() >= sums.batch.segment_count) return;
  const Segment segment = sums.batch.segments[get_warp_index()];
  double sum = 0;
  const double frequency = count_small_values(values + segment.begin, segment.count, has_non_integers,
                                              [&](double y) { sum += get_count_constant(y); });
  if (frequency != 0 && get_lane() > 0) sum += frequency * get_count_constant(get_lane());
  sum = sum_lanes(sum);
  if (get_lane() == 0) *sums.get_destination(segment) = sum;
}

template <class T>
__global__ void add_segment_factorials(const T* values, const double* dispersion, bool has_non_integers,
                                       bool has_derivatives, const SumsView sums) {
  if (get_warp_index() >= sums.batch.segment_count) return;
  const Segment segment = sums.batch.segments[get_warp_index()];
  if (!sums.is_active(segment.row)) return;
  const double alpha = dispersion[segment.row];
  const int lane = get_lane();
  Jet<double> sum{};
  double large_count = 0;
  const double frequency = count_small_values(
      values + (segment.begin - sums.batch.first_entry), segment.count, has_non_integers, [&](double y) {
        sum = subtract_multiple(sum, 1.0, get_rising_antidifference(y, alpha));
        large_count += 1;
      });
  if (large_count > 0)
    sum = subtract_multiple(sum, -large_count, get_rising_antidifference<double>(kSmallCountLimit, alpha));
  // Term j occurs once for each count above j.
  double at_least = frequency;
  for (int distance = 1; distance < kWarpSize; distance *= 2) {
    const double higher = __shfl_down_sync(kAllLanes, at_least, distance);
    if (lane + distance < kWarpSize) at_least += higher;
  }
  sum = subtract_multiple(sum, at_least - frequency + sum_lanes(large_count),
                          get_rising_term<double>(lane, alpha));
  sum = {sum_lanes(sum.value), sum_lanes(sum.first), sum_lanes(sum.second)};
  if (lane > 0) return;
  double* const destination = sums.get_destination(segment);
  destination[0] += sum.value;
  if (has_derivatives) destination[1] += sum.first, destination[2] += sum.second;
}

}  // namespace

template <class T>
void sum_moments(Context& context, const DeviceMatrix<T>& matrix, const Pass& pass) {
  compute_row_sums(context, matrix.structure->get_all_rows(), pass.sums.columns, pass.sums.data, nullptr,
                   [&](const SumsView& sums) {
                     launch(context, sum_segment_moments<T>, make_warp_grid(sums.batch.segment_count),
                            matrix.view(), matrix.layout != Layout::implicit_missing, sums);
                   });
}

template <class T>
void sum_count_constants(Context& context, const DeviceMatrix<T>& matrix, const Pass& pass) {
  compute_row_sums(context, matrix.structure->get_all_rows(), pass.sums.columns, pass.sums.data, nullptr,
                   [&](const SumsView& sums) {
                     launch(context, sum_segment_constants<T>, make_warp_grid(sums.batch.segment_count),
                            matrix.value.get(), pass.config.has_non_integers, sums);
                   });
}

template <class T>
void add_rising_factorials(Context& context, const T* values, const Pass& pass, const SumsView& sums) {
  const ArrayView dispersion = pass.model.dispersion;
  if (!dispersion || dispersion.axis != pass.axis)
    throw std::invalid_argument("a pass over the dispersion's terms must run along the dispersion's axis");
  launch(context, add_segment_factorials<T>, make_warp_grid(sums.batch.segment_count), values,
         dispersion.data, pass.config.has_non_integers, pass.config.op == Op::dispersion_derivatives, sums);
}

#define RML_INSTANTIATE(T)                                                          \
  template void sum_moments(Context&, const DeviceMatrix<T>&, const Pass&);         \
  template void sum_count_constants(Context&, const DeviceMatrix<T>&, const Pass&); \
  template void add_rising_factorials(Context&, const T*, const Pass&, const SumsView&);
RML_INSTANTIATE(float)
RML_INSTANTIATE(double)
#undef RML_INSTANTIATE

}  // namespace rml::cuda
