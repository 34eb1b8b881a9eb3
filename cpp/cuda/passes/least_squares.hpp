#pragma once

#include "core/pass.hpp"
#include "cuda/storage/matrix_cache.hpp"

namespace rml::cuda {

// Op::least_squares, and Op::linearize under unweighted squared error.
template <class T>
void run_least_squares(Context& context, ObservedMatrix<T>& observed, const Pass& pass);

}  // namespace rml::cuda
