#pragma once

#include "fit/objective.hpp"

namespace rml {

struct DispersionOptions {
  bool is_fitted = false;
  bool is_pooled = false;    // one value for all rows or columns
  bool is_adjusted = false;  // for the fitted means' degrees of freedom (Cox and Reid 1987)
  Vector leverage_sums;      // for that adjustment, if the caller supplies them
  double min_dispersion = 0, max_dispersion = 0;
};

// The dispersion of a count family that maximizes the (adjusted) likelihood, with the means held fixed.
class DispersionFit {
 public:
  DispersionFit(const Objective& objective, const DispersionOptions& options);

  // Measures the leverages of the adjustment, which are then held fixed.
  void update_leverages(const Model& model, int iteration = 1);
  // What the adjustment adds to the negative log-likelihood.
  double get_adjustment(const Model& model) const;
  // For a family that couples the mean and the dispersion: moves both, to match the data's totals.
  void match_totals(Model& model) const;

  // Does not increase the objective, and returns the score after the step. With `defers`, steps that are
  // guaranteed to descend wait for apply_deferred_step(), which saves the pass that would evaluate them.
  Score take_step(Model& model, bool defers);
  // Returns whether that changed the model.
  bool apply_deferred_step(Model& model);
  void discard_deferred_step() { expected_dispersion_ = {}; }
  // Which entries are outliers changes with the dispersion, so this step is not evaluated.
  void take_step_among_inliers(Model& model, double residual_scale);
  // Steps until the predicted relative decrease is below `tolerance`, and returns the loss. It stops early
  // once the loss is certain to stay above `target_loss`.
  double converge(Model& model, double tolerance, double target_loss);

 private:
  // These have one row if the dispersion is pooled.
  Array pool(Array sums) const;
  Array get_values(const Model& model) const;
  Array get_pooled_moments(Axis axis) const;

  Array add_adjustment(Array sums, const Model& model, int order) const;
  Array compute_derivatives(const Model& model) const;
  Array propose_step(const Model& model, const Array& derivatives);
  double evaluate_step(Model& model, const Array& derivatives, Array proposal, bool defers);

  const Objective& objective_;
  const DispersionOptions options_;
  const Array supplied_leverage_sums_;
  Array leverage_sums_;            // absent without the adjustment
  Array state_, is_proposed_;      // see DispersionState
  Array expected_dispersion_;      // the model's after take_step()
  Array deferred_;                 // the values after apply_deferred_step()
  double predicted_decrease_ = 0;  // of the last proposal
};

}  // namespace rml
