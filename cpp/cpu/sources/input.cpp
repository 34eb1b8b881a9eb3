#include "core/input.hpp"

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "cpu/dispatch.hpp"

RML_DECLARE_PER_INSTRUCTION_SET(rml::ValueStatsKernels, value_stats_kernels)

namespace rml {
namespace {

template <class Index>
bool check_indices(const Index* index, int64_t count, int64_t minor_count) {
  if (count == 0) return true;
  int is_unsorted = 0;
  for (int64_t e = 1; e < count; ++e) is_unsorted |= index[e] <= index[e - 1];
  const auto [min_index, max_index] =
      is_unsorted ? std::minmax_element(index, index + count) : std::pair{index, index + count - 1};
  if (*min_index < 0 || *max_index >= minor_count) {
    throw_malformed("index " + std::to_string(*min_index < 0 ? *min_index : *max_index) + " is outside 0.." +
                    std::to_string(minor_count - 1));
  }
  return !is_unsorted;
}

template <class Value>
void accumulate_value_stats(const Value* values, int64_t count, ValueStats& stats) {
  const ValueStatsKernels& kernels = RML_SELECT_FOR_INSTRUCTION_SET(value_stats_kernels);
  std::get<void (*)(const Value*, int64_t, ValueStats&)>(std::pair(kernels.for_float, kernels.for_double))(
      values, count, stats);
}

template <class Index, class Value>
std::vector<Value> copy_training_values(const Input& input, const Holdout& holdout,
                                        const uint64_t* minor_keys, int64_t first, int64_t end,
                                        const Index* index, const Value* value) {
  std::vector<Value> values(value + input.begin(first), value + input.begin(end));
  for (int64_t major = first, n = 0; major < end; ++major) {
    const uint64_t major_key = get_holdout_key(holdout, input.axis, major);
    for (int64_t e = input.begin(major), stop = input.begin(major + 1); e < stop; ++e, ++n) {
      const uint64_t minor = input.start ? index[e] : e - input.begin(major);
      values[n] *= !is_held_out(holdout, major_key + minor_keys[minor]);
    }
  }
  return values;
}

}  // namespace

ValueStats& ValueStats::operator+=(const ValueStats& partial) {
  is_canonical &= partial.is_canonical;
  nonzeros += partial.nonzeros;
  missing_count += partial.missing_count;
  infinities += partial.infinities;
  negatives += partial.negatives;
  has_non_integers |= partial.has_non_integers;
  ones += partial.ones;
  abs_sum += partial.abs_sum;
  min_abs = std::min(min_abs, partial.min_abs);
  max_abs = std::max(max_abs, partial.max_abs);
  stored += partial.stored;
  return *this;
}

ValueStats compute_value_stats(const Input& input, const Holdout& holdout, ThreadPool& pool) {
  std::vector<ValueStats> partial_stats(input.partition_count());
  std::vector<uint64_t> minor_keys(holdout.part == Holdout::Part::all ? 0 : input.minor_count);
  for (size_t minor = 0; minor < minor_keys.size(); ++minor)
    minor_keys[minor] = get_holdout_key(holdout, other(input.axis), minor);
  input.for_each_partition(pool, [&](int64_t partition, int64_t first, int64_t end, auto index, auto value) {
    for (int64_t major = first; input.start && major < end; ++major) {
      partial_stats[partition].is_canonical &= check_indices(
          index + input.start[major], input.start[major + 1] - input.start[major], input.minor_count);
    }
    const int64_t count = input.begin(end) - input.begin(first);
    if (holdout.part == Holdout::Part::all)
      return accumulate_value_stats(value + input.begin(first), count, partial_stats[partition]);
    accumulate_value_stats(
        copy_training_values(input, holdout, minor_keys.data(), first, end, index, value).data(), count,
        partial_stats[partition]);
  });
  ValueStats total;
  for (const ValueStats& partial : partial_stats) total += partial;
  return total;
}

}  // namespace rml
