#include "fit/graph_term.hpp"

#include <utility>

namespace rml {

GraphTerm::GraphTerm(const GraphTermOptions& options, size_t index)
    : options_(options),
      index_(index),
      data_(*options.data),
      objective_(Objective(data_, options.fit.loss).with_approximate_zeros()),
      dispersion_(objective_, options.fit.dispersion),
      dropout_(objective_, {}),
      robust_(objective_, options.fit) {
  if (options.design.size() > 0) effect_.emplace(data_, options.design);
}

Model GraphTerm::attach_parameters(const GraphModel& graph, Array rows, Array columns) const {
  const TermParameters& parameters = graph.terms.at(index_);
  if (effect_) effect_->apply(parameters.coefficients);
  Backend& backend = data_.backend();
  const Vector d = Vector::Ones(rows.columns());
  Model model{{std::move(rows), std::move(columns)},
              d,
              parameters.dispersion.share_with(backend),
              parameters.dropout.share_with(backend),
              parameters.poisson_weight.share_with(backend)};
  check_model_shapes(model, data_);
  return model;
}

Model GraphTerm::build_model(const GraphModel& graph) const {
  auto [rows, columns] = graph.compute_factors(options_.paths);
  if (const Array& scale = graph.terms.at(index_).sample_scale)
    columns = compute_rows(Scale{}, columns, columns.columns(), columns, scale);
  data_.column_scale = data_.offset[kRows] = data_.offset[kColumns] = Array();
  return attach_parameters(graph, std::move(rows), std::move(columns));
}

Model GraphTerm::build_model(const GraphModel& graph, Axis axis, const Array& x, Array fixed,
                             std::span<const GraphPath> remaining) const {
  std::ranges::move(graph.compute_factors(remaining), data_.offset);
  data_.column_scale = graph.terms.at(index_).sample_scale.share_with(data_.backend());
  Array updated = x.share_with(x.backend());
  return axis == kRows ? attach_parameters(graph, std::move(updated), std::move(fixed))
                       : attach_parameters(graph, std::move(fixed), std::move(updated));
}

Term GraphTerm::get_term(Axis axis, const Model& model) const {
  const bool is_least_squares = objective_.is_squared_error() && !is_robust();
  return {data_,
          is_least_squares ? objective_.get_config(Op::least_squares) : robust_.get_config(Op::newton_step),
          axis, model, options_.weight};
}

Array GraphTerm::compute_scale_derivatives(const Model& model) const {
  const Array& x = model.factor[kColumns];
  if (objective_.family() != kFamily<Poisson> || model.dropout || is_robust()) {
    const Array sums = data_.compute_sums({robust_.get_config(Op::linearize), kColumns, model});
    return compute_rows(ComputeMultiplierDerivatives{}, x, kMultiplierDerivatives, sums, x);
  }
  // Poisson's follow from the fitted and the observed totals.
  const bool has_closed_form = objective_.is_complete() && !effect_;
  Array gradients = has_closed_form ? objective_.compute_mean_totals(kColumns, model)
                                    : objective_.compute_sums(Op::mean_total, kColumns, model);
  if (has_closed_form && data_.column_scale) map_rows(Scale{}, gradients, gradients, data_.column_scale);
  const Array totals = select_column(objective_.get_moments(kColumns), kTotal);
  map_rows(Combine{1, -1}, gradients, gradients, totals);
  return concatenate_columns({gradients, totals});
}

void GraphTerm::store_loadings(GraphModel& graph, const Model& model) const {
  std::vector<GraphPath> paths = options_.paths;
  std::ranges::sort(paths, {}, &GraphPath::layer);
  for (int first = 0; const GraphPath& path : paths) {
    const Array& loadings = graph.loadings[path.loadings];
    map_rows(SelectColumns{first}, loadings, model.factor[kRows]);
    first += loadings.columns();
  }
}

double GraphTerm::update_adjustment(const GraphModel& graph, int iteration) {
  if (!options_.fit.dispersion.is_fitted || !options_.fit.dispersion.is_adjusted) return 0;
  const Model model = build_model(graph);
  const double before = dispersion_.get_adjustment(model);
  dispersion_.update_leverages(model, iteration);
  return options_.weight * (dispersion_.get_adjustment(model) - before);
}

void GraphTerm::begin_iteration(GraphModel& graph, int iteration) {
  step_total_.reset();
  const FitOptions& fit = options_.fit;
  if (!fit.dispersion.is_fitted && !fit.dropout_axis && !is_robust()) return;
  Model model = build_model(graph);
  for (int round = 0; is_robust() && iteration == 1 && round < 3; ++round) robust_.update_scale(model);
  has_unevaluated_step_ = fit.dispersion.is_fitted && dispersion_.apply_deferred_step(model);
  if (!options_.owns_loadings) return;
  if (fit.dropout_axis) {
    for (int step = 0; step < fit.dropout_steps; ++step) dropout_.take_step(model, true);
  } else if (fit.dispersion.is_fitted && objective_.traits().couples_mean_and_dispersion && !effect_ &&
             !is_robust() && iteration > 1 && (objective_.is_complete() || iteration % 4 == 0)) {
    dispersion_.match_totals(model);
  } else {
    return;
  }
  store_loadings(graph, model);
}

void GraphTerm::update_effect(const GraphModel& graph) const {
  if (!effect_) return;
  effect_->take_step(robust_.get_config(Op::linearize), build_model(graph), graph.terms[index_].coefficients);
}

bool GraphTerm::can_step_report_loss() const {
  const FitOptions& fit = options_.fit;
  const ZeroTerm zero_term = objective_.traits().zero_term;
  return data_.can_forward_update(kRows) && !fit.dispersion.is_fitted && !fit.dropout_axis && !is_robust() &&
         (objective_.is_squared_error() || (zero_term == ZeroTerm::linear && objective_.power() == 1));
}

void GraphTerm::record_step(const Array& sums) {
  step_total_.reset();
  if (!sums) return;
  const double square_sum = objective_.is_squared_error() ? objective_.get_moment_totals()[kSquares] : 0;
  const double total = sum_columns(sums)[0] + square_sum / 2;
  if (total >= 0) step_total_ = total;  // or else it is rounding error
}

Score GraphTerm::finish_iteration(GraphModel& graph, bool updates_dispersion, bool may_defer) {
  if (step_total_) return complete_score({objective_.complete_loss(*step_total_, Model())}, Model());
  Model model = build_model(graph);
  updates_dispersion &= options_.fit.dispersion.is_fitted;
  if (is_robust()) {
    if (updates_dispersion) dispersion_.take_step_among_inliers(model, robust_.residual_scale());
    loss_ = robust_.update_scale(model);
    data_.score_bias = robust_.score_bias();
    return {.loss = options_.weight * loss_};
  }
  return complete_score(
      updates_dispersion ? dispersion_.take_step(model, may_defer) : objective_.compute_score(model), model);
}

Score GraphTerm::compute_score(const GraphModel& graph) {
  const Model model = build_model(graph);
  return complete_score(objective_.compute_score(model), model);
}

Score GraphTerm::complete_score(Score score, const Model& model) {
  loss_ = score.loss / (objective_.is_likelihood() ? 1 : 2);
  return {.loss = options_.weight * loss_,
          .objective = options_.weight * (loss_ + score.poisson_term + dispersion_.get_adjustment(model))};
}

bool GraphTerm::roll_back() {
  dispersion_.discard_deferred_step();
  return has_unevaluated_step_;
}

double GraphTerm::estimate_dispersion(const Model& model) const {
  if (model.dispersion) return 1;
  const double count = objective_.get_moment_totals()[kObserved];
  const double parameter_count = model.rank() * double(data_.size(kRows) + data_.size(kColumns));
  const double residual_count =
      objective_.is_squared_error() ? count : std::max(count - parameter_count, count / 4);
  if (!objective_.is_likelihood()) return 2 * loss_ / residual_count;
  return std::max(2 * (loss_ - objective_.complete_loss(0, model)) / residual_count, 1.0);
}

bool GraphTerm::is_near_rounding_error() const {
  constexpr double kMinResolvedLossFraction = 0.005;  // of the terms that cancel in the loss
  return loss_ < kMinResolvedLossFraction * objective_.get_cancellation_scale();
}

}  // namespace rml
