#include "fit/dropout.hpp"

namespace rml {
namespace {

// A row's dispersion absorbs part of any change in its dropout, which makes the estimated sd too small.
constexpr double kMinRelativePriorSd = 0.5, kMinPriorSd = 0.01;

Array compute_poisson_totals(const Objective& objective, const Model& model, Axis axis) {
  if (model.poisson_weight.axis() != axis) return objective.multiply(axis, model.poisson_weight);
  Array totals = select_column(objective.get_moments(axis), kTotal);
  map_rows(Scale{}, totals, totals, model.poisson_weight);
  return totals;
}

}  // namespace

// The mean is that of the rows' estimates, weighted by their marginal precisions; the sd is MacKay's.
void DropoutFit::estimate_prior(const Model& model) {
  if (!state_ || prior_.sd == kInfinity) return;
  using enum SumDropoutEvidence::Sum;
  const RowSums sums = map_rows(SumDropoutEvidence{prior_}, model.dropout, state_);
  if (!(sums[kDeterminedCount] > 0)) return;
  const double sd = std::sqrt(sums[kSquaredDeviations] / sums[kDeterminedCount]);
  const double mean = sums[kWeightedEstimates] / sums[kMarginalPrecisions];
  prior_.mean = std::clamp(mean, std::max(prior_.mean - 0.2, 0.0), prior_.mean + 0.2);
  prior_.sd = std::max({std::min(sd, 2.0), 0.8 * prior_.sd, kMinRelativePriorSd * prior_.mean, kMinPriorSd});
}

void DropoutFit::take_step(Model& model, bool skips_zeros) {
  const Axis axis = model.dropout.axis();
  const Array& moments = objective_.get_moments(axis);
  KernelConfig config = objective_.get_config(Op::dropout_derivatives);
  config.min_dropout = std::min(1e-3, 0.1 / objective_.data().size(other(axis)));
  const bool includes_all = step_count_++ % 3 == 0 || !skips_zeros;
  const Array is_active = compute_rows(IsAbove{includes_all ? -1.0 : 0.0}, moments, 1, model.dropout);
  const Array sums = objective_.compute_sums_with_poisson_term(config, axis, model, is_active);
  if (!state_)
    state_ = compute_rows(SelectColumns{}, moments, kDropoutStateCount,
                          Vector(Vector::Ones(DampedStep::kColumnCount)));
  if (model.poisson_weight && !poisson_totals_)
    poisson_totals_ = compute_poisson_totals(objective_, model, axis);

  const Array trial_dropout = model.dropout, trial_factor = model.factor[axis];
  const Array is_proposed(moments.backend(), moments.dimension(), 1);
  map_rows(ProposeDropout{prior_, config.min_dropout}, trial_dropout, trial_factor, sums, moments,
           model.poisson_weight ? poisson_totals_ : ArrayView(), is_active, state_, is_proposed);
  ModelView trial = model;
  trial.dropout = trial_dropout, trial.factor[axis] = trial_factor;
  const Array trial_sums =
      objective_.compute_sums_with_poisson_term(objective_.get_config(Op::loss), axis, trial, is_proposed);
  map_rows(AcceptDropout{prior_, objective_.get_epsilon(), bool(model.poisson_weight)}, model.dropout,
           model.factor[axis], sums, trial_dropout, trial_factor, trial_sums, moments, state_, is_proposed);
}

}  // namespace rml
