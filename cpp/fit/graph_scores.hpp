#pragma once

#include "fit/graph_term.hpp"

namespace rml {

// Squared error on a complete matrix is the same quadratic for every sample, which a kernel takes as a
// penalty. So if at most one term is anything else, unpenalized scores need only that term's fused kernel.
// Returns the new scores, or nothing if the terms do not allow it. `models` are from GraphTerm::build_model.
Array update_scores_fused(std::span<GraphTerm* const> terms, const std::vector<Model>& models,
                          const UpdateOptions& options);

// Each free sample scale of these layers' terms takes its own step. With `moves_scores`, which ignores any
// penalty, the scores then take the step of the remaining terms, and the free scales compensate. Without
// that, the two converge slowly if the scaled input dominates. The steps are short, but not evaluated.
void update_sample_scales(GraphModel& graph, const std::vector<int>& layers,
                          std::span<GraphTerm* const> terms, bool moves_scores);

}  // namespace rml
