#include "fit/split_update.hpp"

#include <cmath>
#include <stdexcept>
#include <vector>

#include "fit/arrays.hpp"
#include "losses/registry.hpp"

namespace rml {
namespace {

// A term whose coefficients are the solution times `scales`: the ratio of its d to the first term's.
struct ScaledTerm {
  ScaledTerm(const Term& term, const Term& first, const UpdateOptions& options)
      : term(term), config(term.config), scales(Vector::Ones(first.model.rank())) {
    for (int a = 0; a < scales.size(); ++a) {
      if (first.model.d[a] != 0) scales[a] = term.model.d[a] / first.model.d[a];
    }
    config.update = options;
    is_quadratic = is_unweighted_squared_error(config, bool(term.model.poisson_weight));
    // A tangent does not bound a quadratic zero term, so with weights each zero is evaluated.
    config.densifies |= !is_quadratic && get_traits(config.family).zero_term == ZeroTerm::quadratic;
  }

  bool is_scaled() const { return (scales.array() != 1).any(); }

  const Term& term;
  KernelConfig config;
  Vector scales;
  bool is_quadratic;
};

// Passes index the shared factor by their term's axis.
ArrayView with_axis(ArrayView array, Axis axis) {
  array.axis = axis;
  return array;
}

void add_to(Array& total, Array&& values) {
  if (total) return map_rows(AddWeightedColumns{1}, total, values);
  total = std::move(values);
}

class SplitUpdate {
 public:
  SplitUpdate(std::span<const Term> terms, const UpdateOptions& options, const PenaltyArrays& penalties,
              const Array& solution)
      : x_(solution), penalties_(penalties), settings_{options, true, false} {
    for (const Term& term : terms) {
      if (term.weight == 0) continue;
      terms_.emplace_back(term, terms.front(), options);
      settings_.is_squared_error &= get_traits(term.config.family).is_signed;
      settings_.is_single_precision |= term.data.is_single_precision();
      is_least_squares_ &= term.config.op == Op::least_squares && terms_.back().is_quadratic;
      has_logarithmic_bound_ &=
          term.config.huber_threshold == 0 && options.solver.lower >= 0 &&
          (term.config.family == kFamily<Poisson> || term.config.family == kFamily<GeneralizedPoisson>);
    }
    if (is_least_squares_) penalties_.dirichlet_rates = {};
    reports_least_squares_ = is_least_squares_ && terms.size() == 1 && terms.front().weight == 1;
    if (options.max_newton_steps > 1 || !penalties_.dirichlet_rates.empty())
      initial_ = allocate(x_.columns());
    const Term& first = terms.front();
    map_rows(InitializeNewtonPoint{settings_}, x_, initial_, is_pending_, first.model.factor[first.axis],
             first.model.d, penalties_.dirichlet_rates);
  }

  void minimize() {
    const Array target = allocate(x_.columns());
    if (is_least_squares_) {
      solve_model(target, {});
      return x_.backend().copy(target, x_);
    }
    const Array trial = allocate(x_.columns());
    for (int step = 1;; ++step) {
      solve_model(target, step > 1 ? is_pending_ : ArrayView{});
      if (!search(target, trial) || step >= settings_.options.max_newton_steps) return;
    }
  }

  Array compute_losses() const {
    if (reports_least_squares_) {
      const int column_count = sum_count(Op::least_squares);
      if (!right_sides_) return fill_array(x_.backend(), x_.dimension(), column_count, 0);
      return compute_rows(SumLeastSquares{settings_.options.l2}, x_, column_count, linearization_,
                          right_sides_, penalties_.linear_term, x_);
    }
    const bool reports_poisson_term = std::ranges::any_of(
        terms_, [](const ScaledTerm& scaled) { return scaled.config.reports_poisson_term; });
    Array losses = fill_array(x_.backend(), x_.dimension(), 1 + reports_poisson_term * kPoissonSums, 0);
    if (!settings_.options.reports_loss) return losses;
    for (const ScaledTerm& scaled : terms_)
      map_rows(AddWeightedColumns{scaled.term.weight}, losses, run_pass(scaled, Op::loss, {}, {}));
    return losses;
  }

 private:
  Array allocate(int columns) const { return {x_.backend(), x_.dimension(), columns}; }

  Array run_pass(const ScaledTerm& scaled, Op op, ArrayView active_mask, const Array& trial) const {
    const Axis axis = scaled.term.axis;
    const Array scaled_trial = trial && scaled.is_scaled() ? scale_columns(trial, scaled.scales) : Array();
    Pass pass{.config = scaled.config,
              .axis = axis,
              .model = scaled.term.model,
              .active_mask = with_axis(active_mask, axis),
              .trial = with_axis(scaled_trial ? scaled_trial : trial, axis)};
    pass.config.op = op;
    pass.config.reports_poisson_term &= op == Op::loss;
    pass.model.factor[axis] = with_axis(x_, axis);
    pass.model.d = to_span(scaled.scales);
    if (op != Op::loss && pass.config.huber_threshold > 0) pass.penalties.score_bias = penalties_.score_bias;
    return scaled.term.data.compute_sums(pass);
  }

