#include "fit/dispersion.hpp"

#include <bit>
#include <utility>

#include "fit/leverage.hpp"

namespace rml {
namespace {

// `values` has one row for each of the model's, or one for all.
void set_dispersion(Model& model, const Array& values) {
  map_rows(SelectColumns{}, model.dispersion, values);
}

}  // namespace

DispersionFit::DispersionFit(const Objective& objective, const DispersionOptions& options)
    : objective_(objective),
      options_(options),
      supplied_leverage_sums_(options.leverage_sums.size() > 0
                                  ? upload(objective.backend(), kColumns, options.leverage_sums)
                                  : Array()) {}

Array DispersionFit::pool(Array sums) const {
  if (!options_.is_pooled) return sums;
  Array pooled(sums.backend(), {sums.axis(), 1}, sums.columns());
  map_rows(SelectColumns{}, pooled, sum_columns(sums));
  return pooled;
}

Array DispersionFit::get_values(const Model& model) const {
  if (!options_.is_pooled) return model.dispersion;
  return fill_array(objective_.backend(), {model.dispersion.axis(), 1}, 1, read_row(model.dispersion, 0)[0]);
}

Array DispersionFit::get_pooled_moments(Axis axis) const {
  return pool(objective_.get_moments(axis).share_with(objective_.backend()));
}

void DispersionFit::update_leverages(const Model& model, int iteration) {
  if (!options_.is_fitted) return;
  const Axis axis = model.dispersion.axis();
  // Leverages change slowly, unless a large one depends on its own dispersion: with a stale value that
  // dispersion would decrease to 0. They also jump when a coefficient reaches 0, so they are finally frozen.
  const bool is_coupled = !options_.is_pooled && has_large_leverages(model, axis);
  if (is_coupled ? iteration > 100 : iteration > 32 || !std::has_single_bit(unsigned(iteration))) return;
  if (supplied_leverage_sums_.rows() == model.dispersion.rows()) {
    leverage_sums_ = supplied_leverage_sums_;
    map_rows(CompleteLeverageSum{1}, leverage_sums_, ArrayView(), objective_.get_moments(axis));
  } else if (options_.is_adjusted) {
    leverage_sums_ = compute_leverage_sums(objective_, model, axis);
  }
}

double DispersionFit::get_adjustment(const Model& model) const {
  if (!leverage_sums_) return 0;
  return map_rows(AddCoxReidAdjustment{objective_.family()}, objective_.get_moments(model.dispersion.axis()),
                  model.dispersion, leverage_sums_, ArrayView());
}

Array DispersionFit::add_adjustment(Array sums, const Model& model, int order) const {
  if (leverage_sums_) {
    map_rows(AddCoxReidAdjustment{objective_.family(), order},
             objective_.get_moments(model.dispersion.axis()), model.dispersion, leverage_sums_, sums);
  }
  return pool(std::move(sums));
}

void DispersionFit::match_totals(Model& model) const {
  const Axis axis = model.dispersion.axis();
  const Array moments = get_pooled_moments(axis), values = get_values(model);
  const Array ratios = pool(objective_.compute_mean_totals(axis, model));
  const Array decreases(values.backend(), values.dimension(), 1);
  const Array proposal = compute_rows(ProposeJointScaling{}, values, 1, decreases, values, ratios, moments);
  if (leverage_sums_) {
    Array changes = fill_array(values.backend(), model.dispersion.dimension(), 1, 0);
    const Array& all_moments = objective_.get_moments(axis);
    map_rows(AddCoxReidAdjustment{objective_.family(), 0, 1}, all_moments, values, leverage_sums_, changes);
    map_rows(AddCoxReidAdjustment{objective_.family(), 0, -1}, all_moments, proposal, leverage_sums_,
             changes);
    map_rows(Combine{}, decreases, decreases, pool(std::move(changes)));
  }
  map_rows(AcceptJointScaling{options_.min_dispersion, options_.max_dispersion}, values, ratios, proposal,
           decreases, moments);
  set_dispersion(model, values);
  map_rows(Scale{}, model.factor[axis], model.factor[axis], ratios);
}

Array DispersionFit::compute_derivatives(const Model& model) const {
  const KernelConfig config = objective_.get_config(Op::dispersion_derivatives);
  return add_adjustment(objective_.compute_sums_with_poisson_term(config, model.dispersion.axis(), model),
                        model, 2);
}

Array DispersionFit::propose_step(const Model& model, const Array& derivatives) {
  Backend& backend = objective_.backend();
  if (!state_) state_ = fill_array(backend, derivatives.dimension(), kDispersionStateCount, 1);
  is_proposed_.resize(backend, derivatives.dimension(), 1);
  Array proposal(backend, derivatives.dimension(), 1);
  predicted_decrease_ = map_rows(
      ProposeDispersion{objective_.family(), options_.min_dispersion, options_.max_dispersion}, proposal,
      get_values(model), derivatives, get_pooled_moments(model.dispersion.axis()), state_, is_proposed_);
  return proposal;
}

// Returns the total of the adjusted Op::dispersion_loss after the accepted steps.
double DispersionFit::evaluate_step(Model& model, const Array& derivatives, Array proposal, bool defers) {
  const Axis axis = model.dispersion.axis();
  const Array current = get_values(model);
  deferred_ = proposal;
  const RowSums remaining =
      map_rows(DeferDispersion{defers}, proposal, current, derivatives, state_, is_proposed_);
  if (remaining[0] == 0) return remaining[1];
  set_dispersion(model, proposal);
  const ArrayView active_mask = options_.is_pooled ? ArrayView() : is_proposed_;
  const Array trial_sums =
      add_adjustment(objective_.compute_sums(Op::dispersion_loss, axis, model, active_mask), model, 0);
  const double total = map_rows(AcceptDispersion{objective_.get_epsilon()}, proposal, deferred_, current,
                                derivatives, trial_sums, get_pooled_moments(axis), state_, is_proposed_);
  set_dispersion(model, proposal);
  return total;
}

Score DispersionFit::take_step(Model& model, bool defers) {
  const Array derivatives = compute_derivatives(model);
  const double total = evaluate_step(model, derivatives, propose_step(model, derivatives), defers);
  expected_dispersion_ = model.dispersion;
  return {objective_.complete_loss(total - get_adjustment(model), model),
          model.poisson_weight ? sum_columns(derivatives).tail(kPoissonSums).sum() : 0};
}

bool DispersionFit::apply_deferred_step(Model& model) {
  const Array expected = std::exchange(expected_dispersion_, {});
  const auto has_changed = [&] { return get_l1_distances(expected, model.dispersion)[0] != 0; };
  if (!expected || has_changed()) return false;
  set_dispersion(model, deferred_);
  return has_changed();
}

void DispersionFit::take_step_among_inliers(Model& model, double residual_scale) {
  Array sums = objective_.compute_inlier_sums(Op::dispersion_derivatives, model.dispersion.axis(), model,
                                              residual_scale);
  set_dispersion(model, propose_step(model, add_adjustment(std::move(sums), model, 2)));
}

double DispersionFit::converge(Model& model, double tolerance, double target_loss) {
  constexpr int kMaxSteps = 50;
  update_leverages(model);
  for (int step = 0;; ++step) {
    const Array derivatives = compute_derivatives(model);
    const double loss = objective_.complete_loss(sum_columns(derivatives)[0], model);
    Array proposal = propose_step(model, derivatives);
    const bool is_done =
        predicted_decrease_ / 2 <= tolerance * loss || loss - 2 * predicted_decrease_ > target_loss;
    if (step == kMaxSteps || (step > 0 && is_done)) return loss;
    evaluate_step(model, derivatives, std::move(proposal), true);
    set_dispersion(model, deferred_);
  }
}

}  // namespace rml
