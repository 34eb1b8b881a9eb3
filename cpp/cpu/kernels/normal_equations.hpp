#pragma once

#include "cpu/kernels/holdout.hpp"
#include "cpu/kernels/quadratic.hpp"
#include "cpu/kernels/tile.hpp"

namespace rml::RML_ISA {

template <int Width, class T, class Stride>
RML_INLINE void add_sparse_rows(const T* rows, Stride stride, const int32_t* index, const T* value,
                                int64_t count, double* sums) {
  using R = std::conditional_t<Width % kLanes<T> == 0, Vec<T>, RowVec<T>>;
  constexpr int Vectors = Width / R::size,
                chains = Vectors < 3 ? 4 : 2;  // independent sums hide the latency of each
  R sum[chains][Vectors] = {};
  const auto add = [&](int chain, int64_t e) {
    const T* row = rows + index[e] * stride;
    for (int v = 0; v < Vectors; ++v)
      sum[chain][v] = fma(R(value[e]), R::load_unaligned(row + v * R::size), sum[chain][v]);
  };
  int64_t e = 0;
  for (; e + chains <= count; e += chains) {
    for (int chain = 0; chain < chains; ++chain) add(chain, e + chain);
  }
  for (; e < count; ++e) add(0, e);
  T total[Vectors * R::size];
  for (int v = 0; v < Vectors; ++v) {
    for (int chain = 1; chain < chains; ++chain) sum[0][v] += sum[chain][v];
    sum[0][v].store_unaligned(total + v * R::size);
  }
  for (size_t a = 0; a < Vectors * R::size; ++a) sums[a] += total[a];
}

// sums += the fixed factor's rows at `index`, weighted by `value`.
template <class T>
void add_sparse_rows(const KernelArguments<T>& args, const int32_t* index, const T* value, int64_t count,
                     double* sums) {
  constexpr int width = RowVec<T>::size;
  constexpr int64_t chunk_size = 1024;
  for (int64_t e = 0; e < count; e += chunk_size) {
    for (int a = 0; a < args.rank; a += 4 * width) {
      const auto add = [&]<int Vectors>() {
        const auto with_stride = [&](auto stride) RML_LAMBDA {
          add_sparse_rows<Vectors * width>(args.rows + a, stride, index + e, value + e,
                                           min_value(chunk_size, count - e), sums + a);
        };
        // A constant stride saves a multiplication per entry.
        if (args.padded_rank == Vectors * width)
          return with_stride(std::integral_constant<int64_t, Vectors * width>());
        with_stride(int64_t{args.padded_rank});
      };
      switch ((args.rank - a + width - 1) / width) {
        case 1:
          add.template operator()<1>();
          break;
        case 2:
          add.template operator()<2>();
          break;
        case 3:
          add.template operator()<3>();
          break;
        default:
          add.template operator()<4>();
      }
    }
  }
}

// The normal equations of a block's major indices, over their observed entries.
template <class T>
class NormalEquations {
 public:
  NormalEquations(const KernelArguments<T>& args, const Block<T>& block, Arena& arena)
      : args_(args),
        block_(block),
        row_gram_(args.rows, args.minor_count, args.rank, args.padded_rank, arena),
        right_sides_(allocate_zeros<double>(arena, int64_t{block.count + 2} * args.padded_rank)),
        holdout_bits_(args),
        missing_bits_(block.stores_missing || applies_holdout(args, block)
                          ? allocate_zeros<uint64_t>(arena, block.count * holdout_bits_.words)
                          : nullptr),
        selected_rows_(missing_bits_ ? allocate<int32_t>(arena, args.minor_count + kMaxLanes) : nullptr),
        held_out_bits_(missing_bits_ ? allocate<uint64_t>(arena, holdout_bits_.words) : nullptr) {
    const T* values = missing_bits_ ? mark_missing(arena) : block.value + block.start[0];
    if (block.layout == Layout::dense) {
      multiply_dense(values);
      return;
    }
    for (int l = 0; l < block.count; ++l) {
      add_sparse_rows(args, block.index + block.start[l], values + (block.start[l] - block.start[0]),
                      block.start[l + 1] - block.start[l], right_sides_ + l * args.padded_rank);
    }
  }

  // Without sums by group, these equations exclude held-out entries themselves, which is cheaper than
  // splitting the block first.
  static bool applies_holdout(const KernelArguments<T>& args, const Block<T>& block) {
    return args.config.op == Op::least_squares && args.config.holdout.part == Holdout::Part::train &&
           block.layout != Layout::implicit_missing && !args.holdout.has_group_sums;
  }

  bool has_shared_gram() const {
    return !missing_bits_ && block_.layout != Layout::implicit_missing && !args_.holdout.has_group_sums;
  }
  const double* get_right_side(int l) const { return right_sides_ + l * args_.padded_rank; }

  // Fills the lower triangle of a lane that holds zeros.
  void write_hessian(int l, const LaneHessian<T>& hessian, int lane) const {
    write_gram(l, hessian, lane);
    if (const T weight = args_.config.update.missing_weight; weight > 0) {
      for (int a = 0; a < args_.rank; ++a) {
        for (int b = 0; b <= a; ++b)
          hessian(a, b, lane) += weight * (args_.gram[a * args_.rank + b] - hessian(a, b, lane));
      }
    }
  }

