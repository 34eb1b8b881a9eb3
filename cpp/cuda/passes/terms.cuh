// Connects the kernels to the per-entry formulas in cpp/losses. The family and the op are selected at run
// time, by branches that a whole grid takes alike.
#pragma once

#include "cuda/passes/model_arguments.hpp"
#include "losses/entry_sums.hpp"
#include "losses/registry.hpp"

namespace rml::cuda {

template <class T>
__device__ ScalarEntry<T> get_entry(const ModelArguments<T>& args, int64_t row, int64_t minor) {
  return {.dispersion = args.dispersion.get(row, minor, 1),
          .dropout = args.dropout.get(row, minor, 0),
          .poisson_weight = args.poisson_weight.get(row, minor, 0),
          .uses_dropout = bool(args.dropout),
          .uses_poisson_weight = bool(args.poisson_weight)};
}

// Calls use(the family's EntryTerms).
template <class T, class Use>
__device__ void visit_terms(const KernelConfig& config, Use use) {
  visit_family<T>(config.family, config.power, config.mean_floor,
                  [&]<class F>(F family) { use(EntryTerms<F, T>(family, config)); });
}

// The same for the family that Newton steps minimize.
template <class T, class Use>
__device__ void visit_step_terms(const KernelConfig& config, Use use) {
  visit_family<T>(config.family, config.power, config.mean_floor, [&](auto family) {
    visit_step_form(family, config, [&]<class F>(F form) { use(EntryTerms<F, T>(form, config)); });
  });
}

// Kernels keep the Poisson term's sums at a fixed index, so that all sums stay in registers.
constexpr int kFirstPoissonSum = kMaxSums - kPoissonSums;

// The column of Pass::sums for a kernel's sum n, or -1 if it is unused.
__device__ inline int get_sum_column(const KernelConfig& config, int n) {
  const int count = sum_count(config.op);
  return n < count                                              ? n
         : n >= kFirstPoissonSum && config.reports_poisson_term ? count + n - kFirstPoissonSum
                                                                : -1;
}

// `op` is from visit_entry_sums. A mean of 0 adds nothing.
template <class Sums, class T>
__device__ void add_zero_sums(const Sums& op, const ScalarEntry<T>& entry, T mu, T (&sums)[kMaxSums]) {
  const auto terms = op.get_zero_terms(entry, mu);
  for (int n = 0; n < Sums::size; ++n) sums[n] += terms.term[n];
  op.terms.add_zero_poisson_term(entry, mu, sums + kFirstPoissonSum);
}

}  // namespace rml::cuda
