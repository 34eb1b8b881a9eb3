#include "fit/fit.hpp"

#include <utility>

#include "fit/warm_starts.hpp"

namespace rml {

FitResult fit_model(Data& data, Model& model, const FitOptions& initial_options, const Observer& observe) {
  model = model.share_with(data.backend());
  check_model_shapes(model, data);
  const WarmStarts warm_starts(data, initial_options, observe);
  FitOptions options = initial_options;
  const Objective objective(data, options.loss);
  Model start = options.dropout_axis ? model : Model();
  // Linear zeros need the Poisson term only with dropout, and it rules out their closed form.
  if (options.dropout_axis && objective.traits().zero_term == ZeroTerm::linear) model.poisson_weight = {};
  if (options.alternative_start_seed) {
    warm_starts.select_start(model, *options.alternative_start_seed);
    options.is_warm_start = true;
  } else if (options.starts_from_poisson) {
    warm_starts.start_from_poisson(model);
  }
  auto policy = std::make_unique<LikelihoodPolicy>(objective, options);
  std::optional<Score> start_score;
  if (options.dropout_axis)
    start_score = warm_starts.start_dropout(objective, policy, model, std::move(start));
  FitResult result{run_fit_loop(*policy, model, options.loop, observe, start_score)};
  if (options.huber_delta > 0) {
    result.residual_scale = policy->robust_weights().residual_scale();
    result.robust_dispersion = policy->robust_weights().dispersion();
  }
  if (!options.reports_optimality) return result;
  policy->adapt_regularization(model, result.trace.score);
  result.prior = {policy->get_prior_terms(kRows), policy->get_prior_terms(kColumns)};
  result.dropout_prior = policy->get_dropout_prior();
  result.optimality_residual = policy->measure_optimality(model, options.loop.first_axis);
  return result;
}

}  // namespace rml
