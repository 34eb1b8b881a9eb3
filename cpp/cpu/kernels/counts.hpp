// Sums that depend on the data but not on the fitted means.
#pragma once

#include "cpu/kernels/part_sums.hpp"
#include "cpu/kernels/terms.hpp"
#include "cpu/simd/math.hpp"
#include "losses/negative_binomial.hpp"

namespace rml::RML_ISA {

template <class T>
void sum_moments(const KernelArguments<T>& args, const Block<T>& block) {
  using V = Vec<double>;
  for (int l = 0; l < block.count; ++l) {
    const T* y = block.value + block.start[l];
    const int64_t count = block.start[l + 1] - block.start[l];
    V missing(0), nonzeros(0), total(0), squares(0);
    const auto add = [&](V stored) {
      const V value = where(stored == stored, stored);
      missing += where(stored != stored, V(1));
      nonzeros += where(value != 0.0, V(1));
      total += value;
      squares = fma(value, value, squares);
    };
    double packet[V::size];
    int64_t e = 0;
    for (; e + kLanes<double> <= count; e += kLanes<double>) {
      for (int i = 0; i < kLanes<double>; ++i) packet[i] = y[e + i];
      add(load(packet));
    }
    for (int i = 0; i < kLanes<double>; ++i) packet[i] = e + i < count ? y[e + i] : 0;
    add(load(packet));
    double* sums = args.major_sums + (block.first + l) * sum_count(Op::moments);
    sums[0] = (block.layout == Layout::implicit_missing ? count : get_part_size(args, block.first + l)) -
              reduce_add(missing);
    sums[1] = reduce_add(nonzeros);
    sums[2] = reduce_add(total);
    sums[3] = reduce_add(squares);
  }
}

// The positive counts of one row or column: the frequency of each small count, and a list of the others.
class CountHistogram {
 public:
  static constexpr int kSmall = kSmallCountLimit;

  CountHistogram(int64_t max_count, Arena& arena) : large(allocate<double>(arena, max_count + kMaxLanes)) {}

  // A small non-integer value is split between its neighbouring integers.
  template <class T>
  void count(const T* y, int64_t entry_count, bool has_non_integers = false) {
    // Most counts are in the first few bins, which are counted by vector comparisons.
    constexpr int kCompared = 6;
    double at_least[kCompared] = {};  // the counts above each bin
    int32_t bins[kSmall + 1] = {};
    large_count = 0;
    const auto add_packet = [&](Vec<T> packet, const T* values, Vec<T>* lanes) RML_LAMBDA {
      for (int bin = 0; bin < kCompared; ++bin) lanes[bin] += where(packet >= T(bin + 1), Vec<T>(1));
      for (uint64_t mask = (packet >= T(kCompared)).mask(); mask; mask &= mask - 1) {
        const T value = values[std::countr_zero(mask)];
        ++bins[static_cast<int>(min_value<T>(value, kSmall))];
        large[large_count] = value;
        large_count += value >= kSmall;
      }
    };
    const int64_t full_packets = entry_count / kLanes<T>;
    T last[kLanes<T>] = {};
    std::memcpy(last, y + full_packets * kLanes<T>, entry_count % kLanes<T> * sizeof(T));
    accumulate<kCompared, T>(count_packets<T>(entry_count), at_least,
                             [&](int64_t p, Vec<T>* lanes) RML_LAMBDA {
                               const T* const values = p < full_packets ? y + p * kLanes<T> : last;
                               add_packet(load(values), values, lanes);
                             });
    for (int bin = 1; bin <= kSmall; ++bin)
      small[bin] = bin < kCompared ? at_least[bin - 1] - at_least[bin] : bins[bin];
    small[0] = 0;
    for (int64_t e = 0; has_non_integers && e < entry_count; ++e) {
      if (!is_interpolated_count(y[e])) continue;
      const int floor = static_cast<int>(y[e]);
      small[floor] -= y[e] - floor, small[floor + 1] += y[e] - floor;
    }
  }

  double small[kSmall + 1];
  double* large;
  int64_t large_count;
};

template <class T>
void sum_count_constants(const KernelArguments<T>& args, const Block<T>& block, Arena& arena) {
  double small_constants[CountHistogram::kSmall] = {};
  for (int y = 1; y < CountHistogram::kSmall; ++y) small_constants[y] = get_count_constant(y);
  CountHistogram histogram(args.minor_count, arena);
  for (int l = 0; l < block.count; ++l) {
    histogram.count(block.value + block.start[l], block.start[l + 1] - block.start[l],
                    args.config.has_non_integers);
    double sum = 0;
    for (int y = 1; y < CountHistogram::kSmall; ++y) sum += histogram.small[y] * small_constants[y];
    for (int64_t e = 0; e < histogram.large_count; ++e) sum += get_count_constant(histogram.large[e]);
    args.major_sums[block.first + l] = sum;
  }
}

// The sum of get_rising_factorial(y) over the histogram's counts y.
inline Jet<double> sum_rising_factorials(CountHistogram& histogram, double dispersion) {
  using V = Vec<double>;
  const V alpha(dispersion);
  Jet<V> sum{};
  const auto subtract = [&](const Jet<V>& jet, V multiple) { sum = subtract_multiple(sum, multiple, jet); };
  double steps[CountHistogram::kSmall], multiplicities[CountHistogram::kSmall],
      larger_count = histogram.large_count;
  for (int j = CountHistogram::kSmall - 1; j >= 0; larger_count += histogram.small[j--])
    steps[j] = j, multiplicities[j] = larger_count;
  for (int j = 0; j < CountHistogram::kSmall && multiplicities[j] > 0; j += V::size)
    subtract(get_rising_term(load(steps + j), alpha), load(multiplicities + j));
  if (histogram.large_count > 0) {
    const Jet<V> base = get_rising_antidifference(V(CountHistogram::kSmall), alpha);
    store(histogram.large + histogram.large_count, 0, V(CountHistogram::kSmall));
    for (int64_t p = 0; p < count_packets<double>(histogram.large_count); ++p) {
      const Jet<V> upper = get_rising_antidifference(load(histogram.large, p), alpha);
      subtract({upper.value - base.value, upper.first - base.first, upper.second - base.second}, V(1));
    }
  }
  return {reduce_add(sum.value), reduce_add(sum.first), reduce_add(sum.second)};
}

}  // namespace rml::RML_ISA
