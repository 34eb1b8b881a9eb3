// One gene's negative log-likelihood. Zeros are never visited: a quadrature rule replaces the sum over cells.
#pragma once

#include "depth/cholesky.hpp"

namespace rml::RML_ISA::depth {

class Likelihood {
 public:
  Likelihood(const DepthDesign& design, int64_t max_nonzeros, Arena& arena)
      : design_(design),
        accumulator_(design),
        histogram_(max_nonzeros, arena),
        linear_(design.columns, arena),
        zeros_(allocate_zeros<double>(arena, design.columns)),
        cursor_(allocate<int64_t>(arena, design.group_count)),
        start_(allocate<int64_t>(arena, design.group_count + 1)),
        group_(allocate<int32_t>(arena, design.group_count)),
        stride_(max_nonzeros + kMaxLanes),
        weight_(allocate_zeros<double>(arena, stride_)),
        values_(allocate_zeros<double>(arena, stride_ * design.varying_count)) {
    for (int y = 1; y < CountHistogram::kSmall; ++y) small_constant_[y] = get_count_constant(y);
  }

  void load_gene(const int32_t* cell, const double* y, int64_t count) {
    sort_by_group(cell, y, count);
    histogram_.count(y, count);
    nonzeros = count, total = squared_sum = constant_ = 0;
    const auto add = [&](double value, double constant, double multiplicity) {
      total += multiplicity * value, squared_sum += multiplicity * value * value,
          constant_ += multiplicity * constant;
    };
    for (int value = 1; value < CountHistogram::kSmall; ++value)
      add(value, small_constant_[value], histogram_.small[value]);
    for (int64_t e = 0; e < histogram_.large_count; ++e)
      add(histogram_.large[e], get_count_constant(histogram_.large[e]), 1);
    linear_.reset();
    accumulator_.add(counts_, zeros_, CountTerms{V(0)}, linear_);
  }

  void evaluate(const double* beta, double alpha, Sums& sums) {
    sums.reset();
    sums.loss_jet = sum_rising_factorials(histogram_, alpha);
    sums.loss_jet.value += constant_;
    accumulator_.add(select_quadrature(beta), beta, ZeroTerms{V(alpha)}, sums);
    accumulator_.add(counts_, beta, CountTerms{V(alpha)}, sums);
  }

  // At alpha = 0, and without derivatives in alpha, the counts enter only through sufficient statistics.
  void evaluate_poisson(const double* beta, Sums& sums) {
    compute_information(beta, 0, sums);
    sums.loss_jet.value += constant_ + linear_.loss_jet.value - dot_counts(beta);
    for (int j = 0; j < design_.columns; ++j) sums.gradient[j] += linear_.gradient[j];
  }

  void compute_information(const double* beta, double alpha, Sums& sums) {
    sums.reset();
    accumulator_.add(select_quadrature(beta), beta, ExpectedTerms{V(alpha)}, sums);
  }

  // The sum over cells of count times linear predictor.
  double dot_counts(const double* beta) const { return -dot(linear_.gradient, beta, 0, design_.columns); }

  int64_t nonzeros = 0;
  double total = 0, squared_sum = 0;

 private:
  const QuadraturePoints& select_quadrature(const double* beta) const {
    double steepness = 0;
    for (int j = design_.columns - design_.varying_count; j < design_.columns; ++j)
      steepness += abs_value(beta[j]) * design_.steepness[j];
    const QuadratureRule* rule = design_.rules;
    while (steepness > rule->max_steepness) ++rule;
    return rule->points;
  }

  // A counting sort of the positive counts by group.
  void sort_by_group(const int32_t* cell, const double* y, int64_t count) {
    const bool is_grouped = design_.group_count > 1;
    clear(cursor_, design_.group_count);
    if (!is_grouped) cursor_[0] = count;
    for (int64_t e = 0; is_grouped && e < count; ++e) ++cursor_[design_.group_of_cell[cell[e]]];
    int64_t run_count = 0;
    start_[0] = 0;
    for (int32_t group = 0; group < design_.group_count; ++group) {
      if (cursor_[group] == 0) continue;
      group_[run_count] = group, start_[run_count + 1] = start_[run_count] + cursor_[group];
      cursor_[group] = start_[run_count++];
    }
    for (int64_t e = 0; e < count; ++e) {
      const int64_t position = is_grouped ? cursor_[design_.group_of_cell[cell[e]]]++ : e;
      const double* values = design_.cell_values + int64_t{cell[e]} * design_.varying_count;
      weight_[position] = y[e];
      for (int k = 0; k < design_.varying_count; ++k) values_[k * stride_ + position] = values[k];
    }
    counts_ = {run_count, start_, group_, stride_, weight_, values_};
  }

  const DepthDesign& design_;
  TermAccumulator accumulator_;
  CountHistogram histogram_;
  Sums linear_;  // the counts' terms at alpha = 0 and beta = 0
  double small_constant_[CountHistogram::kSmall] = {}, constant_ = 0;
  const double* const zeros_;
  int64_t *const cursor_, *const start_;
  int32_t* const group_;
  const int64_t stride_;
  double *const weight_, *const values_;
  QuadraturePoints counts_{};
};

}  // namespace rml::RML_ISA::depth
