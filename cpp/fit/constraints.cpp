#include "fit/constraints.hpp"

#include <utility>

#include "fit/term.hpp"

namespace rml {
namespace {

Vector replace_zeros_by_ones(const Vector& values) { return (values.array() > 0).select(values, 1); }

// The nearest columns with the same norms whose entries are at most `bound` times those norms. The excess is
// spread over the other entries, by a shift that bisection finds.
void project_to_upper_bound(const Array& x, double bound, Norm norm) {
  const Vector norms = get_column_norms(x, norm), limits = bound * norms;
  const Eigen::ArrayX<bool> exceeds =
      reduce_columns(Reduction::max, x).array() > limits.array() && norms.array() > 0;
  if (!exceeds.any()) return;
  const Vector bounds = exceeds.select(limits, kInfinity);
  Vector low = Vector::Zero(x.columns()), high = exceeds.select(limits, 0);
  for (int round = 0; round < 50; ++round) {
    const Vector shifts = (low + high) / 2;
    const Array shifted = compute_rows(ShiftAndClip{}, x, x.columns(), x, shifts, bounds);
    const Eigen::ArrayX<bool> is_short = get_column_norms(shifted, norm).array() < norms.array();
    low = is_short.select(shifts, low), high = is_short.select(high, shifts);
  }
  map_rows(ShiftAndClip{}, x, x, high, bounds);
}

}  // namespace

Array decorrelate(const Array& factor, double weight) {
  const Matrix gram = compute_gram(factor, factor);
  // Column b loses weight * norm[b] * cosine(a, b) times the direction of each other column a.
  Matrix mixing = -weight * (invert_positive(gram.diagonal()).asDiagonal() * gram);
  mixing.diagonal().setOnes();
  return transform(factor, mixing);
}

ConstrainedUpdate::ConstrainedUpdate(const Objective& objective, const ConstraintOptions& options, Norm norm,
                                     const UpdateOptions& update_options)
    : objective_(objective), options_(options), norm_(norm), update_options_(update_options) {
  for (const Axis axis : {kRows, kColumns}) {
    const FactorConstraints& constraints = options.factors[axis];
    if (!constraints.target || constraints.target_weight == 0) continue;
    const Array target = constraints.target.share_with(objective.backend());
    const double weight = constraints.target_weight * options.data_scale / options.loss_scale;
    targets_[axis] = compute_rows(Combine{weight}, target, target.columns(), target, ArrayView());
  }
}

Array ConstrainedUpdate::update_factor(Axis axis, const Model& model, const PenalizedSolve& solve) {
  if (options_.is_symmetric) {
    if (!symmetric_factor_) symmetric_factor_ = scale_symmetric_start(model.factor[kRows]);
    if (axis == kColumns) update_symmetric_factor();
    return scale_columns(symmetric_factor_, get_column_norms(symmetric_factor_, norm_));
  }
  if (options_.is_projective && axis == kColumns) return apply_upper_bound(axis, project_data(model));
  return solve_constrained(axis, model, solve);
}

Array ConstrainedUpdate::solve_constrained(Axis axis, const Model& model, const PenalizedSolve& solve) {
  const FactorConstraints& constraints = options_.factors[axis];
  Array x = solve_penalized(axis, model, solve);
  if (constraints.angular > 0) {
    const Array original = std::exchange(x, decorrelate(x, constraints.angular));
    if (!objective_.is_squared_error()) {
      // These losses penalize a lower mean much more than a higher one, so each row keeps its total.
      map_rows(RestoreTotal{0.8}, x, original, sum_columns(model.factor[other(axis)]));
    } else if (constraints.is_nonnegative) {
      map_rows(Clamp{0, kInfinity}, x);
    }
  }
  return apply_upper_bound(axis, std::move(x));
}

Array ConstrainedUpdate::solve_penalized(Axis axis, const Model& model, const PenalizedSolve& solve) {
  const FactorConstraints& constraints = options_.factors[axis];
  const double data_scale = options_.data_scale;
  Array x = model.get_scaled_factor(axis);
  const Vector fixed_norms = get_column_norms(model.factor[other(axis)], Norm::l2);
  const Vector group_weights = get_group_weights(axis, x, fixed_norms);
  // This ridge bounds L21 from above.
  const Vector ridge =
      group_weights.cwiseQuotient(get_column_norms(x, Norm::l2).cwiseMax(1e-12) * data_scale);
  Penalties penalties;
  penalties.gram =
      ((ridge.array() + constraints.target_weight) * data_scale * data_scale / options_.loss_scale)
          .matrix()
          .asDiagonal();
  penalties.linear_term = targets_[axis].share_with(objective_.backend());
  x = constraints.graph ? solve_graph_penalty(std::move(x), *constraints.graph, std::move(penalties), solve)
                        : solve(penalties);
  if (ridge.any())
    drop_inactive_factor(axis, x, fixed_norms.array().square() + constraints.l2 + ridge.array(),
                         group_weights);
  return x;
}

// L21's weight on each factor. A random start has no information on the norms, so its weights are 0.
Vector ConstrainedUpdate::get_group_weights(Axis axis, const Array& x, const Vector& fixed_norms) {
  if (!std::exchange(has_started_, true)) return Vector::Zero(x.columns());
  Vector weights = Vector::Constant(x.columns(), options_.factors[axis].l21);
  const double fixed_l21 = options_.factors[other(axis)].l21;
  if (fixed_l21 > 0 && norm_ != Norm::none && !options_.is_projective && !options_.is_symmetric) {
    // The fixed factor's penalty grows with d too. Without it, this step would undo that shrinkage.
    const Vector ratios =
        get_column_norms(x, norm_).cwiseQuotient(get_column_norms(x, Norm::l2).cwiseMax(1e-300));
    weights += fixed_l21 * fixed_norms.cwiseProduct(ratios.cwiseMax(1));
  }
  return weights;
}

// A ridge only shrinks. Under squared error the weakest factor is set to 0 once that is its optimum.
void ConstrainedUpdate::drop_inactive_factor(Axis axis, const Array& x, const Vector& curvatures,
                                             const Vector& group_weights) const {
  const Eigen::ArrayXd norms = get_column_norms(x, Norm::l2);
  Vector is_retained = (norms >= 1e-6 * norms.maxCoeff() && norms > 0).cast<double>();
  const Eigen::ArrayXd gradient_ratios =
      (is_retained.array() > 0 && group_weights.array() > 0)
          .select(norms * options_.data_scale * curvatures.array() / group_weights.array(), kInfinity);
  Eigen::Index weakest;
  if (gradient_ratios.minCoeff(&weakest) < 1 && objective_.is_squared_error() &&
      !options_.factors[axis].graph)
    is_retained[weakest] = 0;
  if (!is_retained.all()) map_rows(Scale{}, x, x, is_retained);
}

Array ConstrainedUpdate::apply_upper_bound(Axis axis, Array x) const {
  const double bound = options_.factors[axis].upper_bound;
  if (bound > 0 && norm_ == Norm::none) map_rows(Clamp{-kInfinity, bound / options_.data_scale}, x);
  if (bound > 0 && norm_ != Norm::none) project_to_upper_bound(x, bound, norm_);
  return x;
}

Array ConstrainedUpdate::project_data(const Model& model) const {
  Array x = objective_.multiply(kColumns, model.factor[kRows]);
  if (options_.factors[kColumns].is_nonnegative) map_rows(Clamp{0, kInfinity}, x);
  if (norm_ == Norm::none) return x;
  // The scale is arbitrary, and keeping it gives the half-step of w a good start.
  const Vector scales =
      replace_zeros_by_ones(model.d).cwiseQuotient(replace_zeros_by_ones(get_column_norms(x, norm_)));
  map_rows(Scale{}, x, x, scales);
  return x;
}

double ConstrainedUpdate::compute_symmetric_loss(const Array& u) const {
  return objective_.compute_loss(
      {{u.share_with(u.backend()), u.share_with(u.backend())}, Vector::Ones(u.columns())});
}

Array ConstrainedUpdate::scale_symmetric_start(const Array& start) const {
  const double mean_square = reduce_columns(Reduction::square_sum, start).sum() / start.rows();
  const auto scale = [&](double square) {
    return scale_columns(start, Vector::Constant(1, std::sqrt(square / (mean_square > 0 ? mean_square : 1))));
  };
  // The loss is a parabola in the square of the scale.
  const double at_zero = compute_symmetric_loss(scale(0)), at_one = compute_symmetric_loss(scale(1)),
               at_two = compute_symmetric_loss(scale(2));
  const double curvature = 2 * (at_zero - 2 * at_one + at_two);
  const double minimizer = (3 * at_zero - 4 * at_one + at_two) / (curvature != 0 ? curvature : 1);
  return scale(minimizer > 0 ? minimizer : 1);
}

// Solving for one u with the other fixed overshoots by a factor of 2, so the step is at most half of that.
void ConstrainedUpdate::update_symmetric_factor() {
  Array& u = symmetric_factor_;
  const Vector norms = replace_zeros_by_ones(get_column_norms(u, norm_));
  const Array directions = scale_columns(u, norms.cwiseInverse());
  const Model model{{directions, directions}, norms.cwiseAbs2()};
  const auto solve = [&](const Penalties& penalties) {
    Array solutions[2];
    for (const Axis axis : {kRows, kColumns}) {
      const Term term{objective_.data(), objective_.get_config(Op::least_squares), axis, model};
      rml::update_factor({&term, 1}, update_options_, penalties, solutions[axis]);
    }
    return compute_rows(Combine{0.5, 0.5}, u, u.columns(), solutions[kRows], solutions[kColumns]);
  };
  const Array target = scale_columns(solve_constrained(kRows, model, solve), norms.cwiseInverse());
  const FactorConstraints& constraints = options_.factors[kRows];
  const bool searches = !(constraints.l21 > 0 || constraints.angular > 0 || constraints.graph ||
                          constraints.l2 > 0 || update_options_.l1 > 0 || update_options_.solver.lasso > 0 ||
                          constraints.upper_bound > 0 || options_.factors[kColumns].upper_bound > 0);
  const double before = searches ? compute_symmetric_loss(u) : kInfinity;
  for (double length = 0.5; length > 4e-4; length /= 2) {
    Array trial = compute_rows(Combine{1 - length, length}, u, u.columns(), u, target);
    map_rows(ZeroNegligible{}, trial, target, Vector(1e-6 * reduce_columns(Reduction::max, trial)));
    if (searches && !(compute_symmetric_loss(trial) <= before)) continue;
    u = apply_upper_bound(kRows, std::move(trial));
    return;
  }
}

}  // namespace rml
