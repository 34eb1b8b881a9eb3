#include "cuda/storage/value_stats.hpp"

#include "cuda/arrays/reductions.hpp"
#include "cuda/runtime/warp.cuh"
#include "cuda/storage/holdout_entries.cuh"
#include "cuda/storage/load.hpp"

namespace rml::cuda {
namespace {

enum Sum { kNonzeros, kMissing, kInfinities, kNegatives, kOnes, kNonIntegers, kUnsorted, kAbsSum, kSumCount };
// Minima are negated.
enum Maximum { kMaxAbs, kMinAbs, kMaxIndex, kMinIndex, kMaximumCount };

template <class Index, class Value>
__global__ void scan_segments(const Batch batch, const int64_t* start, const Index* index, const Value* value,
                              const HoldoutEntries holdout, double* segment_sums, double* segment_maxima) {
  const int64_t segment_index = get_warp_index();
  if (segment_index >= batch.segment_count) return;
  const Segment segment = batch.segments[segment_index];
  const int64_t row_start = start[segment.row];
  double sums[kSumCount] = {}, maxima[kMaximumCount] = {0, -kInfinity, 0, 0};
  for (int64_t entry = segment.begin + get_lane(); entry < segment.begin + segment.count;
       entry += kWarpSize) {
    const int64_t minor = index ? index[entry] : entry - row_start;
    const double y = double{value[entry]} * !holdout.contains(segment.row, minor), magnitude = fabs(y);
    sums[kUnsorted] += index && entry > row_start && index[entry - 1] >= minor;
    sums[kMissing] += y != y;
    maxima[kMaxIndex] = fmax(maxima[kMaxIndex], double(minor));
    maxima[kMinIndex] = fmax(maxima[kMinIndex], -double(minor));
    if (!(magnitude > 0)) continue;
    sums[kNonzeros] += 1, sums[kInfinities] += magnitude == kInfinity, sums[kNegatives] += y < 0;
    sums[kOnes] += y == 1, sums[kNonIntegers] += y != rint(y), sums[kAbsSum] += magnitude;
    maxima[kMaxAbs] = fmax(maxima[kMaxAbs], magnitude), maxima[kMinAbs] = fmax(maxima[kMinAbs], -magnitude);
  }
  for (int n = 0; n < kSumCount; ++n) sums[n] = sum_lanes(sums[n]);
  for (int n = 0; n < kMaximumCount; ++n)
    maxima[n] = reduce_lanes(maxima[n], [](double left, double right) { return fmax(left, right); });
  if (get_lane() > 0) return;
  for (int n = 0; n < kSumCount; ++n) segment_sums[segment_index * kSumCount + n] = sums[n];
  for (int n = 0; n < kMaximumCount; ++n) segment_maxima[segment_index * kMaximumCount + n] = maxima[n];
}

}  // namespace

ValueStats compute_value_stats(Context& context, const Input& input, const Holdout& holdout) {
  if (input.stored() == 0) return {};
  const auto structure = create_structure(context, input);
  const Batch batch = structure->get_all_rows();
  const Buffer<double> segment_sums = context.allocate<double>(batch.segment_count * kSumCount),
                       segment_maxima = context.allocate<double>(batch.segment_count * kMaximumCount);
  std::visit(
      [&]<class Index, class Value>(const Index* index, const Value* value) {
        launch(context, scan_segments<Index, Value>, make_warp_grid(batch.segment_count), batch,
               structure->device_start(), input.start ? index + input.begin(0) : nullptr,
               value + input.begin(0), HoldoutEntries(holdout, input.axis), segment_sums.get(),
               segment_maxima.get());
      },
      input.index, input.value);
  double sums[kSumCount], maxima[kMaximumCount];
  reduce_columns_to_host(context,
                         {Reduction::sum, {segment_sums.get(), kRows, batch.segment_count, kSumCount}}, sums);
  reduce_columns_to_host(
      context, {Reduction::max, {segment_maxima.get(), kRows, batch.segment_count, kMaximumCount}}, maxima);
  if (maxima[kMinIndex] > 0 || maxima[kMaxIndex] >= input.minor_count) {
    const double index = maxima[kMinIndex] > 0 ? -maxima[kMinIndex] : maxima[kMaxIndex];
    const std::string text = std::to_string(index);
    throw std::invalid_argument("the sparse matrix is malformed: index " +
                                text.substr(0, text.find_first_of(".,")) + " is outside 0.." +
                                std::to_string(input.minor_count - 1));
  }
  return {.is_canonical = sums[kUnsorted] == 0,
          .has_non_integers = sums[kNonIntegers] > 0,
          .nonzeros = int64_t(sums[kNonzeros]),
          .missing_count = int64_t(sums[kMissing]),
          .infinities = int64_t(sums[kInfinities]),
          .negatives = int64_t(sums[kNegatives]),
          .ones = int64_t(sums[kOnes]),
          .abs_sum = sums[kAbsSum],
          .min_abs = -maxima[kMinAbs],
          .max_abs = maxima[kMaxAbs],
          .stored = input.stored()};
}

}  // namespace rml::cuda
