// Several loadings, or several layers' scores, as the columns of one factor. Its *members* are their indices.
#pragma once

#include "fit/graph_term.hpp"

namespace rml {

bool has_member(const std::vector<int>& members, int index);
int get_factor_index(const GraphPath& path, Axis axis);
const std::vector<Array>& get_factors(const GraphModel& graph, Axis axis);
// A single member shares its memory with the result.
Array concatenate_members(const GraphModel& graph, Axis axis, const std::vector<int>& members);
// The term's mean as a function of x, the concatenated members.
Model build_member_model(const GraphTerm& term, const GraphModel& graph, Axis axis,
                         const std::vector<int>& members, const Array& x);

}  // namespace rml
