// The row operations of fit/split_update.cpp. Each row is one row of the updated factor.
#pragma once

#include "losses/line_search.hpp"
#include "losses/linearization.hpp"
#include "losses/penalty.hpp"
#include "operations/row.hpp"

namespace rml {

// The columns of a row's line-search state.
enum SearchColumn { kBarrierWeight, kPredictedDecrease, kPenaltyExcess, kSearchColumns };

struct NewtonSettings {
  UpdateOptions options;
  bool is_squared_error;  // in all terms
  bool is_single_precision;

  RML_HOST_DEVICE double get_epsilon() const {
    return is_single_precision ? kEpsilon<float> : kEpsilon<double>;
  }
  // Coefficients are kept at the precision of the passes, so that a step is the one that they evaluate.
  RML_HOST_DEVICE double round(double value) const { return is_single_precision ? float(value) : value; }

  // The view holds one row, so its row index is 0.
  RML_HOST_DEVICE StepPenalty make_penalty(int rank, Row dirichlet_rates, Row gram = {},
                                           Row weighted_gram = {}, Row ridge = {}, Row gram_weight = {},
                                           Row linear_term = {}) const {
    return {
        {gram.data, ridge.data, linear_term.data, gram_weight.data, weighted_gram.data, dirichlet_rates.data},
        options,
        rank,
        is_squared_error};
  }
};

// Sets x to the initial coefficients, moved off the Dirichlet prior's barrier. `initial` may be absent.
struct InitializeNewtonPoint {
  NewtonSettings settings;

  RML_HOST_DEVICE void operator()(Row x, Row initial, Row is_pending, Row factor, Row d,
                                  Row dirichlet_rates) const {
    for (int a = 0; a < x.size; ++a) x[a] = settings.round(factor[a] * d[a]);
    for (int a = 0; a < initial.size; ++a) initial[a] = x[a];
    settings.make_penalty(x.size, dirichlet_rates).make_interior(x.data);
    for (int a = 0; dirichlet_rates && a < x.size; ++a) x[a] = settings.round(x[a]);
    *is_pending = 1;
  }
};

// Converts a term's linearization in the coefficients x * scales to the weighted term's linearization in x.
struct RescaleLinearization {
  double weight;

  RML_HOST_DEVICE void operator()(Row sums, Row scales) const {
    const Linearization model{sums.data, scales.size};
    model.information() *= weight;
    for (int a = 0; a < scales.size; ++a) {
      model.gradient()[a] *= weight * scales[a];
      for (int b = 0; b <= a; ++b) model.hessian(a, b) *= weight * scales[a] * scales[b];
    }
  }
};

// Adds the penalties to the linearization of each pending row, and starts its line search. `target` is set to
// the starting point of Backend::solve_quadratics.
struct AddStepPenalty {
  NewtonSettings settings;
  bool frees_all_coordinates;  // moves the start off the lower bound, where the solver could fix a coordinate

  RML_HOST_DEVICE void operator()(Row sums, Row state, Row target, Row is_searching, Row is_pending, Row x,
                                  Row dirichlet_rates, Row gram, Row weighted_gram, Row ridge,
                                  Row gram_weight, Row linear_term) const {
    *is_searching = *is_pending;
    if (*is_pending == 0) return;
    const int rank = x.size;
    const Linearization model{sums.data, rank};
    const StepPenalty penalty =
        settings.make_penalty(rank, dirichlet_rates, gram, weighted_gram, ridge, gram_weight, linear_term);
    double* const linear = target.data;  // scratch space until `target` is set
    for (int a = 0; penalty.reweights_l1() && a < rank; ++a)
      linear[a] = model.multiply_hessian_row(a, x.data);
    const double barrier = penalty.add_gradient(0, model.information(), x.data, linear, model.gradient());
    state[kBarrierWeight] = barrier;
    const double lower = settings.options.solver.lower;
    const double interior = lower + max(2 * settings.get_epsilon() * abs(lower), 1e-30);
    for (int a = 0; a < rank; ++a) {
      for (int b = 0; penalty.is_quadratic() && b <= a; ++b)
        model.hessian(a, b) += penalty.get_hessian(0, a, b);
      if (penalty.has_barrier(barrier, a))
        model.hessian(a, a) += penalty.get_barrier_curvature(barrier, x[a], model.gradient()[a]);
      target[a] = frees_all_coordinates && x[a] <= lower ? interior : x[a];
    }
    // The gradient must be that at the start.
    for (int b = 0; frees_all_coordinates && b < rank; ++b) {
      for (int a = 0; x[b] < lower && a < rank; ++a)
        model.gradient()[a] += model.hessian(max(a, b), min(a, b)) * (target[b] - x[b]);
    }
  }
};

// Sets the trial of each searching row to the fraction `length` of the step from x to `target`.
struct ProposeStep {
  NewtonSettings settings;
  double length;

