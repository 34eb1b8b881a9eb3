#pragma once

#include "fit/graph_term.hpp"

namespace rml {

// Decreases the terms' weighted losses in the mixing matrix of an upper layer. Its elements are the
// coefficients of one row, so they take the damped Newton step and the L1 and L2 of any other.
void update_mixing(GraphModel& graph, int layer, std::span<GraphTerm* const> terms,
                   const UpdateOptions& options);

}  // namespace rml
