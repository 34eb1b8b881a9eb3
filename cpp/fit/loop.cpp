#include "fit/loop.hpp"

#include <cmath>
#include <ranges>
#include <stdexcept>
#include <utility>

#include "fit/graph_model.hpp"

namespace rml {
namespace {

constexpr double kNegligibleChange = 1e-3;  // as a fraction of the tolerance

template <class State>
class Loop {
 public:
  Loop(LoopPolicy<State>& policy, State& model, const LoopOptions& options, std::optional<Score> score,
       Trace& trace)
      : policy_(policy), model_(model), options_(options), trace_(trace), score_(score) {}

  Score iterate(bool may_be_last) {
    may_be_last_ = may_be_last, decrease_ = 0;
    if (score_) score_ = policy_.adapt_regularization(model_, *score_);
    const bool is_monotone = policy_.is_monotone() && score_;
    if (is_monotone || options_.factor_tolerance > 0) previous_ = model_;
    Status status = Status::descended;
    if (is_monotone) {
      status = descend();
    } else {
      score_ = run_iteration(false);
    }
    const bool needs_precision =
        status == Status::overflowed || (status == Status::stalled && options_.tolerance < 1e-6);
    const auto promoted = policy_.promote_precision(model_, score_->loss, needs_precision);
    if (promoted) score_ = promoted;
    if (!std::isfinite(score_->loss) || (status == Status::overflowed && !promoted))
      throw std::overflow_error(
          "the loss is not finite: the data or the start spans too many orders of magnitude");
    ++iteration_count_;
    return status == Status::overflowed ? iterate(may_be_last) : *score_;
  }

  // Of the objective in the last iteration, at that iteration's weights.
  double get_decrease() const { return decrease_; }

  // Whether the last iteration changed them by less than this fraction of their tolerance.
  bool have_factors_converged(double fraction) const {
    return policy_.measure_factor_change(previous_, model_) < fraction * options_.factor_tolerance;
  }

 private:
  enum class Status { descended, stalled, overflowed };

  // Restores the model if no step decreases the objective at the current precision.
  Status descend() {
    for (bool extrapolates = iteration_count_ >= 2;; extrapolates = false) {
      const Score score = run_iteration(extrapolates);
      if (score.objective <= score_->objective) {
        if (extrapolates) extrapolation_.increase_weight();
        decrease_ = score_->objective - score.objective;
        score_ = score;
        return Status::descended;
      }
      ++(extrapolates ? trace_.overshoot_count : trace_.rollback_count);
      model_ = previous_;
      if (!policy_.roll_back() && !extrapolates)
        return std::isfinite(score.objective) ? Status::stalled : Status::overflowed;
      if (extrapolates) extrapolation_.decrease_weight();
    }
  }

  Score run_iteration(bool extrapolates) {
    policy_.begin_iteration(model_);
    for (const Axis axis : {options_.first_axis, other(options_.first_axis)}) {
      if (policy_.is_monotone() && !options_.is_one_sided)
        policy_.extrapolate(other(axis), model_, extrapolation_, extrapolates);
      policy_.update_factor(axis, model_);
      if (options_.is_one_sided) break;
    }
    return policy_.finish_iteration(model_, may_be_last_);
  }

  LoopPolicy<State>& policy_;
  State& model_;
  const LoopOptions& options_;
  Trace& trace_;
  Extrapolation extrapolation_;
  State previous_;
  std::optional<Score> score_;
  double decrease_ = 0;
  int iteration_count_ = 0;
  bool may_be_last_ = false;
};

}  // namespace

template <class State>
Trace run_fit_loop(LoopPolicy<State>& policy, State& model, const LoopOptions& options,
                   const Observer& observe, std::optional<Score> start_score) {
  Trace trace;
  Loop<State> loop(policy, model, options, start_score, trace);
  const int required = options.max_stalled_iterations;
  for (int iteration = 1, stalled_iterations = 0, negligible_iterations = 0;
       iteration <= options.max_iterations && !trace.converged; ++iteration) {
    trace.score = loop.iterate(iteration == options.max_iterations);
    const double loss = trace.score.loss;
    if (iteration > 1) {
      trace.last_change = std::abs(trace.losses.back() - loss) / (std::abs(trace.losses.back()) + 1e-300);
      stalled_iterations = trace.last_change < options.tolerance ? stalled_iterations + 1 : 0;
      // Where the optimum is not unique the factors drift, with no effect on the loss.
      negligible_iterations =
          trace.last_change < kNegligibleChange * options.tolerance ? negligible_iterations + 1 : 0;
    }
    trace.losses.push_back(loss);
    if (policy.is_monotone()) trace.objectives.push_back(loop.get_decrease());
    const bool checks_factors = options.factor_tolerance > 0;
    trace.converged =
        stalled_iterations >= required &&
        (!checks_factors || negligible_iterations >= required || loop.have_factors_converged(1));
    // Without a rollback, the loss of an exact fit keeps changing by rounding.
    if (checks_factors && !policy.is_monotone() && iteration > required)
      trace.converged |= loop.have_factors_converged(1e-8);
    if (observe && observe(iteration, loss)) trace.converged = true;
  }
  double objective = trace.score.objective;
  for (double& decrease : trace.objectives | std::views::reverse)
    decrease = std::exchange(objective, objective + decrease);
  return trace;
}

template Trace run_fit_loop(LoopPolicy<Model>&, Model&, const LoopOptions&, const Observer&,
                            std::optional<Score>);
template Trace run_fit_loop(LoopPolicy<GraphModel>&, GraphModel&, const LoopOptions&, const Observer&,
                            std::optional<Score>);

}  // namespace rml
