#include "fit/graph_members.hpp"

namespace rml {

bool has_member(const std::vector<int>& members, int index) {
  return std::ranges::find(members, index) != members.end();
}

int get_factor_index(const GraphPath& path, Axis axis) { return axis == kRows ? path.loadings : path.layer; }

const std::vector<Array>& get_factors(const GraphModel& graph, Axis axis) {
  return axis == kRows ? graph.loadings : graph.scores;
}

Array concatenate_members(const GraphModel& graph, Axis axis, const std::vector<int>& members) {
  std::vector<Array> parts;
  for (const int member : members) {
    const Array& factor = get_factors(graph, axis).at(member);
    parts.push_back(factor.share_with(factor.backend()));
  }
  return concatenate_columns(std::move(parts));
}

Model build_member_model(const GraphTerm& term, const GraphModel& graph, Axis axis,
                         const std::vector<int>& members, const Array& x) {
  Data& data = term.objective().data();
  std::vector<Array> parts;
  for (const int member : members) {
    const int rank = get_factors(graph, axis)[member].columns();
    Array total;
    for (const GraphPath& path : term.options().paths) {
      if (get_factor_index(path, axis) != member) continue;
      total =
          add_arrays(std::move(total), axis == kRows ? graph.propagate_scores(rank, path.mixings, path.layer)
                                                     : graph.compute_decoder(path.loadings, path.mixings));
    }
    parts.push_back(total ? std::move(total)
                          : fill_array(data.backend(), data.dimension(other(axis)), rank, 0));
  }
  std::vector<GraphPath> remaining = term.options().paths;
  std::erase_if(remaining,
                [&](const GraphPath& path) { return has_member(members, get_factor_index(path, axis)); });
  return term.build_model(graph, axis, x, concatenate_columns(std::move(parts)), remaining);
}

}  // namespace rml
