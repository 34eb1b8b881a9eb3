// Compiled once for each instruction set.
#include <bit>

#include "core/value_stats.hpp"
#include "cpu/simd/simd.hpp"
#include "cpu/sources/unpacking.hpp"

namespace rml::RML_ISA {
namespace {

// The template parameters skip the tests that most chunks do not need: for NaN and Inf, and for integers.
template <bool IsFinite, bool MayBeInteger, class Value>
ValueStats compute_chunk_stats(const Value* values, int64_t count) {
  using V = Vec<double>;
  constexpr double kRoundingOffset = 0x1p52;  // adding it rounds to an integer
  V nonzeros(0), missing(0), infinities(0), negatives(0), ones(0), abs_sum(0), min_abs(kInfinity), max_abs(0);
  V::batch_bool_type has_non_integers(false);
  for_each_wide(values, count, 0, [&](V y) RML_LAMBDA {
    V abs_y = abs(y);
    const auto nonzero = abs_y > 0.0;
    nonzeros += where(nonzero, V(1));
    negatives += where(y < 0.0, V(1));
    if constexpr (!IsFinite) {
      missing += where(y != y, V(1));
      infinities += where(abs_y == kInfinity, V(1));
      abs_y = where(nonzero, abs_y);
    }
    if constexpr (MayBeInteger) {
      has_non_integers = has_non_integers ||
                         (abs_y < kRoundingOffset && (abs_y + kRoundingOffset) - kRoundingOffset != abs_y);
      ones += where(y == 1.0, V(1));
    }
    abs_sum += abs_y;
    min_abs = min(min_abs, select(nonzero, abs_y, V(kInfinity)));
    max_abs = max(max_abs, abs_y);
  });
  const auto reduce_count = [](V lane_counts) { return static_cast<int64_t>(reduce_add(lane_counts)); };
  return {.has_non_integers = any(has_non_integers),
          .nonzeros = reduce_count(nonzeros),
          .missing_count = reduce_count(missing),
          .infinities = reduce_count(infinities),
          .negatives = reduce_count(negatives),
          .ones = reduce_count(ones),
          .abs_sum = reduce_add(abs_sum),
          .min_abs = reduce_min(min_abs),
          .max_abs = reduce_max(max_abs),
          .stored = count};
}

template <class Value>
void accumulate_value_stats(const Value* values, int64_t count, ValueStats& stats) {
  constexpr int64_t kChunkSize = 2048;
  for (int64_t first = 0; first < count; first += kChunkSize) {
    const Value* const chunk = values + first;
    const int64_t chunk_size = min_value(kChunkSize, count - first);
    if (!stats.missing_count) {
      const ValueStats chunk_stats = stats.has_non_integers
                                         ? compute_chunk_stats<true, false>(chunk, chunk_size)
                                         : compute_chunk_stats<true, true>(chunk, chunk_size);
      if (chunk_stats.abs_sum < kInfinity) {
        stats += chunk_stats;
        continue;
      }
    }
    stats += compute_chunk_stats<false, true>(chunk, chunk_size);
  }
}

// Writes decode(word) for the entries from `begin` to at least `end`.
template <class T, class Decode>
RML_INLINE void unpack_words(const uint16_t* __restrict words, int64_t begin, int64_t end,
                             T* __restrict output, Decode decode) {
  for (; begin < end; begin += kUnpackingGroupSize) {
    const uint16_t* const group = words + begin;
#pragma GCC unroll 1
    for (int e = 0; e < kUnpackingGroupSize; ++e) output[begin + e] = decode(group[e]);
  }
}

void unpack_indices(const PackedEntries& packed, int32_t* indices) {
  const int32_t mask = (1 << packed.index_bits) - 1;
  for (int64_t run = 0, begin = 0; run < packed.run_count; begin = packed.runs[run++].end) {
    const int32_t base = packed.runs[run].base;
    unpack_words(packed.words, begin, packed.runs[run].end, indices,
                 [=](int32_t word) RML_LAMBDA { return base | (word & mask); });
  }
}

// A small code's product with the scale's leading 16 bits is exact, so the sum is nearly always the correctly
// rounded product in double precision, at a third of its cost.
void unpack_floats(const PackedEntries& packed, float* values) {
  const float high = std::bit_cast<float>(std::bit_cast<uint32_t>(static_cast<float>(packed.scale)) & ~0xffu),
              low = static_cast<float>(packed.scale - high);
  unpack_words(packed.words, 0, packed.count, values,
               [=, shift = packed.index_bits](int32_t word) RML_LAMBDA {
                 const float code = static_cast<float>(word >> shift);
                 return code * high + code * low;
               });
}

void unpack_doubles(const PackedEntries& packed, double* values) {
  unpack_words(packed.words, 0, packed.count, values,
               [scale = packed.scale, shift = packed.index_bits](int32_t word)
                   RML_LAMBDA { return (word >> shift) * scale; });
}

}  // namespace

extern const UnpackingKernels unpacking_kernels{unpack_indices, unpack_floats, unpack_doubles};
extern const ValueStatsKernels value_stats_kernels{accumulate_value_stats<float>,
                                                   accumulate_value_stats<double>};

}  // namespace rml::RML_ISA
