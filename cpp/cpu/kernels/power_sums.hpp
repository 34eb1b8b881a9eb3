// The two matrix products of a zero expansion: the minor indices are summed into the power sums, and each
// major index is multiplied by them.
#pragma once

#include <new>

#include "cpu/kernels/expansion_index.hpp"
#include "cpu/kernels/major_reader.hpp"

namespace rml::RML_ISA {

template <class T>
int64_t count_monomial_packets(const KernelArguments<T>& args, int degree) {
  return count_packets<T>(args.expansion.monomials.prefix_counts[(degree + 1) * args.rank - 1]);
}

// Of the monomials of one degree, within the power sums.
template <class T>
int64_t get_power_sum_offset(const KernelArguments<T>& args, int dropout_node, int term, int degree) {
  const ExpansionArguments<T>& expansion = args.expansion;
  return (dropout_node * expansion.minor_term_count + term) * expansion.tile_size +
         Tile<T>::size(args.padded_rank, expansion.monomials.offsets[degree]);
}

template <class T>
class PowerSumBuilder {
 public:
  PowerSumBuilder(const KernelArguments<T>& args, T* sums, Arena& arena)
      : args_(args),
        expansion_(args.expansion),
        sums_(sums),
        stride_(Tile<T>::get_stride(args.padded_rank)),
        batch_(allocate<ExpansionIndex<T>>(arena, kBatchSize)),
        weighted_rows_(allocate<T>(arena, kBatchSize * args.padded_rank)) {
    for (int member = 0; member < kBatchSize; ++member)
      new (batch_ + member) ExpansionIndex<T>(args, expansion_.minor, arena);
  }

  // Overwrites the sums with those of a range of minor indices.
  void build(int64_t begin, int64_t end) {
    const int set_count = expansion_.dropout_node_count * expansion_.minor_term_count;
    clear(sums_, set_count * expansion_.tile_size);
    for (int node_count = 1; node_count <= expansion_.max_node_count; ++node_count) {
      for (int64_t index = begin; index < end; ++index) {
        if (expansion_.minor.node_counts[index] != node_count) continue;
        batch_[count_].load_index(indices_[count_] = index);
        if (++count_ == kBatchSize) flush_batch(node_count);
      }
      if (count_ > 0) flush_batch(node_count);
    }
    const int64_t packets = count_packets<T>(expansion_.monomials.offsets[expansion_.max_node_count]);
    for (int64_t p = 0; p < packets; ++p) {
      T multinomials[kLanes<T>];
      for (int lane = 0; lane < kLanes<T>; ++lane)
        multinomials[lane] = static_cast<T>(expansion_.monomials.multinomials[p * kLanes<T> + lane]);
      for (T* tile = sums_; tile < sums_ + set_count * expansion_.tile_size; tile += expansion_.tile_size) {
        for (int a = 0; a < args_.rank; ++a)
          store(tile, p * stride_ + a, load(tile, p * stride_ + a) * load(multinomials));
      }
    }
  }

 private:
  static constexpr int kBatchSize = 8;  // indices that share each load and store of the sums

  void flush_batch(int node_count) {
    const int padded_rank = args_.padded_rank;
    for (int dropout_node = 0; dropout_node < expansion_.dropout_node_count; ++dropout_node) {
      for (int term = 0; term < expansion_.minor_term_count; ++term) {
        for (int degree = 0; degree < node_count; ++degree) {
          for (int member = 0; member < count_; ++member) {
            const T weight = static_cast<T>(batch_[member].get_weight(dropout_node, term, degree));
            const T* const row = args_.rows + indices_[member] * padded_rank;
            for (int a = 0; a < padded_rank; a += RowVec<T>::size)
              (RowVec<T>::load_unaligned(row + a) * weight)
                  .store_unaligned(weighted_rows_ + member * padded_rank + a);
          }
          add_products(degree, sums_ + get_power_sum_offset(args_, dropout_node, term, degree));
        }
      }
    }
    count_ = 0;
  }

  // tile += monomials' * weighted_rows_.
  void add_products(int degree, T* tile) const {
    const int count = count_;
    const int64_t packets = count_monomial_packets(args_, degree), stride = stride_,
                  padded_rank = args_.padded_rank;
    const T* monomials[kBatchSize];
    for (int member = 0; member < count; ++member) monomials[member] = batch_[member].get_monomials(degree);
    for_each_factor_group<true>(args_.rank, [&]<int Width>(int first) RML_LAMBDA {
      const T* const rows = weighted_rows_ + first;
      for (int64_t p = 0; p < packets; ++p) {
        Vec<T> sums[Width] = {};
        for (int member = 0; member < count; ++member) {
          const Vec<T> packet = load(monomials[member], p);
          for (int a = 0; a < Width; ++a)
            sums[a] = fma(packet, Vec<T>(rows[member * padded_rank + a]), sums[a]);
        }
        T* const out = tile + (p * stride + first) * kLanes<T>;
        for (int a = 0; a < Width; ++a) store(out, a, load(out, a) + sums[a]);
      }
    });
  }

  const KernelArguments<T>& args_;
  const ExpansionArguments<T>& expansion_;
  T* const sums_;
  const int64_t stride_;
  ExpansionIndex<T>* const batch_;
  T* const weighted_rows_;
  int64_t indices_[kBatchSize];
  int count_ = 0;
};

template <class T>
void sum_powers(const KernelArguments<T>& args, int64_t begin, int64_t end, T* sums, Arena& arena) {
  PowerSumBuilder<T>(args, sums, arena).build(begin, end);
}

// Adds the terms of the expanded entries to the zero totals of a range of major indices.
template <class T>
void add_expanded_zeros(const KernelArguments<T>& args, int64_t begin, int64_t end, Arena& arena) {
  const ExpansionArguments<T>& expansion = args.expansion;
  const int rank = args.rank;
  ExpansionIndex<T> major(args, expansion.major, arena);
  double* const gradient = allocate<double>(arena, args.padded_rank);
  T* const x = allocate<T>(arena, rank);
  for (int64_t index = begin; index < end; ++index) {
    const int node_count = expansion.major.node_counts[index];
    if (node_count == 0) continue;
    major.load_index(index);
    if (!expansion.is_gradient) load_coefficients(args, index, x);
    double* const totals = get_zero_totals(args, index);
    for (int dropout_node = 0; dropout_node < expansion.dropout_node_count; ++dropout_node) {
      for (int minor_term = 0; minor_term < expansion.minor_term_count; ++minor_term) {
        for (int degree = 0; degree < node_count; ++degree) {
          // The sum of the minor rows, each times that power of its mean.
          const T* const monomials = major.get_monomials(degree);
          clear(gradient, args.padded_rank);
          add_weighted_sums<1>(
              get_tile(args,
                       expansion.power_sums + get_power_sum_offset(args, dropout_node, minor_term, degree)),
              count_monomial_packets(args, degree), &monomials, &gradient);
          if (expansion.is_gradient) {
            const double weight = major.get_weight(dropout_node, 0, degree);
            for (int a = 0; a < rank; ++a) totals[a] += weight * gradient[a];
            continue;
          }
          double power_sum = 0;
          for (int a = 0; a < rank; ++a) power_sum += x[a] * gradient[a];
          for (int term = minor_term; term < expansion.term_count; term += expansion.minor_term_count)
            totals[term] += major.get_weight(dropout_node, term, degree) * power_sum;
        }
      }
    }
  }
}

}  // namespace rml::RML_ISA
