// Extracts a block's training or test entries as a new block, so that other kernels need not handle
// hold-outs.
#pragma once

#include <bit>

#include "cpu/kernels/holdout_bits.hpp"
#include "cpu/kernels/major_reader.hpp"
#include "cpu/kernels/part_sums.hpp"

namespace rml::RML_ISA {

template <class T>
class BlockSplitter {
 public:
  BlockSplitter(const KernelArguments<T>& args, const Block<T>& block, Arena& arena)
      : args_(args),
        block_(block),
        holdout_bits_(args),
        is_test_(args.config.holdout.part == Holdout::Part::test),
        arena_(arena),
        start_(allocate_zeros<int64_t>(arena, block.count + 1)) {}

  Block<T> split() {
    Block<T> part = block_;
    if (args_.holdout.has_group_sums || block_.layout == Layout::implicit_missing) {
      // The other part's entries are in none of the pass's sums, so they can be implicit.
      block_.layout == Layout::dense ? mask_dense(0) : filter_stored();
    } else if (is_test_) {
      merge_stored();
      part.layout = Layout::implicit_missing;
    } else if (block_.layout == Layout::dense) {
      mask_dense(kMissing);
      part.stores_missing = true;
    } else if (args_.explicit_zeros.minor_count > 0 && !args_.closed_form_zeros.exist) {
      // No closed form counts the held-out zeros, so they need not be stored and then subtracted.
      filter_stored();
      part.excluded_zeros = compute_holdout_bits();
    } else {
      merge_stored();
      part.stores_missing = true;
    }
    part.start = start_, part.index = index_, part.value = value_;
    return part;
  }

 private:
  static constexpr ByteTable kByteTable{};
  static constexpr T kMissing = std::numeric_limits<T>::quiet_NaN();

  int64_t get_stored_count() const { return block_.start[block_.count] - block_.start[0]; }

  void allocate_block(int64_t count) {
    index_ = allocate<int32_t>(arena_, count + kMaxLanes);
    value_ = allocate<T>(arena_, count + 1);
  }

  const uint64_t* compute_holdout_bits() const {
    uint64_t* const bits = allocate_zeros<uint64_t>(arena_, block_.count * holdout_bits_.words);
    for (int l = 0; l < block_.count; ++l) {
      if (is_active(args_, block_.first + l))
        holdout_bits_.fill(block_.first + l, bits + l * holdout_bits_.words);
    }
    return bits;
  }

  // Keeps the stored entries that are in the part.
  void filter_stored() {
    allocate_block(get_stored_count() + kMaxLanes);
    for (int l = 0; l < block_.count; ++l) {
      int64_t e = block_.start[l], count = start_[l];
      const int64_t major_index = block_.first + l,
                    end = is_active(args_, major_index) ? block_.start[l + 1] : e;
      if (args_.holdout.minor_groups) filter_packets(major_index, e, end, count);
      for (; e < end; ++e) {
        index_[count] = block_.index[e], value_[count] = block_.value[e];
        count += holdout_bits_.contains(major_index, block_.index[e]) == is_test_;
      }
      start_[l + 1] = count;
    }
  }