  // The implicit zeros keep their tangent at the initial coefficients, as they do in Op::newton_step.
  void linearize(ArrayView active_mask) {
    linearization_ = quadratic_part_ = Array();
    const Array absent;
    for (const ScaledTerm& scaled : terms_) {
      Array sums = run_pass(scaled, Op::linearize, active_mask, scaled.is_quadratic ? absent : initial_);
      if (scaled.term.weight != 1 || scaled.is_scaled())
        map_rows(RescaleLinearization{scaled.term.weight}, sums, scaled.scales);
      if (scaled.is_quadratic && !is_least_squares_) add_to(quadratic_part_, Array(sums));
      add_to(linearization_, std::move(sums));
    }
  }

  // Sets `target` to the minimum of the penalized quadratic model.
  void solve_model(const Array& target, ArrayView active_mask) {
    linearize(active_mask);
    if (reports_least_squares_ && settings_.options.reports_loss)
      right_sides_ = compute_rows(ComputeRightSide{}, x_, x_.columns(), linearization_, x_);
    map_rows(AddStepPenalty{settings_, is_least_squares_}, linearization_, state_, target, is_searching_,
             is_pending_, x_, penalties_.dirichlet_rates, penalties_.gram, penalties_.weighted_gram,
             penalties_.ridge, penalties_.gram_weights, penalties_.linear_term);
    x_.backend().solve_quadratics(
        {linearization_, target, active_mask, settings_.options.solver, settings_.is_single_precision});
  }

  Array compute_excess(const Array& trial) const {
    Array excess;
    if (quadratic_part_)
      excess = compute_rows(ComputeQuadraticExcess{}, x_, kStepExcessSums, is_searching_, quadratic_part_, x_,
                            trial);
    for (const ScaledTerm& scaled : terms_) {
      if (scaled.is_quadratic) continue;
      Array sums = run_pass(scaled, Op::step_excess, is_searching_, trial);
      if (scaled.term.weight != 1) map_rows(Combine{scaled.term.weight, 0}, sums, sums, ArrayView{});
      add_to(excess, std::move(sums));
    }
    return excess;
  }

  RowSums accept_steps(const Array& trial, const Array& excess) const {
    return map_rows(AcceptStep{settings_}, x_, is_pending_, is_searching_, trial, state_, linearization_,
                    excess);
  }

  // Spares the pass the rows whose step it would accept. It understates their decrease, which only decides
  // on a further step.
  void accept_short_steps(const Array& trial) const {
    const Array excess =
        compute_rows(ComputeQuadraticExcess{}, x_, kStepExcessSums, is_searching_, linearization_, x_, trial);
    map_rows(BoundLogarithmicExcess{}, excess, is_searching_, x_, trial);
    accept_steps(trial, excess);
  }

  // Moves each pending row towards its target. Returns whether any row needs another step.
  bool search(const Array& target, const Array& trial) {
    for (double length = 1;; length = get_next_step_length(length)) {
      map_rows(ProposeStep{settings_, length}, trial, state_, is_searching_, x_, target, linearization_,
               penalties_.dirichlet_rates, penalties_.gram, penalties_.weighted_gram, penalties_.ridge,
               penalties_.gram_weights);
      if (has_logarithmic_bound_ && length == 1 && settings_.options.max_newton_steps == 1)
        accept_short_steps(trial);
      const RowSums counts = accept_steps(trial, compute_excess(trial));
      const double searching_count = counts[0], pending_count = counts[1];
      if (searching_count == 0 || get_next_step_length(length) <= kMinStepLength) return pending_count > 0;
    }
  }

  const Array& x_;
  PenaltyArrays penalties_;
  NewtonSettings settings_;
  std::vector<ScaledTerm> terms_;
  bool is_least_squares_ = true;  // the quadratic model is exact, so its minimum is the solution
  bool reports_least_squares_;
  bool has_logarithmic_bound_ = true;  // see BoundLogarithmicExcess
  const Array is_pending_ = allocate(1), is_searching_ = allocate(1), state_ = allocate(kSearchColumns);
  Array initial_;
  Array linearization_;
  Array right_sides_;
  Array quadratic_part_;  // of the linearization, without penalties
};

void check_terms(std::span<const Term> terms, const PenaltyArrays& penalties, const Array& solution) {
  for (const Term& term : terms) {
    if (!(term.weight >= 0 && std::isfinite(term.weight)))
      throw std::invalid_argument("a term's weight must be finite and non-negative");
    if (term.data.size(term.axis) != solution.rows() || term.model.rank() != solution.columns())
      throw std::invalid_argument("the terms' shared factors differ in shape");
    // The penalties reach no pass, and row operations trust their shapes.
    check_shapes({.config = term.config,
                  .axis = term.axis,
                  .model = term.model,
                  .penalties = penalties,
                  .sums = solution},
                 term.data);
  }
  if (std::ranges::none_of(terms, &Term::weight))
    throw std::invalid_argument("at least one term's weight must be positive");
}

}  // namespace

Array run_split_update(std::span<const Term> terms, const UpdateOptions& options,
                       const PenaltyArrays& penalties, const Array& solution) {
  check_terms(terms, penalties, solution);
  SplitUpdate update(terms, options, penalties, solution);
  update.minimize();
  return update.compute_losses();
}

}  // namespace rml
