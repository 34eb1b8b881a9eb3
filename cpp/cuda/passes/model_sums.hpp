#pragma once

#include "core/pass.hpp"
#include "cuda/storage/matrix_cache.hpp"

namespace rml::cuda {

// The ops that evaluate a family at the fitted means: first at the stored entries, then at the unstored
// zeros.
template <class T>
void run_model_sums(Context& context, ObservedMatrix<T>& observed, const Pass& pass);

}  // namespace rml::cuda
