#include "fit/warm_starts.hpp"

#include <utility>

#include "fit/anchor_start.hpp"

namespace rml {
namespace {

// Data with a lower mean dropout gets no second start, unless it has at most kSmallEntryCount entries.
constexpr double kNegligibleDropout = 0.01;
constexpr int64_t kSmallEntryCount = 20000;
constexpr int kSelectionIterations = 4;
constexpr double kWarmStartTolerance = 1e-4;
// A hold-out scores only the main loop, so its warm starts must end before the minimum of the test loss.
constexpr int kHoldoutSelectionIterations = 2;
constexpr double kHoldoutWarmStartTolerance = 1e-3;
// Beyond this Poisson deviance for each entry, a Poisson fit uses its factors for the largest residuals.
constexpr double kMaxPoissonDeviance = 2;
// By how much that fit must then improve on the caller's start, in log-likelihood for each parameter.
constexpr double kOverfitMargin = 0.1;

bool has_holdout(const FitOptions& options) { return options.loss.holdout.part != Holdout::Part::all; }

}  // namespace

WarmStarts::WarmStarts(Data& data, const FitOptions& options, const Observer& observe)
    : data_(data), options_(options) {
  if (observe) observe_ = [&observe](int, double loss) { return observe(0, loss); };
}

void WarmStarts::start_from_poisson(Model& model) const {
  run_without_dispersion(get_poisson_options(), model);
}

void WarmStarts::select_start(Model& model, uint64_t seed) const {
  FitOptions stage = Objective(data_, options_.loss).is_squared_error() ? options_ : get_poisson_options();
  stage.loop.max_iterations = has_holdout(options_) ? kHoldoutSelectionIterations : kSelectionIterations;
  stage.loop.tolerance = 0;
  for (UpdateOptions& update : stage.updates) update.max_newton_steps = std::min(update.max_newton_steps, 2);
  const Objective objective(data_, stage.loss);
  Model seeded = model, anchored = build_anchor_start(objective, model.rank(), seed);
  const double seeded_objective = run_without_dispersion(stage, model).objective;
  if (anchored.rank() > 0 && run_without_dispersion(stage, anchored).objective < seeded_objective) {
    std::ranges::swap(model.factor, anchored.factor);
    model.d = anchored.d;
  }
  if (options_.loss.family == stage.loss.family) return;

  stage.is_warm_start = true;
  stage.loop = get_loop_options();
  const double deviance = run_without_dispersion(stage, model).loss - objective.complete_loss(0, Model());
  const double count = objective.get_moment_totals()[kObserved];
  if (options_.starts_from_poisson ||
      (options_.loss.is_likelihood && 2 * deviance < kMaxPoissonDeviance * count))
    return;
  stage = options_;
  stage.loop = get_loop_options();
  const Score seeded_score = run(stage, seeded);
  stage.is_warm_start = true;
  const double dispersion = options_.loss.is_likelihood ? 1 : 2 * seeded_score.loss / count;
  const double parameter_count = model.rank() * double(data_.size(kRows) + data_.size(kColumns));
  if (run(stage, model).objective > seeded_score.objective - kOverfitMargin * dispersion * parameter_count)
    model = std::move(seeded);
}

Score WarmStarts::start_dropout(const Objective& objective, std::unique_ptr<LikelihoodPolicy>& policy,
                                Model& model, Model alternative) const {
  const Axis axis = *options_.dropout_axis;
  const Objective approximate = objective.with_approximate_zeros();
  Score score = run(*policy, options_.loop, model);
  model.dropout = fill_array(data_.backend(), data_.dimension(axis), 1, 0);
  const auto restore_poisson_term = [&] {
    if (!alternative.poisson_weight || model.poisson_weight) return;
    model.poisson_weight = alternative.poisson_weight;
    score = approximate.compute_score(model);
  };
  if (options_.loop.is_one_sided) {
    restore_poisson_term();
    return score;
  }
  const bool is_small = data_.size(kRows) * data_.size(kColumns) <= kSmallEntryCount;
  const auto is_negligible = [&] {
    return !is_small && sum_columns(model.dropout)[0] < kNegligibleDropout * data_.size(axis);
  };
  policy->begin_iteration(model);
  if (is_negligible()) return score;
  restore_poisson_term();
  score = run(*policy, options_.loop, model, score);
  if (is_negligible()) return score;

  alternative.dropout = compute_rows(InitializeDropout{}, model.dropout, 1, objective.get_moments(axis));
  auto alternative_policy = std::make_unique<LikelihoodPolicy>(objective, options_);
  const Score alternative_score = run(*alternative_policy, options_.loop, alternative);
  // A robust fit's loss depends on its residuals' scale, so the likelihoods are compared.
  if (approximate.compute_loss(alternative) >= approximate.compute_loss(model)) return score;
  model = std::move(alternative), policy = std::move(alternative_policy);
  return alternative_score;
}

FitOptions WarmStarts::get_poisson_options() const {
  FitOptions poisson = options_;
  poisson.loss.family = kFamily<Poisson>;
  poisson.dispersion.is_fitted = false;
  // These penalties are in the units of the other loss.
  poisson.constraints.reset(), poisson.fixed_penalties.reset();
  poisson.huber_delta = options_.fixed_residual_scale ? 0 : options_.huber_delta;
  poisson.tabulate_bias = nullptr;
  poisson.fixed_prior = {};
  for (UpdateOptions& update : poisson.updates) update.l2 = 0;
  return poisson;
}

LoopOptions WarmStarts::get_loop_options() const {
  LoopOptions loop = options_.loop;
  loop.tolerance = std::max(loop.tolerance, kWarmStartTolerance), loop.max_stalled_iterations = 2;
  if (has_holdout(options_))
    loop.tolerance = std::max(loop.tolerance, kHoldoutWarmStartTolerance), loop.max_stalled_iterations = 1;
  return loop;
}

Score WarmStarts::run_without_dispersion(const FitOptions& options, Model& model) const {
  Array dispersion = std::move(model.dispersion), poisson_weight = std::move(model.poisson_weight);
  const Score score = run(options, model);
  model.dispersion = std::move(dispersion), model.poisson_weight = std::move(poisson_weight);
  return score;
}

Score WarmStarts::run(const FitOptions& options, Model& model) const {
  const Objective objective(data_, options.loss);
  LikelihoodPolicy policy(objective, options);
  return run(policy, options.loop, model);
}

Score WarmStarts::run(UpdatePolicy& policy, LoopOptions loop, Model& model,
                      std::optional<Score> score) const {
  loop.factor_tolerance = 0;
  return run_fit_loop(policy, model, loop, observe_, score).score;
}

}  // namespace rml
