// Half-steps with more than L1 and L2: L21, angular, graph and target penalties, bounds, and tied factors.
// The objective is half the loss (all of it, if it is a negative log-likelihood) plus the penalties on the
// factor being solved for, with d folded in.
#pragma once

#include <array>

#include "fit/factors.hpp"
#include "fit/graph_penalty.hpp"
#include "fit/objective.hpp"

namespace rml {

// On one factor, in the units of the caller's data.
struct FactorConstraints {
  double l2 = 0, l21 = 0, angular = 0;
  double upper_bound = 0;  // on the normalized factor; 0 is none
  bool is_nonnegative = true;
  double target_weight = 0;
  Array target;
  std::optional<GraphPenalty> graph;
};

struct ConstraintOptions {
  std::array<FactorConstraints, 2> factors;
  bool is_projective = false, is_symmetric = false;
  double data_scale = 1, loss_scale = 1;  // the back end holds the data divided by data_scale
};

// Moves each column one step away from the directions of the others.
Array decorrelate(const Array& factor, double weight);

class ConstrainedUpdate {
 public:
  // `update_options` is for the factor of a symmetric model.
  ConstrainedUpdate(const Objective& objective, const ConstraintOptions& options, Norm norm,
                    const UpdateOptions& update_options);

  // Returns the factor on `axis`, with d folded in.
  Array update_factor(Axis axis, const Model& model, const PenalizedSolve& solve);

 private:
  Array solve_constrained(Axis axis, const Model& model, const PenalizedSolve& solve);
  Array solve_penalized(Axis axis, const Model& model, const PenalizedSolve& solve);
  Vector get_group_weights(Axis axis, const Array& x, const Vector& fixed_norms);
  void drop_inactive_factor(Axis axis, const Array& x, const Vector& curvatures,
                            const Vector& group_weights) const;
  Array apply_upper_bound(Axis axis, Array x) const;
  Array project_data(const Model& model) const;

  double compute_symmetric_loss(const Array& u) const;
  Array scale_symmetric_start(const Array& start) const;
  void update_symmetric_factor();

  const Objective& objective_;
  const ConstraintOptions& options_;
  const Norm norm_;
  const UpdateOptions update_options_;
  Array targets_[2];        // the linear terms of the target penalties
  Array symmetric_factor_;  // the u of the model u u'
  bool has_started_ = false;
};

}  // namespace rml
