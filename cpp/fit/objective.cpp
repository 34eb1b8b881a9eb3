#include "fit/objective.hpp"

#include <cmath>

namespace rml {

Objective Objective::with_approximate_zeros() const {
  Objective objective = *this;
  objective.approximates_zeros_ = true;
  return objective;
}

KernelConfig Objective::get_config(Op op) const {
  constexpr double kZeroTolerance = 1e-4;
  KernelConfig config;
  config.op = op;
  config.family = loss_.family;
  config.power = loss_.power;
  config.holdout = loss_.holdout;
  config.has_non_integers = loss_.has_non_integers;
  config.residual_floor = loss_.residual_floor;
  config.bias_mean_scale = loss_.bias_mean_scale;
  config.mean_floor = loss_.mean_floor.value_or(data_.is_single_precision() ? 1e-12 : 1e-25);
  if (approximates_zeros_ && data_.is_single_precision()) config.zero_tolerance = kZeroTolerance;
  return config;
}

double Objective::get_epsilon() const {
  return data_.is_single_precision() ? std::numeric_limits<float>::epsilon()
                                     : std::numeric_limits<double>::epsilon();
}

Array Objective::compute_sums(Op op, Axis axis, const ModelView& model, ArrayView active_mask) const {
  return data_.compute_sums(
      {.config = get_config(op), .axis = axis, .model = model, .active_mask = active_mask});
}

Array Objective::compute_sums_with_poisson_term(KernelConfig config, Axis axis, const ModelView& model,
                                                ArrayView active_mask) const {
  config.reports_poisson_term = bool(model.poisson_weight);
  return data_.compute_sums({.config = config, .axis = axis, .model = model, .active_mask = active_mask});
}

Array Objective::compute_inlier_sums(Op op, Axis axis, const ModelView& model, double residual_scale) const {
  constexpr double kOutlierThreshold = 6;  // beyond the families' own long tails
  KernelConfig config = get_config(op);
  config.outlier_threshold = kOutlierThreshold * residual_scale;
  return data_.compute_sums({config, axis, model});
}

Array Objective::multiply(Axis axis, ArrayView fixed) const {
  const Vector ones = Vector::Ones(fixed.columns);
  Array product(backend(), data_.dimension(axis), fixed.columns);
  Pass pass{.config = get_config(Op::product),
            .axis = axis,
            .model = {{fixed, fixed}, to_span(ones), {}, {}, {}},
            .solution = product};
  pass.config.family = kFamily<Gaussian>;
  pass.model.factor[axis] = product;  // which this op does not read
  data_.compute_sums(pass);
  return product;
}

Array Objective::compute_mean_totals(Axis axis, const Model& model) const {
  if (is_complete())
    return transform(model.factor[axis], sum_columns(model.factor[other(axis)]).cwiseProduct(model.d));
  KernelConfig config = get_config(Op::mean_total);
  config.family = kFamily<Poisson>;  // whose zeros are summed in closed form
  return data_.compute_sums(
      {config, axis, {{model.factor[kRows], model.factor[kColumns]}, to_span(model.d), {}, {}, {}}});
}

const DataSums& Objective::get_moment_sums(Axis axis) const {
  KernelConfig config;
  config.op = Op::moments;
  config.holdout = loss_.holdout;
  return data_.get_data_sums(config, axis);
}

bool Objective::is_complete() const {
  return get_moment_totals()[kObserved] == double(data_.size(kRows)) * data_.size(kColumns);
}

double Objective::compute_loss(const Model& model) const {
  const Array sums = model.dispersion ? compute_sums(Op::dispersion_loss, model.dispersion.axis(), model)
                                      : compute_sums(Op::loss, data_.preferred_axis(), model);
  return complete_loss(sum_columns(sums)[0], model);
}

Score Objective::compute_score(const Model& model) const {
  if (!model.poisson_weight) return {compute_loss(model)};
  const KernelConfig config = get_config(model.dispersion ? Op::dispersion_loss : Op::loss);
  const Vector totals =
      sum_columns(compute_sums_with_poisson_term(config, model.poisson_weight.axis(), model));
  return {complete_loss(totals[0], model), totals.tail(kPoissonSums).sum()};
}

double Objective::complete_loss(double total, const Model& model) const {
  if (!loss_.is_likelihood) return total < 0 ? 0 : 2 * total;
  if (model.dropout) total += map_rows(SumDropoutCosts{}, model.dropout, get_moments(model.dropout.axis()));
  return total + data_.get_data_sums(get_config(Op::count_constant), data_.preferred_axis()).totals[0];
}

double Objective::get_cancellation_scale() const {
  const RowSums& totals = get_moment_totals();
  return visit_family<double>(loss_.family, loss_.power, 0, [&](auto formulas) {
    return formulas.get_cancellation_scale(totals[kTotal], totals[kSquares], loss_.power);
  });
}

}  // namespace rml
