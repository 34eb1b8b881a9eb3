// One pass over the data. An empty array or span is absent. Spans are in host memory.
#pragma once

#include <span>

#include "core/array_view.hpp"

namespace rml {

struct RegisteredKernel;

// The mean is factor[kRows] * diag(d) * factor[kColumns]'. The other arrays have one column.
struct ModelView {
  ArrayView factor[2];
  std::span<const double> d;
  ArrayView dispersion, dropout;
  ArrayView poisson_weight;  // of the Poisson half-deviance that a fit adds to the family's loss

  int rank() const { return static_cast<int>(d.size()); }
};

// See PenaltyView and KernelArguments::score_bias.
struct PenaltyArrays {
  std::span<const double> gram, weighted_gram, dirichlet_rates, score_bias;
  ArrayView linear_term, ridge, gram_weights;
};

constexpr bool needs_means(Op op) { return op != Op::moments && op != Op::count_constant; }

// The columns of Pass::sums, unless the kernel is a registered one.
constexpr int get_sum_count(const KernelConfig& config, int rank) {
  if (config.op == Op::linearize) return 1 + rank + rank * (rank + 1) / 2;
  if (config.op == Op::step_excess) return kStepExcessSums;
  return sum_count(config.op) + config.reports_poisson_term * kPoissonSums;
}

struct Pass {
  KernelConfig config;
  Axis axis;  // the major axis: each of its indices gets one row of `sums` and of `solution`
  ModelView model{};
  PenaltyArrays penalties{};
  ArrayView active_mask{};  // one column; major indices with a 0 get sums of 0
  // Coefficients with d folded in. Op::step_excess compares them with the model's. Op::linearize takes the
  // tangent of the implicit zeros there, if they are present.
  ArrayView trial{};
  // The outputs, which the caller allocates and the pass overwrites.
  ArrayView sums{};
  ArrayView solution{};  // of the ops that update the factor on `axis`; d is folded in

  // CPU back end only.
  const RegisteredKernel* registered_kernel = nullptr;
  const void* kernel_options = nullptr;
  std::span<int64_t> totals{};
};

}  // namespace rml
