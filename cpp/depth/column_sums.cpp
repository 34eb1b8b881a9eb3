#include "depth/column_sums.hpp"

#include <numeric>

namespace rml {
namespace {

template <class Value>
uint64_t weight_count(uint64_t weight, Value count) {
  return weight * static_cast<uint64_t>(static_cast<int64_t>(count));
}

template <class Value>
double sum_values(const Value* values, int64_t count) {
  constexpr int kChains = 8;  // independent sums hide the latency of each
  double sums[kChains] = {};
  int64_t e = 0;
  for (; e + kChains <= count; e += kChains) {
    for (int chain = 0; chain < kChains; ++chain) sums[chain] += values[e + chain];
  }
  for (; e < count; ++e) sums[0] += values[e];
  return std::accumulate(sums, sums + kChains, 0.0);
}

void sum_major_vectors(const Input& counts, const uint64_t* weights, double* totals, uint64_t* weighted_sums,
                       ThreadPool& pool) {
  counts.for_each_partition(pool, [&](int64_t, int64_t first, int64_t end, auto index, auto value) {
    for (int64_t column = first; column < end; ++column) {
      const int64_t begin = counts.begin(column), stop = counts.begin(column + 1);
      totals[column] = sum_values(value + begin, stop - begin);
      if (!weights) continue;
      uint64_t sum = 0;
      for (int64_t e = begin; e < stop; ++e)
        sum += weight_count(weights[counts.start ? index[e] : e - begin], value[e]);
      weighted_sums[column] = sum;
    }
  });
}

// Each task takes a range of columns from every row, so the order of a sum is the same for any thread count.
void sum_minor_vectors(const Input& counts, const uint64_t* weights, double* totals, uint64_t* weighted_sums,
                       ThreadPool& pool) {
  const int64_t task_count = std::clamp<int64_t>(
      std::min(counts.partition_count(), counts.stored() / counts.major_count / 64), 1, pool.size());
  const auto sum_range = [&](int64_t first, int64_t end, auto index, auto value) {
    std::fill(totals + first, totals + end, 0);
    if (weights) std::fill(weighted_sums + first, weighted_sums + end, 0);
    for (int64_t row = 0; row < counts.major_count; ++row) {
      const int64_t origin = counts.begin(row);
      const auto find_entry = [&](int64_t column) -> int64_t {
        if (!counts.start) return origin + column;
        return std::lower_bound(index + origin, index + counts.begin(row + 1), column) - index;
      };
      for (int64_t e = find_entry(first), stop = find_entry(end); e < stop; ++e) {
        const int64_t column = counts.start ? index[e] : e - origin;
        totals[column] += value[e];
        if (weights) weighted_sums[column] += weight_count(weights[row], value[e]);
      }
    }
  };
  pool.run(task_count, [&](int64_t task, int) {
    const int64_t first = counts.minor_count * task / task_count,
                  end = counts.minor_count * (task + 1) / task_count;
    std::visit([&](auto index, auto value) { sum_range(first, end, index, value); }, counts.index,
               counts.value);
  });
}

}  // namespace

void sum_columns(const Input& counts, const uint64_t* weights, double* totals, uint64_t* weighted_sums,
                 ThreadPool& pool) {
  (counts.axis == kColumns ? sum_major_vectors : sum_minor_vectors)(counts, weights, totals, weighted_sums,
                                                                    pool);
}

void divide_columns(const Input& counts, const double* divisors, double* values, int32_t* indices,
                    ThreadPool& pool) {
  counts.for_each_partition(pool, [&](int64_t, int64_t first, int64_t end, auto index, auto value) {
    std::copy(index + counts.begin(first), index + counts.begin(end), indices + counts.begin(first));
    for (int64_t major = first; major < end; ++major) {
      const int64_t begin = counts.begin(major), stop = counts.begin(major + 1);
      if (counts.axis == kColumns) {
        std::transform(value + begin, value + stop, values + begin,
                       [divisor = divisors[major]](double y) { return y / divisor; });
      } else {
        for (int64_t e = begin; e < stop; ++e) values[e] = value[e] / divisors[index[e]];
      }
    }
  });
}

}  // namespace rml