  // The same for the whole packets from entry `e` on, where the instruction set can gather and permute.
  // Advances `e` and `count`.
  RML_INLINE void filter_packets([[maybe_unused]] int64_t major_index, [[maybe_unused]] int64_t& e,
                                 [[maybe_unused]] int64_t end, [[maybe_unused]] int64_t& count) const {
#ifdef __AVX2__
    using Words = RowVec<uint32_t>;
    const Holdout holdout = args_.config.holdout;
    const uint32_t major_group = args_.holdout.major_groups[major_index], flip = is_test_ ? 0 : 0xFF;
    const uint32_t* const groups = args_.holdout.minor_groups;
    const int32_t* const index = block_.index;
    const T* const value = block_.value;
    int32_t* const part_index = index_;
    T* const part_value = value_;
    for (; e + 8 <= end; e += 8) {
      const int32_t* const i = index + e;
      const Words minor_groups(groups[i[0]], groups[i[1]], groups[i[2]], groups[i[3]], groups[i[4]],
                               groups[i[5]], groups[i[6]], groups[i[7]]);
      const uint64_t selected = is_group_held_out(holdout, minor_groups + major_group).mask() ^ flip;
      const int32_t* const lanes = kByteTable.indices[selected];
      const auto order = RowVec<int32_t>::load_aligned(lanes);
      RowVec<int32_t>(_mm256_permutevar8x32_epi32(RowVec<int32_t>::load_unaligned(i), order))
          .store_unaligned(part_index + count);
      if constexpr (std::is_same_v<T, float>) {
        _mm256_storeu_ps(part_value + count, _mm256_permutevar8x32_ps(_mm256_loadu_ps(value + e), order));
      } else {
        for (int lane = 0; lane < 8; ++lane) part_value[count + lane] = value[e + lanes[lane]];
      }
      count += std::popcount(selected);
    }
#endif
  }

  // Replaces the held-out values.
  void mask_dense(T replacement) {
    value_ = allocate<T>(arena_, get_stored_count());
    std::memcpy(value_, block_.value + block_.start[0], get_stored_count() * sizeof(T));
    uint64_t* const bits = allocate<uint64_t>(arena_, holdout_bits_.words);
    int32_t* const held_out = allocate<int32_t>(arena_, holdout_bits_.words * 64 + kMaxLanes);
    for (int l = 0; l < block_.count; ++l) {
      start_[l + 1] = block_.start[l + 1] - block_.start[0];
      holdout_bits_.fill(block_.first + l, bits);
      for (int64_t e = list_set_bits(bits, holdout_bits_.words, held_out); e-- > 0;)
        value_[start_[l] + held_out[e]] = replacement;
    }
  }

  // The test part stores the held-out entries. The training part stores them as missing values, among the
  // others.
  void merge_stored() {
    const int64_t words = holdout_bits_.words;
    const uint64_t* const held_out = compute_holdout_bits();
    uint64_t* const union_bits = allocate<uint64_t>(arena_, words);
    int64_t* const word_offsets = allocate<int64_t>(arena_, words);
    int64_t capacity = is_test_ ? 0 : get_stored_count();
    for (int64_t w = 0; w < block_.count * words; ++w) capacity += std::popcount(held_out[w]);
    allocate_block(capacity);
    for (int l = 0; l < block_.count; ++l) {
      start_[l + 1] = start_[l];
      if (!is_active(args_, block_.first + l)) continue;
      const uint64_t* const bits = held_out + l * words;
      const int64_t begin = block_.start[l], end = block_.start[l + 1], first = start_[l];
      std::memcpy(union_bits, bits, words * sizeof(uint64_t));
      for (int64_t e = begin; !is_test_ && e < end; ++e)
        union_bits[block_.index[e] >> 6] |= uint64_t{1} << (block_.index[e] & 63);
      const int64_t output_end = start_[l + 1] = first + list_set_bits(union_bits, words, index_ + first);
      for (int64_t e = first; e < output_end; ++e)
        value_[e] = !block_.index ? block_.value[begin + index_[e]] : is_test_ ? 0 : kMissing;
      if (!block_.index) continue;
      for (int64_t w = 0, position = first; w < words; position += std::popcount(union_bits[w++]))
        word_offsets[w] = position;
      for (int64_t e = begin; e < end; ++e) {
        const int32_t minor_index = block_.index[e];
        const int64_t position =
            word_offsets[minor_index >> 6] +
            std::popcount(union_bits[minor_index >> 6] & ((uint64_t{1} << (minor_index & 63)) - 1));
        value_[has_bit(bits, minor_index) == is_test_ ? position : capacity] = block_.value[e];
      }
    }
  }

  const KernelArguments<T>& args_;
  const Block<T>& block_;
  const HoldoutBits holdout_bits_;
  const bool is_test_;
  Arena& arena_;
  int64_t* start_;
  int32_t* index_ = nullptr;
  T* value_ = nullptr;
};

}  // namespace rml::RML_ISA
