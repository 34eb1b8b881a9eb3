#pragma once

#include <deque>

#include "fit/graph_prior.hpp"

namespace rml {

// The step on the sample scales costs a pass of each term and is almost exact, so it need not be frequent.
// The iterations that the stopping rule considers by default include one.
constexpr int kSampleScaleInterval = 5;

struct GraphLayer {
  std::vector<int> loadings;
  std::vector<double> norm_weights;     // of each loadings matrix, in the norm of their stack
  std::vector<MixingRows> upper_rows;   // that the layer's factors have in the layers above
  std::optional<UpdateOptions> mixing;  // for an upper layer
  bool is_covariate = false;            // its scores are fixed, and its loadings are not normalized
};

// Loadings or scores that are updated together, as the columns of one factor.
struct FactorBlock {
  Axis axis = kRows;
  std::vector<int> members;  // indices of GraphModel::loadings or GraphModel::scores
  FitOptions options;        // its update and its constraints, in the units of the first of its terms
};

struct GraphOptions {
  std::vector<GraphLayer> layers;  // each after those below it
  std::vector<GraphTermOptions> terms;
  std::vector<FactorBlock> blocks;
  std::vector<std::vector<int>> scale_groups;  // the layers that terms connect, if any has sample scales
  LoopOptions loop;
  Norm norm = Norm::l1;
  bool is_warm_start = false;  // otherwise the sample scales are fixed, and the first steps are repeated
};

// The half-step along the columns updates everything that belongs to a sample, and that along the rows
// everything else.
class GraphPolicy final : public LoopPolicy<GraphModel> {
 public:
  explicit GraphPolicy(const GraphOptions& options);

  Score adapt_regularization(const GraphModel& graph, Score score) override;
  void begin_iteration(GraphModel& graph) override;
  void update_factor(Axis axis, GraphModel& graph) override;
  Score finish_iteration(GraphModel& graph, bool may_be_last) override;
  bool roll_back() override;
  bool is_monotone() const override { return is_monotone_; }
  void extrapolate(Axis axis, GraphModel& graph, Extrapolation& extrapolation, bool is_enabled) override;
  double measure_factor_change(const GraphModel& before, const GraphModel& after) const override;
  std::optional<Score> promote_precision(const GraphModel& graph, double loss, bool is_stalled) override;

  const GraphTerm& get_term(size_t index) const { return terms_.at(index); }

 private:
  struct Block {
    const FactorBlock& options;
    std::vector<GraphTerm*> terms;
    std::optional<ConstrainedUpdate> constraints{};
    std::optional<GraphPrior> prior{};
  };

  template <class Predicate>
  std::vector<GraphTerm*> find_terms(Predicate accepts_path);
  bool is_random_start() const { return !options_.is_warm_start && !has_score_; }
  // Also sets prior_penalty_.
  void estimate_priors(const GraphModel& graph);
  void evaluate_priors(const GraphModel& graph);
  Score compute_score(const GraphModel& graph);
  void update_block(Block& block, GraphModel& graph) const;
  void update_decoders(GraphModel& graph);
  Vector get_decoder_norms(int layer, const GraphModel& graph) const;
  void move_scale_to_scores(int layer, const Vector& scales, GraphModel& graph) const;

  const GraphOptions& options_;
  std::deque<GraphTerm> terms_;
  std::deque<Block> blocks_;
  bool is_monotone_ = true;
  int iteration_count_ = 0;
  // The priors' part of the objective: at the current model, and before this iteration. It is evaluated
  // before the factors are normalized, which changes their units.
  double prior_penalty_ = 0, previous_prior_penalty_ = 0;
  bool has_score_ = false;
  bool is_retry_ = false, was_rolled_back_ = false;
  bool has_unevaluated_step_ = false;  // of multipliers of the mean, in this iteration
};

}  // namespace rml
