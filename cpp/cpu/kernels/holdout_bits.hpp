// Finds the entries of one row or column that are held out.
#pragma once

#include "cpu/simd/bits.hpp"

namespace rml::RML_ISA {

// A WordHasher sets a word: a bit for each of the 64 key sums start, start + step and so on.
class ScalarWordHasher {
 public:
  ScalarWordHasher(const Holdout& holdout, uint64_t step) : holdout_(holdout), step_(step) {}

  void operator()(uint64_t start, uint64_t& word) const {
    uint64_t bits = 0;
#pragma GCC unroll 8
    for (int n = 63; n >= 0; --n) bits = 2 * bits + is_hash_held_out(holdout_, start + n * step_);
    word = bits;
  }

 protected:
  const Holdout holdout_;
  const uint64_t step_;
};

#if defined(__AVX512F__)

class WordHasher : ScalarWordHasher {
 public:
  using ScalarWordHasher::ScalarWordHasher;

  RML_INLINE void operator()(uint64_t start, uint64_t& word) const {
    using Words = Vec<uint64_t>;
    Words position = Words(0, 1, 2, 3, 4, 5, 6, 7) * step_ + start;
    uint8_t* const bytes = reinterpret_cast<uint8_t*>(&word);
    for (int n = 0; n < 8; ++n, position += 8 * step_)
      bytes[n] = static_cast<uint8_t>(is_hash_held_out(holdout_, position).mask());
  }
};

#elif defined(__AVX2__)

// AVX2 has no 64-bit product, so this estimates the hashes' upper halves, eight at a time. It falls back to
// the scalar hash where the estimate is inconclusive: for about 1% of the words.
class WordHasher : ScalarWordHasher {
 public:
  WordHasher(const Holdout& holdout, uint64_t step)
      : ScalarWordHasher(holdout, step), midpoint_(static_cast<uint32_t>(holdout.threshold >> 33)) {}

  RML_INLINE void operator()(uint64_t start, uint64_t& word) const {
    // Two short loops run faster than one long chain of dependent steps.
    Halves products[8];
    Words position = Words(0, step_, 4 * step_, 5 * step_) + start;
    for (int n = 0; n < 8; ++n, position += 8 * step_)
      products[n] = compute_first_product(position, position + 2 * step_);
    uint8_t* const bytes = reinterpret_cast<uint8_t*>(&word);
    Half min_margin(~0u);
    for (int n = 0; n < 8; ++n) {
      // A hash is held out if it is within `midpoint_` of `midpoint_`. A negative margin guarantees that.
      const Half offset = estimate_second_product(products[n]) - (midpoint_ - kMaxError / 2);
      const Half margin = Half(_mm256_abs_epi32(offset)) - (midpoint_ - kUncertainty / 2);
      bytes[n] = static_cast<uint8_t>(_mm256_movemask_ps(_mm256_castsi256_ps(margin)));
      min_margin = min(min_margin, margin);
    }
    if (midpoint_ <= kUncertainty || any((min_margin & -kUncertainty) == 0u))
      ScalarWordHasher::operator()(start, word);
  }

 private:
  using Words = Vec<uint64_t>;
  using Half = Vec<uint32_t>;
  struct Halves {
    Half low, high;
  };
  static constexpr uint32_t kMaxError = 3 << 16, kUncertainty = 4 << 16;

  // Of a[0], a[1], b[0], b[1], a[2] and so on.
  RML_INLINE static Halves split_halves(Words a, Words b) {
    const __m256 x = _mm256_castsi256_ps(a), y = _mm256_castsi256_ps(b);
    return {_mm256_castps_si256(_mm256_shuffle_ps(x, y, 0x88)),
            _mm256_castps_si256(_mm256_shuffle_ps(x, y, 0xDD))};
  }

  RML_INLINE static Half compute_cross_terms(Halves z, uint64_t multiplier) {
    return z.low * static_cast<uint32_t>(multiplier >> 32) + z.high * static_cast<uint32_t>(multiplier);
  }

  RML_INLINE static Halves compute_first_product(Words a, Words b) {
    const auto [shift, multiplier] = kSplitMixRounds[0];
    a ^= a >> shift, b ^= b >> shift;
    const Halves low_products =
        split_halves(_mm256_mul_epu32(a, Words(multiplier)), _mm256_mul_epu32(b, Words(multiplier)));
    return {low_products.low, low_products.high + compute_cross_terms(split_halves(a, b), multiplier)};
  }

  // The upper half, underestimated by less than kMaxError.
  RML_INLINE static Half estimate_second_product(Halves z) {
    const auto [shift, multiplier] = kSplitMixRounds[1];
    z = {z.low ^ (z.low >> shift) ^ (z.high << (32 - shift)), z.high ^ (z.high >> shift)};
    return compute_cross_terms(z, multiplier) +
           Half(_mm256_mulhi_epu16(z.low, Half(multiplier & 0xFFFF0000)));
  }

  const uint32_t midpoint_;
};

#else

using WordHasher = ScalarWordHasher;

#endif

// A bit for each minor index, set if the entry is held out.
class HoldoutBits {
 public:
  template <class T>
  explicit HoldoutBits(const KernelArguments<T>& args)
      : words((args.minor_count + 63) / 64),
        holdout_(args.config.holdout),
        axis_(args.axis),
        minor_count_(args.minor_count),
        major_groups_(args.holdout.major_groups),
        minor_groups_(args.holdout.minor_groups) {}

  bool contains(int64_t major_index, int64_t minor_index) const {
    if (minor_groups_)
      return is_group_held_out(holdout_, major_groups_[major_index] + minor_groups_[minor_index]);
    return is_hash_held_out(holdout_, get_key_sum(major_index, minor_index));
  }

  void fill(int64_t major_index, uint64_t* bits) const {
    minor_groups_ ? compare_groups(major_index, bits) : hash_entries(major_index, bits);
    clear_tail(bits);
  }

  void clear_tail(uint64_t* bits) const { bits[words - 1] &= ~uint64_t{0} >> (words * 64 - minor_count_); }

  const int64_t words;

 private:
  uint64_t get_key_sum(int64_t major_index, int64_t minor_index) const {
    return get_holdout_key(holdout_, axis_, major_index) +
           get_holdout_key(holdout_, other(axis_), minor_index);
  }

  void hash_entries(int64_t major_index, uint64_t* bits) const {
    const uint64_t step = get_hash_step(other(axis_)), start = get_key_sum(major_index, 0);
    const WordHasher hasher(holdout_, step);
    for (int64_t w = 0, end = words; w < end; ++w) hasher(start + 64 * w * step, bits[w]);
  }

  void compare_groups(int64_t major_index, uint64_t* bits) const {
    const Holdout holdout = holdout_;
    const uint32_t major_group = major_groups_[major_index];
    const uint32_t* groups = minor_groups_;
    for (int64_t w = 0, end = words; w < end; ++w, groups += 64) {
      uint64_t word = 0;
      for (int n = 0; n < 64; n += kLanes<uint32_t>)
        word |= uint64_t{is_group_held_out(holdout, load(groups + n) + major_group).mask()} << n;
      bits[w] = word;
    }
  }

  const Holdout holdout_;
  const Axis axis_;
  const int64_t minor_count_;
  const uint32_t *const major_groups_, *const minor_groups_;
};

}  // namespace rml::RML_ISA
