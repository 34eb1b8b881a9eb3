#include "fit/graph_scores.hpp"

#include <utility>

#include "fit/graph_members.hpp"

namespace rml {
namespace {

bool is_common_quadratic(const GraphTerm* term) {
  const MappedData& data = *term->options().data;
  return term->objective().is_squared_error() && term->objective().is_complete() && !data.column_scale &&
         !data.offset[kRows];
}

}  // namespace

Array update_scores_fused(std::span<GraphTerm* const> terms, const std::vector<Model>& models,
                          const UpdateOptions& options) {
  if (terms.size() < 2 || std::ranges::count_if(terms, is_common_quadratic) + 1 < std::ssize(terms))
    return {};
  const size_t index = (std::ranges::find_if_not(terms, is_common_quadratic) - terms.begin()) % terms.size();
  const GraphTerm& term = *terms[index];
  MappedData& data = *term.options().data;
  Array scale = std::move(data.column_scale);
  if (!data.can_forward_update(kColumns)) {
    data.column_scale = std::move(scale);
    return {};
  }

  const Array& x = models[index].factor[kColumns];
  Penalties penalties;
  penalties.gram.setZero(x.columns(), x.columns());
  for (size_t other = 0; other < terms.size(); ++other) {
    if (other == index) continue;
    const double weight = terms[other]->options().weight / term.options().weight;
    const Array& fixed = models[other].factor[kRows];
    penalties.gram += weight * compute_gram(fixed, fixed);
    Array product = terms[other]->objective().multiply(kColumns, fixed);
    map_rows(Combine{weight, 1}, product, product, penalties.linear_term);
    penalties.linear_term = std::move(product);
  }
  Term summand = term.get_term(kColumns, models[index]);
  summand.weight = 1;
  // The kernel solves for the scores times their scales.
  const Array scaled = scale ? compute_rows(Scale{}, x, x.columns(), x, scale) : Array();
  const Array inverse =
      scale ? compute_rows(InvertWeightedTotal{}, x, 1, scale, Vector(Vector::Ones(1))) : Array();
  if (scale) {
    summand.model.factor[kColumns] = scaled;
    penalties.weighted_gram = std::exchange(penalties.gram, Matrix());
    penalties.gram_weights = compute_rows(Scale{}, x, 1, inverse, inverse);
    map_rows(Scale{}, penalties.linear_term, penalties.linear_term, inverse);
  }
  Array solution;
  update_factor({&summand, 1}, options, penalties, solution);
  if (scale) map_rows(Scale{}, solution, solution, inverse);
  return solution;
}

void update_sample_scales(GraphModel& graph, const std::vector<int>& layers,
                          std::span<GraphTerm* const> terms, bool moves_scores) {
  const Array x = concatenate_members(graph, kColumns, layers);
  const Array fixed_derivatives = fill_array(x.backend(), x.dimension(), kMultiplierDerivatives, 0);
  const Array bounds = compute_rows(SelectColumns{}, x, 2, Vector(Eigen::Vector2d(0, kInfinity)));
  for (const GraphTerm* term : terms) {
    const Array& is_free = term->options().is_scale_free;
    if (!is_free && !moves_scores) continue;
    map_rows(StepSampleScale{term->options().weight},
             term->compute_scale_derivatives(build_member_model(*term, graph, kColumns, layers, x)),
             graph.terms[term->index()].sample_scale, is_free, fixed_derivatives, bounds);
  }
  if (!moves_scores) return;
  const Array multipliers = compute_rows(ProposeScoreMultiplier{}, x, 1, fixed_derivatives, bounds);
  for (const int layer : layers) map_rows(Scale{}, graph.scores[layer], graph.scores[layer], multipliers);
  for (const GraphTerm* term : terms)
    map_rows(DivideFreeScale{}, graph.terms[term->index()].sample_scale, term->options().is_scale_free,
             multipliers);
}

}  // namespace rml
