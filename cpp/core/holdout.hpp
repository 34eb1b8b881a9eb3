// The one definition of a hold-out. Its functions are constexpr, so they are also device code.
#pragma once

#include <compare>

#include "random/splitmix.hpp"

namespace rml {

// A random fraction of the entries, which is computed from their indices so that no mask is stored. Each row
// and each column has a key, and the sum of an entry's two keys decides whether it is held out:
// - Without groups, if the hash of the sum is below `threshold`.
// - With groups, a key is a group, and the sum modulo `group_count` must be below `threshold`. A row's
//   held-out columns are then consecutive groups, so sums over them follow from sums over each group.
struct Holdout {
  enum class Part { all, train, test };
  Part part = Part::all;
  uint64_t seed = 0;
  uint64_t threshold = 0;
  uint32_t group_count = 0;
  uint64_t row_offset = 0, column_offset = 0;  // of a submatrix within the matrix that is split

  auto operator<=>(const Holdout&) const = default;
};

// `axis` is an Axis, here and below.
static constexpr uint64_t get_hash_step(int axis) { return axis == 0 ? kSplitMixStep : 0x6C62272E07BB0142; }

// A uniform random fraction of 2^32. The fractions are stratified: for each b <= 8, the 2^b indices of an
// aligned run differ in their leading b bits. So even a short row has nearly the expected held-out count.
static constexpr uint64_t draw_stratified_fraction(uint64_t stream, uint64_t index) {
  constexpr int kStratifiedBits = 8;
  uint64_t prefix = 1;  // the leading 1 makes prefixes of different lengths distinct
  const auto draw = [&] { return splitmix_rounds(stream + (index << 9 | prefix) * kSplitMixStep); };
  for (int bit = 0; bit < kStratifiedBits; ++bit) {
    // Two indices of the doubled run share each prefix. A common random bit gives them opposite next bits.
    const uint64_t half = index & 1;
    index >>= 1;
    prefix = 2 * prefix + (half ^ (draw() >> 63));
  }
  return (prefix << (32 - kStratifiedBits) | draw() >> (32 + kStratifiedBits)) & 0xFFFFFFFF;
}

static constexpr uint64_t get_holdout_key(const Holdout& holdout, int axis, uint64_t index) {
  index += axis == 0 ? holdout.row_offset : holdout.column_offset;
  if (holdout.group_count == 0) return (axis == 0 ? holdout.seed : 0) + index * get_hash_step(axis);
  const uint64_t stream = splitmix_rounds(holdout.seed + get_hash_step(axis));
  return draw_stratified_fraction(stream, index) * holdout.group_count >> 32;
}

// `key_sum` is a scalar or a SIMD vector. The hash's last step affects the comparison only for values with
// the same leading bits as the threshold, for which it is an XOR with a constant.
template <class Word>
static constexpr auto is_hash_held_out(const Holdout& holdout, Word key_sum) {
  const uint64_t flip = (holdout.threshold >> 31) ^ (holdout.threshold >> 62);
  return (splitmix_rounds(key_sum) ^ flip) < holdout.threshold;
}

// `key_sum` is a uint32_t or a SIMD vector of them.
template <class Word>
static constexpr auto is_group_held_out(const Holdout& holdout, Word key_sum) {
  const auto threshold = static_cast<uint32_t>(holdout.threshold);
  return (key_sum < threshold) | (key_sum - holdout.group_count < threshold);
}

static constexpr bool is_held_out(const Holdout& holdout, uint64_t key_sum) {
  return holdout.group_count ? is_group_held_out(holdout, static_cast<uint32_t>(key_sum))
                             : is_hash_held_out(holdout, key_sum);
}

}  // namespace rml
