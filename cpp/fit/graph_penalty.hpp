#pragma once

#include <functional>

#include "core/data.hpp"
#include "fit/model.hpp"

namespace rml {

// Runs a half-step with these further penalties, and returns its factor with d folded in.
using PenalizedSolve = std::function<Array(const Penalties&)>;

// trace(x' matrix x) / 2.
struct GraphPenalty {
  std::shared_ptr<Data> matrix;
  // The absolute row sums. This diagonal bounds the whole penalty from above, so all rows can move at once.
  Array ridge;
};

// Solves each row with its neighbours held fixed, with momentum, until the rows converge. The graph must be
// on the back end that `solve` uses.
Array solve_graph_penalty(Array x, const GraphPenalty& graph, Penalties penalties,
                          const PenalizedSolve& solve);

}  // namespace rml
