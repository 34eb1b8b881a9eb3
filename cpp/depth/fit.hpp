#pragma once

#include "core/input.hpp"
#include "depth/kernel_arguments.hpp"

namespace rml {

// Fits each row of `counts`. Genes are independent, so `counts` may be any subset of them.
void fit_depth(const Input& counts, const DepthDesign& design, const DepthFits& fits, ThreadPool& pool);

}  // namespace rml
