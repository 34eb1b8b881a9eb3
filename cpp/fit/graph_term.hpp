#pragma once

#include "fit/graph_model.hpp"
#include "fit/log_linear_effect.hpp"
#include "fit/robust_weights.hpp"
#include "fit/term.hpp"

namespace rml {

struct GraphTermOptions {
  std::shared_ptr<MappedData> data;  // not shared with another term
  FitOptions fit;                    // its loss, dispersion, dropout and Huber weights
  double weight = 1;                 // of the negative log-likelihood, or of half the deviance
  std::vector<GraphPath> paths;
  Array is_scale_free;  // 1 for each sample whose scale is fitted
  Matrix design;        // of its LogLinearEffect, if it has one
  // Each path is only loadings, which no other term has. Then a row's mean can be rescaled.
  bool owns_loadings = false;
};

// One input's loss under one mean of a factor graph, with the parameters that belong to it alone.
class GraphTerm {
 public:
  GraphTerm(const GraphTermOptions& options, size_t index);

  // Each of these sets the data's scales and offset, so only the last result is valid.
  Model build_model(const GraphModel& graph) const;
  // The mean as a function of `x`, the factor on `axis`. `fixed` is the other factor, without the sample
  // scales, and `remaining` are the paths that do not depend on x.
  Model build_model(const GraphModel& graph, Axis axis, const Array& x, Array fixed,
                    std::span<const GraphPath> remaining) const;
  Term get_term(Axis axis, const Model& model) const;
  // Of each sample's loss in a multiplier of its scores, which are the model's factor on the columns.
  Array compute_scale_derivatives(const Model& model) const;

  // Measures the leverages of the Cox-Reid adjustment. Returns the change of the objective.
  double update_adjustment(const GraphModel& graph, int iteration);
  void begin_iteration(GraphModel& graph, int iteration);
  void update_effect(const GraphModel& graph) const;
  // Whether an update of its loadings alone reports the loss, which saves a pass.
  bool can_step_report_loss() const;
  // `sums` are those of that update; absent after any other change of the mean.
  void record_step(const Array& sums);
  // Updates the dispersion. Returns the weighted score.
  Score finish_iteration(GraphModel& graph, bool updates_dispersion, bool may_defer);
  Score compute_score(const GraphModel& graph);
  // Returns whether a retry takes safer steps.
  bool roll_back();

  size_t index() const { return index_; }
  const GraphTermOptions& options() const { return options_; }
  const Objective& objective() const { return objective_; }
  bool is_robust() const { return options_.fit.huber_delta > 0; }
  // In the last score, before the weight: the negative log-likelihood, or half the deviance.
  double get_loss() const { return loss_; }
  bool is_near_rounding_error() const;
  // As FactorPrior::estimate takes it, from the last score.
  double estimate_dispersion(const Model& model) const;

 private:
  Model attach_parameters(const GraphModel& graph, Array rows, Array columns) const;
  void store_loadings(GraphModel& graph, const Model& model) const;
  Score complete_score(Score score, const Model& model);

  const GraphTermOptions& options_;
  const size_t index_;
  MappedData& data_;
  const Objective objective_;
  std::optional<LogLinearEffect> effect_;
  DispersionFit dispersion_;
  DropoutFit dropout_;
  RobustWeights robust_;
  std::optional<double> step_total_;  // of Op::loss
  double loss_ = 0;
  bool has_unevaluated_step_ = false;
};

}  // namespace rml
