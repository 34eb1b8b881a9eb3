#include "fit/graph_policy.hpp"

#include <utility>

#include "fit/graph_members.hpp"
#include "fit/graph_mixing.hpp"
#include "fit/graph_scores.hpp"

namespace rml {
namespace {

bool is_exact_minimization(const UpdateOptions& update) {
  return update.l1 == 0 && update.l2 == 0 && update.solver.lasso == 0 &&
         update.solver.method != Solver::Method::clipped;
}

}  // namespace

template <class Predicate>
std::vector<GraphTerm*> GraphPolicy::find_terms(Predicate accepts_path) {
  std::vector<GraphTerm*> result;
  for (GraphTerm& term : terms_) {
    if (std::ranges::any_of(term.options().paths, accepts_path)) result.push_back(&term);
  }
  return result;
}

GraphPolicy::GraphPolicy(const GraphOptions& options) : options_(options) {
  for (const GraphTermOptions& term : options.terms)
    is_monotone_ &= !terms_.emplace_back(term, terms_.size()).is_robust();
  for (const FactorBlock& members : options.blocks) {
    Block& block =
        blocks_.emplace_back(Block{members, find_terms([&](const GraphPath& path) {
                                     return has_member(members.members, get_factor_index(path, members.axis));
                                   })});
    const FitOptions& fit = members.options;
    const Objective& objective = block.terms.at(0)->objective();
    if (fit.constraints) block.constraints.emplace(objective, *fit.constraints, fit.norm, fit.updates[kRows]);
    if (GraphPrior prior(block.terms, members.axis); prior && fit.estimates_prior[members.axis])
      block.prior = std::move(prior);
    is_monotone_ &= !fit.constraints && is_exact_minimization(fit.updates[members.axis]);
  }
  for (const GraphLayer& layer : options.layers)
    is_monotone_ &= !layer.mixing || is_exact_minimization(*layer.mixing);
}

Score GraphPolicy::adapt_regularization(const GraphModel& graph, Score score) {
  was_rolled_back_ = false;  // a retry does not come through here
  for (GraphTerm& term : terms_) score.objective += term.update_adjustment(graph, iteration_count_);
  score.objective -= prior_penalty_;
  estimate_priors(graph);
  score.objective += previous_prior_penalty_ = prior_penalty_;
  return score;
}

void GraphPolicy::estimate_priors(const GraphModel& graph) {
  for (Block& block : blocks_) {
    if (!block.prior) continue;
    const FactorBlock& factor = block.options;
    const Array x = concatenate_members(graph, factor.axis, factor.members);
    block.prior->estimate(
        [&](const GraphTerm& term) {
          return build_member_model(term, graph, factor.axis, factor.members, x);
        },
        is_random_start());
  }
  evaluate_priors(graph);
}

void GraphPolicy::evaluate_priors(const GraphModel& graph) {
  prior_penalty_ = 0;
  for (const Block& block : blocks_) {
    if (block.prior)
      prior_penalty_ +=
          block.prior->evaluate(concatenate_members(graph, block.options.axis, block.options.members));
  }
}

void GraphPolicy::begin_iteration(GraphModel& graph) {
  is_retry_ = std::exchange(was_rolled_back_, false), has_unevaluated_step_ = false;
  iteration_count_ += !is_retry_;
  if (iteration_count_ == 1 &&
      std::ranges::any_of(blocks_, [](const Block& block) { return bool(block.prior); })) {
    if (!is_random_start()) compute_score(graph);
    estimate_priors(graph);
  }
  for (GraphTerm& term : terms_) term.begin_iteration(graph, iteration_count_);
}

void GraphPolicy::update_factor(Axis axis, GraphModel& graph) {
  if (axis == kRows) return update_decoders(graph);
  for (Block& block : blocks_) {
    if (block.options.axis == kColumns) update_block(block, graph);
  }
  const bool is_due = options_.loop.is_one_sided || iteration_count_ % kSampleScaleInterval == 1;
  if (!options_.is_warm_start || !is_due || is_retry_) return;
  for (const std::vector<int>& layers : options_.scale_groups) {
    const bool penalizes_scale = !is_monotone_ || std::ranges::any_of(blocks_, [&](const Block& block) {
      return block.options.axis == kColumns && has_member(layers, block.options.members[0]) && block.prior &&
             block.prior->is_gaussian();
    });
    const auto is_in_group = [&](const GraphPath& path) { return has_member(layers, path.layer); };
    update_sample_scales(graph, layers, find_terms(is_in_group), !penalizes_scale);
    has_unevaluated_step_ = true;
  }
}

void GraphPolicy::update_block(Block& block, GraphModel& graph) const {
  const Axis axis = block.options.axis;
  const std::vector<int>& members = block.options.members;
  const Array x = concatenate_members(graph, axis, members);
  std::vector<Model> models;
  models.reserve(block.terms.size());  // the terms point into them
  std::vector<Term> summands;
  for (const GraphTerm* term : block.terms) {
    summands.push_back(
        term->get_term(axis, models.emplace_back(build_member_model(*term, graph, axis, members, x))));
    summands.back().weight /= block.terms.front()->options().weight;
  }
  UpdateOptions update = block.options.options.updates[axis];
  if (!is_random_start() && !options_.loop.is_one_sided &&
      std::ranges::none_of(block.terms, &GraphTerm::is_robust))
    update.max_newton_steps = 1;
  update.reports_loss = axis == kRows && is_monotone_ && !block.prior && summands.size() == 1 &&
                        block.terms[0]->can_step_report_loss();
  Array sums;
  const auto solve = [&](const Penalties& penalties) {
    Penalties resident = penalties.share_with(x.backend());
    if (block.prior) block.prior->add_to(resident, update, block.terms.front()->options().weight);
    Array solution;
    sums = rml::update_factor(summands, update, resident, solution);
    return solution;
  };
  Array solution = axis == kColumns && is_monotone_ && !block.prior
                       ? update_scores_fused(block.terms, models, update)
                       : Array();
  if (!solution)
    solution = block.constraints ? block.constraints->update_factor(axis, models[0], solve) : solve({});
  for (int first = 0; const int member : members) {
    const Array& factor = get_factors(graph, axis)[member];
    map_rows(SelectColumns{first}, factor, solution);
    first += factor.columns();
  }
  if (!update.reports_loss) sums = Array();
  for (GraphTerm* term : block.terms) term->record_step(sums);
}

void GraphPolicy::update_decoders(GraphModel& graph) {
  // As in a single fit, a penalty applies while the factors that multiply its own have unit norms.
  const auto normalize_scores = [&](int layer) {
    if (is_monotone_) return;
    move_scale_to_scores(layer, invert_positive(get_column_norms(graph.scores[layer], options_.norm)), graph);
  };
  const auto normalize_decoder = [&](int layer) {
    move_scale_to_scores(layer, get_decoder_norms(layer, graph), graph);
  };
  const int layer_count = int(options_.layers.size());
  for (int layer = 0; layer < layer_count; ++layer) {
    std::optional<UpdateOptions> update = options_.layers[layer].mixing;
    if (!update) continue;
    update->max_newton_steps = 1;
    const auto has_layer = [&](const GraphPath& path) {
      return std::ranges::count(path.mixings, layer, &MixingRows::layer) > 0;
    };
    normalize_scores(layer);
    update_mixing(graph, layer, find_terms(has_layer), *update);
    if (!is_monotone_) normalize_decoder(layer);
  }
  for (const GraphTerm& term : terms_) {
    if (is_retry_ || term.options().design.size() == 0) continue;
    term.update_effect(graph);
    has_unevaluated_step_ = true;
  }
  for (int layer = 0; layer < layer_count; ++layer) normalize_scores(layer);
  if (!is_monotone_ || is_random_start()) estimate_priors(graph);
  for (Block& block : blocks_) {
    if (block.options.axis == kRows) update_block(block, graph);
  }
  evaluate_priors(graph);
  for (int layer = 0; layer < layer_count; ++layer) normalize_decoder(layer);
}

Vector GraphPolicy::get_decoder_norms(int layer, const GraphModel& graph) const {
  const GraphLayer& options = options_.layers[layer];
  const Matrix& mixing = graph.mixings[layer];
  if (options_.norm == Norm::none) return Vector::Ones(graph.scores[layer].columns());
  Matrix parts = options.mixing ? mixing : Matrix(options.loadings.size(), graph.scores[layer].columns());
  for (size_t part = 0; part < options.loadings.size(); ++part)
    parts.row(part) = options.norm_weights.at(part) *
                      get_column_norms(graph.loadings.at(options.loadings[part]), options_.norm);
  return options_.norm == Norm::l1 ? Vector(parts.cwiseAbs().colwise().sum())
                                   : Vector(parts.colwise().norm());
}

// Leaves every mean as it is. A scale of 0 counts as 1, so a factor of zeros keeps its other side.
void GraphPolicy::move_scale_to_scores(int layer, const Vector& norms, GraphModel& graph) const {
  const GraphLayer& options = options_.layers[layer];
  if (options.is_covariate) return;
  const Vector scales = (norms.array() > 0).select(norms, 1), inverses = scales.cwiseInverse();
  map_rows(Scale{}, graph.scores[layer], graph.scores[layer], scales);
  for (const int index : options.loadings)
    map_rows(Scale{}, graph.loadings[index], graph.loadings[index], inverses);
  if (options.mixing) graph.mixings[layer] *= inverses.asDiagonal();
  for (const auto& [upper, first] : options.upper_rows)
    graph.mixings.at(upper).middleRows(first, scales.size()).array().colwise() *= scales.array();
}

Score GraphPolicy::finish_iteration(GraphModel& graph, bool may_be_last) {
  Score total{.objective = prior_penalty_};
  for (GraphTerm& term : terms_) {
    // Under a hold-out every iteration is scored, and any may be the one returned.
    const bool may_defer =
        is_monotone_ && !may_be_last && term.options().fit.loss.holdout.part == Holdout::Part::all;
    const Score score = term.finish_iteration(graph, !is_random_start(), may_defer);
    total.loss += score.loss, total.objective += score.objective;
  }
  has_score_ = true;
  return total;
}

bool GraphPolicy::roll_back() {
  bool is_retry_safer = has_unevaluated_step_;
  for (GraphTerm& term : terms_) is_retry_safer |= term.roll_back();
  was_rolled_back_ = true, prior_penalty_ = previous_prior_penalty_;
  return is_retry_safer;
}

// Covariates' coefficients are left out: they can be exchanged with the scores, and extrapolating both
// would diverge along that direction.
void GraphPolicy::extrapolate(Axis axis, GraphModel& graph, Extrapolation& extrapolation, bool is_enabled) {
  constexpr double kMinPositiveRatio = 0.5;  // other losses than squared error need a positive mean
  size_t slot = 0;
  for (const Block& block : blocks_) {
    if (block.options.axis != axis) continue;
    const bool is_squared_error = std::ranges::all_of(
        block.terms, [](const GraphTerm* term) { return term->objective().is_squared_error(); });
    std::optional<double> min_ratio;
    if (block.options.options.updates[axis].solver.lower >= 0)
      min_ratio = is_squared_error ? 0 : kMinPositiveRatio;
    for (const int member : block.options.members) {
      const auto has_coefficients = [&](const GraphLayer& layer) {
        return layer.is_covariate && has_member(layer.loadings, member);
      };
      if (axis == kColumns || std::ranges::none_of(options_.layers, has_coefficients))
        extrapolation.apply(get_factors(graph, axis)[member], axis, slot++, is_enabled, min_ratio);
    }
  }
  for (const TermParameters& parameters : graph.terms) {
    if (axis == kColumns && parameters.sample_scale)
      extrapolation.apply(parameters.sample_scale, axis, slot++, is_enabled, kMinPositiveRatio);
  }
}

double GraphPolicy::measure_factor_change(const GraphModel& before, const GraphModel& after) const {
  double change = 0;
  for (size_t layer = 0; layer < options_.layers.size(); ++layer) {
    const Vector ones = Vector::Ones(after.scores[layer].columns());
    const auto get_model = [&](const GraphModel& graph, int index) -> Model {
      return {{graph.compute_decoder(index, {}), graph.propagate_scores(0, {}, int(layer))}, ones};
    };
    const GraphLayer& options = options_.layers[layer];
    for (size_t part = 0; !options.is_covariate && part < options.loadings.size(); ++part) {
      const int index = options.loadings[part];
      change = std::max(change, get_factor_change(get_model(before, index), get_model(after, index)));
    }
    if (!options.mixing) continue;
    const Array& scores = after.scores[layer];
    change = std::max(change, get_l1_distances(scores, before.scores[layer]).sum() /
                                  (get_column_norms(scores, Norm::l1).sum() + 1e-300));
  }
  return change;
}

std::optional<Score> GraphPolicy::promote_precision(const GraphModel& graph, double, bool is_stalled) {
  bool is_promoted = false;
  for (const GraphTerm& term : terms_) {
    Data& data = term.objective().data();
    if (!term.options().fit.may_promote_precision || !data.is_single_precision() || !is_monotone_) continue;
    if (!is_stalled && !term.is_near_rounding_error()) continue;
    data.promote_precision();
    is_promoted = true;
  }
  return is_promoted ? std::optional(compute_score(graph)) : std::nullopt;
}

Score GraphPolicy::compute_score(const GraphModel& graph) {
  Score total{.objective = prior_penalty_};
  for (GraphTerm& term : terms_) {
    const Score score = term.compute_score(graph);
    total.loss += score.loss, total.objective += score.objective;
  }
  return total;
}

}  // namespace rml
