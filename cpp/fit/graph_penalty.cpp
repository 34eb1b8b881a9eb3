#include "fit/graph_penalty.hpp"

#include <utility>

#include "fit/objective.hpp"

namespace rml {

Array solve_graph_penalty(Array x, const GraphPenalty& graph, Penalties penalties,
                          const PenalizedSolve& solve) {
  constexpr int kMaxRounds = 30;
  constexpr double kTolerance = 1e-4;
  const Objective product(*graph.matrix, {});
  x = x.share_with(product.backend());
  const Array base = penalties.linear_term.share_with(x.backend());
  penalties.ridge = graph.ridge.share_with(x.backend());
  Array extrapolated = x;
  for (int round = 0; round < kMaxRounds; ++round) {
    penalties.linear_term = compute_rows(MajorizeGraphPenalty{}, x, x.columns(), base, penalties.ridge,
                                         extrapolated, product.multiply(kRows, extrapolated));
    const Array previous = std::exchange(x, solve(penalties).share_with(product.backend()));
    if (x.rows() != previous.rows() || x.columns() != previous.columns())
      throw std::logic_error("a half-step changed a factor's shape");
    const double squared_change = reduce_columns(Reduction::square_sum, x, {}, extrapolated).sum();
    if (squared_change <= kTolerance * kTolerance * reduce_columns(Reduction::square_sum, x).sum()) break;
    const double momentum = round / (round + 3.0);
    map_rows(Combine{1 + momentum, -momentum}, extrapolated, x, previous);
  }
  return x;
}

}  // namespace rml
