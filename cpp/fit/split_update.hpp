#pragma once

#include "fit/term.hpp"

namespace rml {

// update_factor() from Op::linearize, Backend::solve_quadratics and Op::step_excess. It is the damped Newton
// step of Op::newton_step, for any number of terms on any back end. `solution` is already allocated.
//
// If all terms have Op::least_squares, the result is that op's solution. A term whose d differs from the
// first term's has the coefficients solution * d / first d. The reported losses are the weighted sums of
// Op::loss, except that one unweighted term of Op::least_squares reports that op's sums.
Array run_split_update(std::span<const Term> terms, const UpdateOptions& options,
                       const PenaltyArrays& penalties, const Array& solution);

}  // namespace rml
