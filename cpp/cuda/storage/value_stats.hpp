#pragma once

#include "core/input.hpp"
#include "cuda/runtime/context.hpp"

namespace rml::cuda {

// rml::compute_value_stats for an input whose `index` and `value` are in device memory.
ValueStats compute_value_stats(Context& context, const Input& input, const Holdout& holdout);

}  // namespace rml::cuda
