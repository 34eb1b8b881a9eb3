#pragma once

#include "fit/objective.hpp"

namespace rml {

// The dropout probability of each row or column.
//
// Among low counts, more dropout with a higher mean is nearly the same model, and EM converges slowly along
// that ridge. So each step also rescales the mean, to stay on it. One such row hardly identifies its dropout,
// but all rows together identify the prior.
class DropoutFit {
 public:
  DropoutFit(const Objective& objective, DropoutPrior prior) : objective_(objective), prior_(prior) {}

  // Does not increase the objective. Most rows have no dropout and seldom acquire any, so with `skips_zeros`
  // they take part only in every third step.
  void take_step(Model& model, bool skips_zeros);
  // From the likelihood's derivatives in the last step.
  void estimate_prior(const Model& model);
  double get_penalty(const Model& model) const {
    return map_rows(SumDropoutPenalties{prior_}, model.dropout);
  }
  DropoutPrior prior() const { return prior_; }

 private:
  const Objective& objective_;
  DropoutPrior prior_;
  Array state_;           // see DropoutState
  Array poisson_totals_;  // of y times the Poisson term's weight
  int step_count_ = 0;
};

}  // namespace rml
