#include "fit/likelihood_policy.hpp"

#include <utility>

#include "fit/term.hpp"

namespace rml {
namespace {

// Single precision resolves a loss until it is this fraction of the terms that cancel in it.
constexpr double kMinResolvedFraction = 0.01;

// A penalty can exceed what a factor explains at the start, but not once it is fitted.
constexpr int kIterationsBeforeZeroing = 3;

// What the quadratic penalties add to the value that a least-squares step reports.
double evaluate_quadratic(const Penalties& penalties, const Array& x) {
  double value = -map_rows(SumProducts{}, penalties.linear_term, x);
  if (penalties.gram.size() > 0)
    value += reduce_columns(Reduction::square_sum, x).dot(penalties.gram.diagonal()) / 2;
  if (penalties.weighted_gram.size() > 0)
    value += compute_gram(x, x, penalties.gram_weights).cwiseProduct(penalties.weighted_gram).sum() / 2;
  return value;
}

// Of all the entries of left * right'.
double sum_squares(const Array& left, const Array& right) {
  return compute_gram(left, left).cwiseProduct(compute_gram(right, right)).sum();
}

}  // namespace

LikelihoodPolicy::LikelihoodPolicy(const Objective& objective, const FitOptions& options)
    : objective_(objective.with_approximate_zeros()),
      options_(options),
      offset_{options.offset[kRows].share_with(objective.backend()),
              options.offset[kColumns].share_with(objective.backend())},
      fixed_penalties_(options.fixed_penalties
                           ? std::optional(options.fixed_penalties->share_with(objective.backend()))
                           : std::nullopt),
      dispersion_(objective_, options.dispersion),
      dropout_(objective_, options.dropout_prior),
      prior_(objective_, options.estimates_prior),
      robust_(objective_, options) {
  if (options.constraints)
    constraints_.emplace(objective_, *options.constraints, options.norm, options.updates[kRows]);
}

Score LikelihoodPolicy::adapt_regularization(const Model& model, Score score) {
  dispersion_.update_leverages(model, ++iteration_count_);
  if (options_.loop.is_one_sided) return add_regularization(model, score);
  if (model.dropout) dropout_.estimate_prior(model);
  estimate_prior(model, score.loss);
  return add_regularization(model, score);
}

void LikelihoodPolicy::estimate_prior(const Model& model, double loss) {
  const Data& data = objective_.data();
  const double count = objective_.get_moment_totals()[kObserved];
  const double parameter_count = model.rank() * double(data.size(kRows) + data.size(kColumns));
  const double residual_count = is_squared_error() ? count : std::max(count - parameter_count, count / 4);
  double dispersion = loss / residual_count;
  if (model.dispersion) {
    dispersion = 1;
  } else if (is_robust()) {
    dispersion = robust_.residual_scale() * robust_.residual_scale();
  } else if (objective_.is_likelihood()) {
    // Overdispersed counts hold less information than Poisson's likelihood assumes.
    dispersion = std::max(2 * (loss - objective_.complete_loss(0, model)) / residual_count, 1.0);
  }
  // A threshold below 1 shrinks all of Huber's weights, and the prior must shrink with them.
  prior_.estimate(model, dispersion * (is_robust() ? std::min(options_.huber_delta, 1.0) : 1));
}

void LikelihoodPolicy::begin_iteration(Model& model) {
  // A start that has both factors is regularized from its first step.
  const bool has_prior = options_.estimates_prior[kRows] || options_.estimates_prior[kColumns];
  if (half_step_count_ == 0 && has_prior && !is_robust() && model.d.any() &&
      (model.dropout || !objective_.is_complete())) {
    if (!is_squared_error() && !options_.is_warm_start) match_totals(options_.loop.first_axis, model);
    estimate_prior(model, model.dispersion ? 0 : objective_.compute_loss(model));
  }
  prior_.begin_iteration(model);
  has_unevaluated_step_ = dispersion_.apply_deferred_step(model);
  if (objective_.traits().couples_mean_and_dispersion && updates_dispersion() && is_monotone() &&
      !model.dropout && (objective_.is_complete() || iteration_count_ % 4 == 0))
    dispersion_.match_totals(model);
  if (!model.dropout || std::exchange(is_dropout_current_, true)) return;
  for (int step = 0; step < options_.dropout_steps; ++step)
    dropout_.take_step(model, !options_.loop.is_one_sided);
}

void LikelihoodPolicy::update_factor(Axis axis, Model& model) {
  const LoopOptions& loop = options_.loop;
  const bool is_first = half_step_count_ == 0;
  const int iteration = half_step_count_ / 2 + 1;
  if (half_step_count_++ < (loop.is_one_sided ? 1 : 2) && !is_squared_error() && !options_.is_warm_start)
    match_totals(axis, model);
  // A robust fit of signed data has no meaningful residuals until one factor is fitted.
  if (is_robust() && !(is_squared_error() && is_first) && half_step_count_ <= 2) {
    for (int round = 0; round < 3; ++round) robust_.update_scale(model);
  }
  const bool reports_loss = (axis != loop.first_axis || loop.is_one_sided) && can_step_report_loss(model);
  const bool retains_directions = !options_.may_zero_factors[axis] ||
                                  iteration < std::min(kIterationsBeforeZeroing + 1, loop.max_iterations);
  normalize_factor(model, axis, solve_half_step(axis, model, is_first, reports_loss), options_.norm,
                   retains_directions);
  prior_.record_half_step(axis, model);
}

PriorTerms LikelihoodPolicy::get_prior_terms(Axis axis) const {
  return options_.loop.is_one_sided ? options_.fixed_prior : prior_.get_terms(axis);
}

const Array& LikelihoodPolicy::solve_half_step(Axis axis, const Model& model, bool is_first,
                                               bool reports_loss) {
  Backend& backend = objective_.backend();
  if (!constraints_) {
    solve_with_penalties(axis, model, is_first, reports_loss,
                         fixed_penalties_ ? fixed_penalties_->share_with(backend) : Penalties());
    return solution_[axis];
  }
  return solution_[axis] = constraints_->update_factor(axis, model, [&](const Penalties& penalties) {
    solve_with_penalties(axis, model, is_first, reports_loss, penalties.share_with(backend));
    return std::move(solution_[axis]);
  });
}

void LikelihoodPolicy::solve_with_penalties(Axis axis, const Model& model, bool is_first, bool reports_loss,
                                            Penalties penalties) {
  const bool is_least_squares = is_squared_error() && (!is_robust() || is_first);
  Term term{objective_.data(),
            is_least_squares ? objective_.get_config(Op::least_squares) : robust_.get_config(Op::newton_step),
            axis, model};
  term.config.reports_poisson_term = reports_loss && model.poisson_weight;
  UpdateOptions update = options_.updates[axis];
  // Once the other factor changes as well, more than one step is of no use.
  if ((!is_first || options_.is_warm_start) && !is_robust()) update.max_newton_steps = 1;
  update.reports_loss = reports_loss;

  const bool is_initial = iteration_count_ == 0 && !prior_.is_active() && !options_.loop.is_one_sided;
  const PriorTerms prior = is_initial ? prior_.get_initial_terms(axis, model) : get_prior_terms(axis);
  update.dirichlet_weight = prior.dirichlet_weight, update.missing_weight = prior.missing_weight;
  if (prior.is_active()) prior.add_to(penalties, prior_.get_observed_counts().per_major[axis]);
  const Array& fixed = model.factor[other(axis)];
  if (offset_[axis]) {
    Array linear_term = transform(offset_[axis], compute_gram(offset_[other(axis)], fixed));
    map_rows(Combine{1, -1}, linear_term, penalties.linear_term, linear_term);
    penalties.linear_term = std::move(linear_term);
  }
  penalties.score_bias = robust_.score_bias();

  Array& solution = solution_[axis];
  const Array sums = rml::update_factor({&term, 1}, update, penalties, solution);
  if (!reports_loss) return;
  const Vector totals = sum_columns(sums);
  step_score_ = {totals[0], is_least_squares ? 0 : totals.tail(totals.size() - 1).sum()};
  if (!is_least_squares) return;
  step_score_.loss -= evaluate_quadratic(penalties, solution);
  // The next iteration may be the first with a missing_weight, and needs this sum to compare with.
  if (options_.estimates_prior[axis] && !objective_.is_complete()) {
    const double weighted_squares = 2 * (step_score_.loss + totals[1]);
    step_score_.missing_squares =
        (sum_squares(solution, fixed) - weighted_squares) / (1 - prior.missing_weight);
    step_score_.loss -= prior.missing_weight * step_score_.missing_squares / 2;
  }
}

Score LikelihoodPolicy::finish_iteration(Model& model, bool may_be_last) {
  is_dropout_current_ = false;
  // Under a hold-out every iteration is scored, and any may be the one returned.
  may_be_last |= options_.loss.holdout.part != Holdout::Part::all;
  if (is_robust()) {
    if (options_.dispersion.is_fitted) dispersion_.take_step_among_inliers(model, robust_.residual_scale());
    return {robust_.update_scale(model)};
  }
  if (updates_dispersion())
    return add_regularization(model, dispersion_.take_step(model, is_monotone() && !may_be_last));
  if (!can_step_report_loss(model)) return compute_score(model);
  const double square_sum = is_squared_error() ? objective_.get_moment_totals()[kSquares] : 0;
  const double total = step_score_.loss + square_sum / 2;
  // With factors that cancel each other, this difference of large sums is only rounding error.
  if (is_squared_error() && total < -1e-4 * square_sum) return compute_score(model);
  step_score_.loss = objective_.complete_loss(total, model);
  return add_regularization(model, add_offset(model, step_score_));
}

Score LikelihoodPolicy::compute_score(const Model& model) const {
  Score score = objective_.compute_score(model);
  if (prior_.get_missing_weight() > 0 && is_monotone()) {
    const Array scaled = model.get_scaled_factor(kRows);
    const double overlap =
        map_rows(SumProducts{}, objective_.multiply(kRows, model.factor[kColumns]), scaled);
    score.missing_squares = sum_squares(scaled, model.factor[kColumns]) -
                            (score.loss + 2 * overlap - objective_.get_moment_totals()[kSquares]);
  }
  return add_regularization(model, add_offset(model, score));
}

Score LikelihoodPolicy::add_offset(const Model& model, Score score) const {
  if (!offset_[kRows]) return score;
  const Matrix rows = compute_gram(offset_[kRows], model.factor[kRows]),
               columns = compute_gram(offset_[kColumns], model.factor[kColumns]);
  const double overlap = (rows.cwiseProduct(columns) * model.d).sum();
  return {std::max(score.loss + options_.offset_square_change + 2 * overlap, 0.0)};
}

Score LikelihoodPolicy::add_regularization(const Model& model, Score score) const {
  double penalty = score.poisson_term + prior_.evaluate(model) + dispersion_.get_adjustment(model) +
                   dropout_.get_penalty(model);
  if (options_.fixed_prior.is_active()) {
    const Axis axis = options_.loop.first_axis;
    penalty += options_.fixed_prior.evaluate(model.factor[axis], model.d,
                                             prior_.get_observed_counts().per_major[axis]);
  }
  penalty += prior_.get_missing_weight() * score.missing_squares / 2;
  score.objective = score.loss + (objective_.is_likelihood() ? 1 : 2) * penalty;
  return score;
}

double LikelihoodPolicy::measure_optimality(const Model& model, Axis axis) {
  const Array current = model.get_scaled_factor(axis);
  const Vector weights = get_column_norms(model.factor[other(axis)], Norm::l1);
  const Vector current_norms = get_column_norms(current, Norm::l1);
  const Array& solution = solve_half_step(axis, model, false, false);
  // Penalties shrink each half-step differently, so only the directions converge.
  if (!is_monotone())
    map_rows(Scale{}, solution, solution,
             Vector(current_norms.cwiseProduct(invert_positive(get_column_norms(solution, Norm::l1)))));
  const double norm = current_norms.dot(weights);
  return norm > 0 ? get_l1_distances(solution, current).dot(weights) / norm : 0;
}

bool LikelihoodPolicy::roll_back() {
  dispersion_.discard_deferred_step();
  return has_unevaluated_step_;
}

// The first iteration's means hold little information on the dispersion.
bool LikelihoodPolicy::updates_dispersion() const {
  return options_.dispersion.is_fitted &&
         (half_step_count_ > 2 || options_.is_warm_start || options_.loop.max_iterations == 1);
}

bool LikelihoodPolicy::can_step_report_loss(const Model& model) const {
  return !options_.has_custom_update() && !updates_dispersion() && !is_robust() && !model.dropout &&
         objective_.traits().zero_term != ZeroTerm::concave;
}

bool LikelihoodPolicy::is_monotone() const {
  const auto is_penalized = [](const UpdateOptions& update) {
    return update.l1 > 0 || update.l2 > 0 || update.solver.lasso > 0;
  };
  const bool is_clipped = options_.updates[kRows].solver.method == Solver::Method::clipped;
  return !is_robust() && !options_.has_custom_update() && !is_clipped &&
         std::ranges::none_of(options_.updates, is_penalized);
}

std::optional<double> LikelihoodPolicy::get_min_extrapolation_ratio(Axis axis) const {
  if (options_.updates[axis].solver.lower < 0) return std::nullopt;
  // Other families need a positive mean at each positive entry.
  return is_squared_error() ? 0 : 0.5;
}

std::optional<Score> LikelihoodPolicy::promote_precision(const Model& model, double loss, bool is_stalled) {
  if (!options_.may_promote_precision || !objective_.data().is_single_precision() || is_robust())
    return std::nullopt;
  if (!is_stalled && loss >= kMinResolvedFraction * objective_.get_cancellation_scale()) return std::nullopt;
  objective_.data().promote_precision();
  prior_.begin_iteration(model);
  return compute_score(model);
}

// Newton's method is slow to find the scale of a row, so a start is given the right one.
void LikelihoodPolicy::match_totals(Axis axis, Model& model) const {
  map_rows(MatchTotals{}, model.factor[axis], objective_.compute_mean_totals(axis, model),
           objective_.get_moments(axis));
}

}  // namespace rml
