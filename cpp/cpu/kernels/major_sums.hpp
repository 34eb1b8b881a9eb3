// Sums over all the observed entries of each major index: the stored ones and the implicit zeros.
#pragma once

#include <cmath>

#include "cpu/kernels/counts.hpp"
#include "cpu/kernels/sum_terms.hpp"
#include "cpu/kernels/sweep.hpp"

namespace rml::RML_ISA {

// `copies` zeros with one mean, whose terms add up to those of all closed-form zeros of a major index.
struct PooledZeros {
  double mean, copies;
};

template <class T>
PooledZeros pool_zeros(const KernelArguments<T>& args, int64_t major_index, const Entries<T>& stored,
                       const T* x) {
  const T* const gram = get_part_gram(args, major_index);
  const double* const sums = get_part_sums(args, major_index);
  double stored_sums[2] = {}, total = 0, squares = 0;
  accumulate<2, T>(stored.packets, stored_sums, [&](int64_t p, Vec<T>* lanes) {
    const Vec<T> mu = load(stored.mu, p);
    lanes[0] = fma(mu, stored.linear[p], lanes[0]);
    lanes[1] = fma(mu, mu, lanes[1]);
  });
  for (int a = 0; a < args.rank; ++a) {
    double product = 0;
    for (int b = 0; b < (args.gram ? args.rank : 0); ++b) product += double{gram[a * args.rank + b]} * x[b];
    squares += product * x[a];
    total += sums[a] * x[a];
  }
  total = max_value(total - stored_sums[0], 0.0), squares = max_value(squares - stored_sums[1], 0.0);
  if (get_traits(args.config.family).zero_term == ZeroTerm::quadratic) return {std::sqrt(squares), 1};
  if (!args.gram || total == 0) return {total, 1};
  // A term that is nearly linear needs the means' squares to match as well.
  const double mean = min_value(max_value(squares / total, total / args.minor_count), total);
  return {mean, total / mean};
}

// `sums` has kMaxSums for each major index of the block.
template <class T>
void add_explicit_zeros(const KernelArguments<T>& args, const Block<T>& block, const SumTerms<T>& terms,
                        double* sums, Arena& arena) {
  ZeroSweep<T> sweep(args, block, arena);
  sweep.run([&](const auto& group) {
    for (int member = 0; member < group.count; ++member) {
      sweep.zero_stored_entries(group, member);
      terms.add(group.entries[member], sums + group.local_index[member] * kMaxSums);
    }
  });
}

// A zero's derivatives in the dropout grow exponentially with its mean, and would cancel at large stored
// entries. So for that op the zero totals cover only the expanded entries, and the others are swept by block.
constexpr bool totals_include_exact_zeros(Op op) { return op != Op::dropout_derivatives; }

// Adds a major index's stored entries to the zero totals, in place of their zero terms. Overwrites the means.
template <class T>
void add_stored_to_totals(const KernelArguments<T>& args, const Block<T>& block, int l, Entries<T> entries,
                          const SumTerms<T>& terms, double* sums) {
  const double* const totals = get_zero_totals(args, block.first + l);
  for (int n = 0; n < args.expansion.term_count; ++n) sums[n] += totals[n];
  const bool may_have_missing = block.stores_missing || args.config.outlier_threshold > 0;
  if (!may_have_missing && terms.add_excess(entries, sums)) return;
  terms.add(entries, sums);
  if (!totals_include_exact_zeros(args.config.op)) {
    if (args.expansion.major.node_counts[block.first + l] == 0) return;
    const int32_t* const index = block.index + block.start[l];
    const T* const is_expanded = args.closed_form_zeros.gradient.per_minor;
    for (int64_t e = 0; e < block.start[l + 1] - block.start[l]; ++e) entries.mu[e] *= is_expanded[index[e]];
  }
  double zero_sums[kMaxSums] = {};
  entries.y = nullptr;
  terms.add(entries, zero_sums);
  for (int n = 0; n < args.expansion.term_count; ++n) sums[n] -= zero_sums[n];
}

template <class T>
void sum_majors(const KernelArguments<T>& args, const Block<T>& block, const SumTerms<T>& terms,
                Arena& arena) {
  double* const sums = allocate_zeros<double>(arena, block.count * kMaxSums);
  const auto sweep = [&](const KernelArguments<T>& part) {
    add_explicit_zeros(part, block, terms, sums, arena);
  };
  args.zero_totals.data && !totals_include_exact_zeros(args.config.op) ? for_each_exact_part(args, sweep)
                                                                       : sweep(args);

  MajorReader<T> reader(args, block, 0, arena);
  T* const x = allocate_zeros<T>(arena, args.padded_rank);
  T* const pooled = allocate_zeros<T>(arena, 3 * kLanes<T>);
  const KernelConfig& config = args.config;
  const int width = sum_count(config.op) + config.reports_poisson_term * kPoissonSums;
  const bool has_rising_factorial = terms.has_rising_factorial() && (config.op == Op::dispersion_loss ||
                                                                     config.op == Op::dispersion_derivatives);
  T* const inliers =
      allocate<T>(arena, config.outlier_threshold > 0 ? reader.get_max_packets() * kLanes<T> : 0);
  CountHistogram histogram(has_rising_factorial ? reader.get_max_packets() * kLanes<T> : 0, arena);
  for (int l = 0; l < block.count; ++l) {
    if (!is_active(args, block.first + l)) continue;
    reader.restart();
    const int64_t major_index = block.first + l;
    load_coefficients(args, major_index, x);
    Entries<T> entries = reader.read_at(l, x);
    double* const local_sums = sums + l * kMaxSums;
    if (config.outlier_threshold > 0) {
      const double outliers = terms.mask_outliers(entries, inliers);
      if (config.op == Op::pearson) local_sums[1] = outliers;
      entries.y = inliers;
    }
    args.zero_totals.data ? add_stored_to_totals(args, block, l, entries, terms, local_sums)
                          : terms.add(entries, local_sums);
    if (has_rising_factorial) {
      histogram.count(entries.y, entries.packets * kLanes<T>, config.has_non_integers);
      const Jet<double> jet = sum_rising_factorials(histogram, args.dispersion.per_major[major_index]);
      local_sums[0] += jet.value;
      if (config.op == Op::dispersion_derivatives) local_sums[1] += jet.first, local_sums[2] += jet.second;
    }
    if (entries.linear) {
      Entries<T> zero;
      zero.packets = 1;
      zero.mu = pooled;
      zero.dispersion =
          get_stream<T>({args.dispersion.per_major, nullptr}, major_index, 0, pooled + kLanes<T>);
      if (entries.poisson_weight)
        zero.poisson_weight = get_stream(args.poisson_weight, major_index, 0, pooled + 2 * kLanes<T>);
      const auto [mean, copies] = pool_zeros(args, major_index, entries, x);
      double single_zero_sums[kMaxSums] = {};
      pooled[0] = mean;
      terms.add(zero, single_zero_sums);
      for (int n = 0; n < width; ++n) local_sums[n] += copies * single_zero_sums[n];
    }
    for (int n = 0; n < width; ++n) args.major_sums[major_index * width + n] = local_sums[n];
  }
}

}  // namespace rml::RML_ISA
