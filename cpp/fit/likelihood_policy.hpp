#pragma once

#include "fit/fit_options.hpp"
#include "fit/robust_weights.hpp"

namespace rml {

// The default mode: every step decreases the family's loss over all observed entries, plus the
// regularization.
class LikelihoodPolicy final : public UpdatePolicy {
 public:
  LikelihoodPolicy(const Objective& objective, const FitOptions& options);

  Score adapt_regularization(const Model& model, Score score) override;
  void begin_iteration(Model& model) override;
  void update_factor(Axis axis, Model& model) override;
  Score finish_iteration(Model& model, bool may_be_last) override;
  bool roll_back() override;
  bool is_monotone() const override;
  std::optional<double> get_min_extrapolation_ratio(Axis axis) const override;
  std::optional<Score> promote_precision(const Model& model, double loss, bool is_stalled) override;

  // The relative length of one more half-step, which is 0 exactly where its optimality conditions hold.
  double measure_optimality(const Model& model, Axis axis);
  // On the coefficients of the next half-step along `axis`.
  PriorTerms get_prior_terms(Axis axis) const;
  DropoutPrior get_dropout_prior() const { return dropout_.prior(); }
  const RobustWeights& robust_weights() const { return robust_; }

 private:
  bool is_squared_error() const { return objective_.is_squared_error(); }
  bool is_robust() const { return options_.huber_delta > 0; }
  bool updates_dispersion() const;
  bool can_step_report_loss(const Model& model) const;
  void match_totals(Axis axis, Model& model) const;
  void estimate_prior(const Model& model, double loss);
  const Array& solve_half_step(Axis axis, const Model& model, bool is_first, bool reports_loss);
  void solve_with_penalties(Axis axis, const Model& model, bool is_first, bool reports_loss,
                            Penalties penalties);
  Score compute_score(const Model& model) const;
  Score add_offset(const Model& model, Score score) const;
  Score add_regularization(const Model& model, Score score) const;

  const Objective objective_;
  const FitOptions& options_;
  const Array offset_[2];
  const std::optional<Penalties> fixed_penalties_;
  Array solution_[2];
  std::optional<ConstrainedUpdate> constraints_;
  DispersionFit dispersion_;
  DropoutFit dropout_;
  FactorPrior prior_;
  RobustWeights robust_;
  int half_step_count_ = 0, iteration_count_ = 0;
  bool is_dropout_current_ = true;     // or else the factors have changed since its last step
  bool has_unevaluated_step_ = false;  // of the dispersion, at the start of this iteration
  Score step_score_;                   // with the loss of the last half-step that reported one
};

}  // namespace rml
