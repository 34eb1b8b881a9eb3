#pragma once

#include "core/backend.hpp"
#include "cuda/runtime/context.hpp"

namespace rml::cuda {

// See Backend::solve_quadratics.
void solve_quadratics(Context& context, const QuadraticProblems& problems);

}  // namespace rml::cuda
