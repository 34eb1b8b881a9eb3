#pragma once

#include "fit/objective.hpp"

namespace rml {

// A start whose factors are the most distinct columns of the data, after a randomized SVD has removed most
// of their noise. Unlike a random start, it gives a small cluster a factor of its own. The rank of the result
// is 0 if that of the data is below `rank`.
Model build_anchor_start(const Objective& objective, int rank, uint64_t seed);

}  // namespace rml