  // The same without UpdateOptions::missing_weight.
  void write_gram(int l, const LaneHessian<T>& hessian, int lane) const {
    const auto add_rows = [&](const int32_t* rows, int64_t count, T sign) {
      row_gram_(
          count, [=](int64_t e) { return rows[e]; },
          [&](int a, int b, T partial_sum) { hessian(a, b, lane) += sign * partial_sum; });
    };
    const int64_t start = block_.start[l];
    if (block_.layout == Layout::implicit_missing) {
      if (missing_bits_) return add_rows(selected_rows_, list_observed_stored(l), 1);
      return add_rows(block_.index + start, block_.start[l + 1] - start, 1);
    }
    if (!missing_bits_) return copy_full_gram(l, hessian, lane);
    const int64_t missing_count = list_set_bits(get_missing_bits(l), holdout_bits_.words, selected_rows_);
    if (2 * missing_count < get_part_size(args_, block_.first + l)) {
      add_rows(selected_rows_, missing_count, -1);
      if (add_full_gram(l, hessian, lane)) return;
    }
    add_rows(selected_rows_, list_observed(l), 1);
  }

 private:
  uint64_t* get_missing_bits(int l) const { return missing_bits_ + l * holdout_bits_.words; }

  // Returns the values with zeros for the missing ones.
  const T* mark_missing(Arena& arena) const {
    T* const zero_filled = allocate<T>(arena, block_.start[block_.count] - block_.start[0]);
    for (int l = 0; l < block_.count; ++l) {
      const int64_t start = block_.start[l],
                    count = block_.index ? block_.start[l + 1] - start : args_.minor_count;
      const T* const values = block_.value + start;
      const int32_t* const index = block_.index ? block_.index + start : nullptr;
      const auto get_minor_index = [index](int64_t e) { return index ? index[e] : e; };
      uint64_t* const missing = get_missing_bits(l);
      if (applies_holdout(args_, block_)) holdout_bits_.fill(block_.first + l, missing);
      for (int64_t e = 0; block_.stores_missing && e < count; ++e)
        missing[get_minor_index(e) >> 6] |= uint64_t{values[e] != values[e]} << (get_minor_index(e) & 63);
      T* const out = zero_filled + (start - block_.start[0]);
      using Bits = xsimd::as_unsigned_integer_t<T>;
      for (int64_t e = 0; e < count; ++e)  // a branch here would be unpredictable
        out[e] = std::bit_cast<T>(std::bit_cast<Bits>(values[e]) &
                                  (Bits{has_bit(missing, get_minor_index(e))} - 1));
      clear(out + count, block_.start[l + 1] - start - count);
    }
    return zero_filled;
  }

  void multiply_dense(const T* values) const {
    const int64_t packets = count_packets<T>(args_.minor_count), stride = block_.start[1] - block_.start[0];
    for (int64_t first = 0; first < packets; first += kChunk) {
      for (int l = 0; l < block_.count; l += 3) {
        const T* block_values[3];
        double* sums[3];
        for (int r = 0; r < 3; ++r) {
          block_values[r] = values + min_value(l + r, block_.count - 1) * stride + first * kLanes<T>;
          sums[r] = right_sides_ + (l + r) * args_.padded_rank;
        }
        add_weighted_sums<3>(get_tile(args_, args_.tile).from(first), min_value(kChunk, packets - first),
                             block_values, sums);
      }
    }
  }

  int64_t list_observed(int l) const {
    uint64_t* const bits = get_missing_bits(l);
    for (int64_t w = 0; w < holdout_bits_.words; ++w) bits[w] = ~bits[w];
    if (args_.holdout.has_group_sums) {
      const uint64_t flip = args_.config.holdout.part == Holdout::Part::test ? 0 : ~uint64_t{0};
      holdout_bits_.fill(block_.first + l, held_out_bits_);
      for (int64_t w = 0; w < holdout_bits_.words; ++w) bits[w] &= held_out_bits_[w] ^ flip;
    }
    holdout_bits_.clear_tail(bits);
    return list_set_bits(bits, holdout_bits_.words, selected_rows_);
  }

  int64_t list_observed_stored(int l) const {
    int64_t count = 0;
    for (int64_t e = block_.start[l]; e < block_.start[l + 1]; ++e) {
      selected_rows_[count] = block_.index[e];
      count += block_.value[e] == block_.value[e];
    }
    return count;
  }

  void copy_full_gram(int l, const LaneHessian<T> hessian, int lane) const {
    const SharedHessian<T> full{get_part_gram(args_, block_.first + l), args_.rank};
    for (int a = 0; a < full.stride; ++a) {
      for (int b = 0; b <= a; ++b) hessian(a, b, lane) = full(a, b, lane);
    }
  }

  // Returns false and zeros the lane if the missing entries hold nearly all of a factor, since the difference
  // would be rounding error.
  bool add_full_gram(int l, const LaneHessian<T>& hessian, int lane) const {
    const SharedHessian<T> full{get_part_gram(args_, block_.first + l), args_.rank};
    bool is_accurate = true;
    for (int a = 0; a < args_.rank; ++a) is_accurate &= -hessian(a, a, lane) <= T(0.99) * full(a, a, lane);
    for (int a = 0; a < args_.rank; ++a) {
      for (int b = 0; b <= a; ++b)
        hessian(a, b, lane) = is_accurate ? hessian(a, b, lane) + full(a, b, lane) : 0;
    }
    return is_accurate;
  }

  const KernelArguments<T>& args_;
  const Block<T>& block_;
  RowGram<T> row_gram_;
  double* right_sides_;
  const HoldoutBits holdout_bits_;
  uint64_t* missing_bits_;  // a bit set per major index
  int32_t* selected_rows_;
  uint64_t* held_out_bits_;  // of one major index
};

template <class T>
void multiply(const KernelArguments<T>& args, const Block<T>& block, Arena& arena) {
  const NormalEquations<T> equations(args, block, arena);
  for (int l = 0; l < block.count; ++l) {
    std::memcpy(args.solution + (block.first + l) * args.rank, equations.get_right_side(l),
                args.rank * sizeof(double));
  }
}

}  // namespace rml::RML_ISA
