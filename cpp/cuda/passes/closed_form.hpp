// Unstored zeros whose term is linear or quadratic in the mean, summed through the fixed factor's column sums
// or its Gram matrix.
#pragma once

#include "core/pass.hpp"
#include "cuda/passes/model_arguments.hpp"

namespace rml::cuda {

// Writes pass.sums. `stored_sums` is the result of sum_entries.
template <class T>
void add_closed_form_sums(Context& context, const ModelArguments<T>& args, const Pass& pass,
                          const double* stored_sums);

// Adds to the gradients of Op::linearize.
template <class T>
void add_closed_form_gradients(Context& context, const ModelArguments<T>& args, const Pass& pass);

}  // namespace rml::cuda
