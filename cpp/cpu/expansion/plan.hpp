#pragma once

#include <vector>

#include "core/matrix.hpp"
#include "core/pass.hpp"
#include "support/thread_pool.hpp"

namespace rml {

// Whether the op needs the gradient of its zeros in the factor, and not their sums.
constexpr bool needs_zero_gradients(Op op) { return op == Op::newton_step || op == Op::linearize; }

// The functions of a zero's mean that the op sums. A zero has only the first part of the Poisson term.
constexpr int count_zero_terms(const KernelConfig& config) {
  return needs_zero_gradients(config.op) ? 1 : sum_count(config.op) + config.reports_poisson_term;
}

// Which rows and columns a pass expands, and at how many nodes. An entry is expanded if both its row and its
// column are. A few secondary indices with large means are excluded, to narrow the range of every polynomial.
struct ExpansionPlan {
  // Selects the cheapest plan that meets KernelConfig::zero_tolerance. Returns false if the pass cannot be
  // expanded, or if evaluating `explicit_count` zeros costs less. The choice depends only on the pass.
  bool select(const Pass& pass, double explicit_count, ThreadPool& pool);

  Axis primary_axis = kRows;
  int max_node_count = 0, dropout_node_count = 1;
  double max_dropout = 0;               // among the expanded secondary indices
  std::vector<uint8_t> node_counts[2];  // see ExpansionAxis
  std::vector<double> max_means;
  Vector factor_scales[2];
};

}  // namespace rml
