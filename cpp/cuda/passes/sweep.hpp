#pragma once

#include "cuda/passes/model_arguments.hpp"

namespace rml::cuda {

// Visits every unstored zero of the active rows. Adds their terms to `sums`, or for Op::linearize, their
// gradients, at the trial if there is one.
template <class T>
void add_swept_zeros(Context& context, const ModelArguments<T>& args, ArrayView sums);

}  // namespace rml::cuda
