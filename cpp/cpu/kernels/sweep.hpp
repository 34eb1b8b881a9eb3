// Visits the means at a sparse block's zeros, holding only one chunk of a few major indices at a time.
#pragma once

#include <atomic>

#include "cpu/kernels/holdout.hpp"

namespace rml::RML_ISA {

template <class T>
class ZeroSweep {
 public:
  static constexpr int kGroupSize = 3;  // major indices that share each load of the tile

  struct Group {
    int count;
    int local_index[kGroupSize];  // in the block
    Entries<T> entries[kGroupSize];
    Tile<T> tile;
  };

  ZeroSweep(const KernelArguments<T>& args, const Block<T>& block, Arena& arena)
      : args_(args),
        block_(block),
        local_indices_(allocate<int>(arena, block.count)),
        cursor_(allocate<int64_t>(arena, block.count)),
        x_(allocate<T>(arena, int64_t{block.count} * args.rank)),
        buffer_(allocate_zeros<T>(arena, kGroupSize * kBufferSize)) {
    for (int l = 0; l < block.count; ++l) {
      if (!is_active(args, block.first + l) || !has_explicit_zeros(args, block.first + l)) continue;
      move_cursor(l, block.start[l]);
      load_coefficients(args, block.first + l, x_ + l * args.rank);
      local_indices_[count_++] = l;
    }
  }

  // The group's entries include the means of stored entries until zero_stored_entries() is called, once.
  template <class Visit>
  void run(Visit visit) {
    for (begin_ = 0; count_ > 0 && begin_ < args_.explicit_zeros.minor_count; begin_ += kEntries) {
      end_ = min_value(begin_ + kEntries, args_.explicit_zeros.minor_count);
      for (int first = 0; first < count_; first += kGroupSize) visit(load_group(first));
    }
  }

  void zero_stored_entries(const Group& group, int member) {
    const ExplicitZeros<T>& explicit_zeros = args_.explicit_zeros;
    const int l = group.local_index[member];
    const int32_t* const index = block_.index;
    const int64_t stored_end = block_.start[l + 1];
    const int32_t begin = begin_,
                  last = explicit_zeros.minor_indices ? explicit_zeros.minor_indices[end_ - 1] : end_ - 1;
    T* const values = group.entries[member].mu;
    int64_t e = cursor_[l];
    const int32_t* const position = explicit_zeros.minor_indices ? explicit_zeros.position : nullptr;
    // Entries beyond the chunk are written to a dummy element, which avoids an unpredictable branch at the
    // chunk's end.
    const auto zero_means = [&](auto get_position) RML_LAMBDA {
      using Run = RowVec<int32_t>;
      for (constexpr int run = Run::size; e + run <= stored_end;) {
        // Some processors delay a load until the addresses of earlier stores are known, so all offsets are
        // computed first.
        uint32_t offsets[run];
        for (int i = 0; i < run; ++i)
          offsets[i] = min_value<uint32_t>(get_position(index[e + i]) - begin, kEntries);
        const uint32_t beyond_mask = (Run::load_unaligned(index + e) > last).mask();
        std::atomic_signal_fence(std::memory_order_seq_cst);
        for (int i = 0; i < run; ++i) values[offsets[i]] = 0;
        if (beyond_mask) return void(e += std::countr_zero(beyond_mask));
        e += run;
      }
      for (; e < stored_end && index[e] <= last; ++e)
        values[min_value<uint32_t>(get_position(index[e]) - begin, kEntries)] = 0;
    };
    position ? zero_means([&](int32_t minor_index) { return position[minor_index]; })
             : zero_means([](int32_t minor_index) { return minor_index; });
    move_cursor(l, e);
    if (!block_.excluded_zeros) return;
    int32_t excluded[kEntries + kMaxLanes];
    const uint64_t* const bits =
        block_.excluded_zeros + l * ((explicit_zeros.minor_count + 63) / 64) + begin / 64;
    for (int64_t h = list_set_bits(bits, (end_ - begin + 63) / 64, excluded); h-- > 0;)
      values[excluded[h]] = 0;
  }

 private:
  static constexpr int64_t kEntries = kChunk * kLanes<T>;
  // After the means: one packet for the dummy element, and three for constants.
  static constexpr int64_t kBufferSize = kEntries + 4 * kLanes<T>;

  void move_cursor(int l, int64_t e) {
    cursor_[l] = e;
    prefetch_all(block_.index + e, min_value<int64_t>(64, block_.start[l + 1] - e));  // for the next chunk
  }

  const Group& load_group(int first) {
    const ExplicitZeros<T>& explicit_zeros = args_.explicit_zeros;
    Group& group = group_;
    group.count = min_value(kGroupSize, count_ - first);
    group.tile = get_tile(args_, explicit_zeros.tile).from(begin_ / kLanes<T>);
    for (int member = 0; member < kGroupSize; ++member) {
      const int l = group.local_index[member] = local_indices_[min_value(first + member, count_ - 1)];
      Entries<T>& entries = group.entries[member];
      entries.mu = buffer_ + member * kBufferSize;
      entries.packets = count_packets<T>(end_ - begin_);
      project(group.tile, member < group.count ? entries.packets : 0, x_ + l * args_.rank, entries.mu);
      entries.dispersion =
          get_stream(explicit_zeros.dispersion, block_.first + l, begin_, entries.mu + kEntries + kLanes<T>);
      const bool is_inflated =
          explicit_zeros.dropout.per_minor || args_.config.op == Op::dropout_derivatives ||
          (explicit_zeros.dropout.per_major && explicit_zeros.dropout.per_major[block_.first + l] > 0);
      entries.dropout = is_inflated ? get_stream(explicit_zeros.dropout, block_.first + l, begin_,
                                                 entries.mu + kEntries + 2 * kLanes<T>)
                                    : Stream<T>{};
      if (is_present(explicit_zeros.poisson_weight)) {
        entries.poisson_weight = get_stream(explicit_zeros.poisson_weight, block_.first + l, begin_,
                                            entries.mu + kEntries + 3 * kLanes<T>);
      }
    }
    return group;
  }

  const KernelArguments<T>& args_;
  const Block<T>& block_;
  int* local_indices_;
  int64_t* cursor_;
  T *x_, *buffer_;
  Group group_;  // reused, since initializing one takes as long as a short chunk
  int count_ = 0;
  int64_t begin_ = 0, end_ = 0;
};

// Calls visit(args) with each part of an expansion's exact zeros as the explicit zeros.
template <class T, class Visit>
void for_each_exact_part(const KernelArguments<T>& args, Visit visit) {
  KernelArguments<T> part = args;
  for (const ExplicitZeros<T>& zeros : args.exact_zeros) {
    part.explicit_zeros = zeros;
    visit(part);
  }
}

}  // namespace rml::RML_ISA