  RML_HOST_DEVICE void operator()(Row trial, Row state, Row is_searching, Row x, Row target, Row sums,
                                  Row dirichlet_rates, Row gram, Row weighted_gram, Row ridge,
                                  Row gram_weight) const {
    if (*is_searching == 0) return;
    const double* const gradient = Linearization{sums.data, x.size}.gradient();
    const StepPenalty penalty =
        settings.make_penalty(x.size, dirichlet_rates, gram, weighted_gram, ridge, gram_weight);
    double predicted = 0;
    for (int a = 0; a < x.size; ++a) {
      trial[a] = target[a] == x[a] ? x[a] : settings.round((1 - length) * x[a] + length * target[a]);
      predicted -= gradient[a] * (trial[a] - x[a]);
    }
    state[kPredictedDecrease] = predicted - penalty.get_lasso_change(x.data, trial.data);
    state[kPenaltyExcess] = penalty.get_excess(0, state[kBarrierWeight], x.data, trial.data);
  }
};

// The sums of Op::step_excess for squared error, whose excess follows from its Hessian without a pass.
struct ComputeQuadraticExcess {
  RML_HOST_DEVICE void operator()(Row excess, Row is_searching, Row sums, Row x, Row trial) const {
    const Linearization model{sums.data, x.size};
    double sum = 0;
    for (int a = 0; *is_searching != 0 && a < x.size; ++a) {
      for (int b = 0; b <= a; ++b)
        sum += (b == a ? 0.5 : 1) * model.hessian(a, b) * (trial[a] - x[a]) * (trial[b] - x[b]);
    }
    excess[kExcessBound] = excess[kExactExcess] = sum;
    excess[kCollapsedCount] = excess[kAbsValue] = 0;
  }
};

// total += weight * values, over the columns that `values` has.
struct AddWeightedColumns {
  double weight;

  RML_HOST_DEVICE void operator()(Row total, Row values) const {
    for (int column = 0; column < values.size; ++column) total[column] += weight * values[column];
  }
};

// Moves each searching row to its trial if the objective decreases enough. Returns the number of rows that
// need a shorter step, and the number that need another Newton step.
struct AcceptStep {
  NewtonSettings settings;

  RML_HOST_DEVICE std::array<double, 2> operator()(Row x, Row is_pending, Row is_searching, Row trial,
                                                   Row state, Row sums, Row excess) const {
    if (*is_searching == 0) return {0, *is_pending};
    *is_pending = 0;
    if (!(state[kPenaltyExcess] < kInfinity) || excess[kCollapsedCount] > 0) return {1, 0};
    const double information = Linearization{sums.data, x.size}.information(),
                 predicted = state[kPredictedDecrease];
    double rounding = get_rounding_allowance(settings.get_epsilon(), information);
    double decrease = predicted - excess[kExcessBound] - state[kPenaltyExcess];
    if (!is_sufficient_decrease(decrease, predicted, rounding)) {
      decrease = predicted - excess[kExactExcess] - state[kPenaltyExcess];
      rounding += get_rounding_allowance(settings.get_epsilon(), excess[kAbsValue]);
      if (!is_sufficient_decrease(decrease, predicted, rounding)) return {1, 0};
    }
    for (int a = 0; a < x.size; ++a) x[a] = trial[a];
    *is_searching = 0;
    *is_pending = needs_another_step(decrease, information, settings.options.newton_tolerance);
    return {0, *is_pending};
  }
};

}  // namespace rml
