#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "fit/extrapolation.hpp"
#include "fit/factors.hpp"

namespace rml {

struct Score {
  double loss = 0;
  double poisson_term = 0;
  double missing_squares = 0;  // the sum of the squared means at the missing entries, under squared error
  double objective = 0;        // what the iterations decrease: the loss with the regularization
};

// What the loop does in each half-step, and the loss that it follows. `State` is a Model or a GraphModel.
template <class State>
class LoopPolicy {
 public:
  virtual ~LoopPolicy() = default;

  // Re-estimates the regularization's weights between iterations. Returns the score under the new ones.
  virtual Score adapt_regularization(const State&, Score score) { return score; }
  virtual void begin_iteration(State&) {}
  // Fits the factors on `axis` to the others.
  virtual void update_factor(Axis axis, State& model) = 0;
  // Updates the model's other parameters, and returns its score. Unless `may_be_last`, part of that can be
  // deferred to the next begin_iteration().
  virtual Score finish_iteration(State& model, bool may_be_last) = 0;
  // The iteration increased the objective, and is undone. Returns whether a retry would take safer steps.
  virtual bool roll_back() { return false; }

  // Whether all steps decrease one objective. Only then can the loop extrapolate, and undo an increase.
  virtual bool is_monotone() const { return false; }
  // Applies the extrapolation to each factor on `axis`.
  virtual void extrapolate(Axis axis, State& model, Extrapolation& extrapolation, bool is_enabled) = 0;
  // The maximum relative change of a factor.
  virtual double measure_factor_change(const State& before, const State& after) const = 0;
  // Moves to double precision if the loss is near its rounding error, and returns the new score.
  virtual std::optional<Score> promote_precision(const State&, double /*loss*/, bool /*is_stalled*/) {
    return std::nullopt;
  }
};

// For a model with one factor on each axis.
class UpdatePolicy : public LoopPolicy<Model> {
 public:
  // The minimum ratio of an extrapolated coefficient to its value; nothing if it may be negative.
  virtual std::optional<double> get_min_extrapolation_ratio(Axis) const { return 0; }

  void extrapolate(Axis axis, Model& model, Extrapolation& extrapolation, bool is_enabled) final {
    extrapolation.apply(model.factor[axis], axis, 0, is_enabled, get_min_extrapolation_ratio(axis));
  }
  double measure_factor_change(const Model& before, const Model& after) const final {
    return get_factor_change(before, after);
  }
};

struct LoopOptions {
  int max_iterations = 100;
  double tolerance = 1e-4;
  int max_stalled_iterations = 5;  // consecutive ones that must change the loss by less than `tolerance`
  // And the maximum relative change of a factor in the last of them; 0 leaves the factors unchecked.
  double factor_tolerance = 0;
  Axis first_axis = kColumns;
  bool is_one_sided = false;  // the other factor is fixed
};

struct Trace {
  std::vector<double> losses;
  // Empty unless the policy is monotone. A change of the regularization's weights shifts all earlier values.
  std::vector<double> objectives;
  Score score;  // the last
  double last_change = 0;
  bool converged = false;
  // Of iterations that increased the objective with extrapolation, which is expected now and then; and of
  // those that did without it, which only rounding should cause.
  int overshoot_count = 0, rollback_count = 0;
};

// Returns true to end the fit.
using Observer = std::function<bool(int iteration, double loss)>;

// The one fit loop. Given `start_score`, its first iteration does not increase the objective either.
template <class State>
Trace run_fit_loop(LoopPolicy<State>& policy, State& model, const LoopOptions& options,
                   const Observer& observe, std::optional<Score> start_score = std::nullopt);

}  // namespace rml
