#pragma once

#include "fit/likelihood_policy.hpp"

namespace rml {

// The simpler fits that a fit starts from. `observe` sees each of their iterations as number 0.
class WarmStarts {
 public:
  WarmStarts(Data& data, const FitOptions& options, const Observer& observe);

  // Below power 2 a zero's deviance has a cusp at mean 0, so a coefficient that an early step sets to 0 stays
  // there. Poisson's deviance has no cusp, and its fit is close.
  void start_from_poisson(Model& model) const;
  // Runs the model and an anchor start for a few iterations of the cheapest similar loss, and keeps the
  // better.
  void select_start(Model& model, uint64_t seed) const;
  // Begins with the fit without dropout. But that fit uses factors for any false zeros, which EM cannot undo;
  // so where there are some, a fit of `alternative` with dropout throughout competes. Returns the score of
  // the start, and leaves its policy in `policy`.
  Score start_dropout(const Objective& objective, std::unique_ptr<LikelihoodPolicy>& policy, Model& model,
                      Model alternative) const;

 private:
  FitOptions get_poisson_options() const;
  LoopOptions get_loop_options() const;
  Score run_without_dispersion(const FitOptions& options, Model& model) const;
  Score run(const FitOptions& options, Model& model) const;
  Score run(UpdatePolicy& policy, LoopOptions loop, Model& model,
            std::optional<Score> score = std::nullopt) const;

  Data& data_;
  const FitOptions& options_;
  Observer observe_;
};

}  // namespace rml
