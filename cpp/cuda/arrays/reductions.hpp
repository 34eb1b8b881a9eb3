// Reductions over the rows of arrays. The order of their sums depends only on the shapes.
#pragma once

#include "core/backend.hpp"
#include "cuda/runtime/context.hpp"

namespace rml::cuda {

// These write to memory that the device can access, and do not wait.
void reduce_columns(Context& context, const ColumnReduction& reduction, double* result);
void compute_gram(Context& context, ArrayView left, ArrayView right, ArrayView weights, double* result);

void reduce_columns_to_host(Context& context, const ColumnReduction& reduction, double* host);
void compute_gram_to_host(Context& context, ArrayView left, ArrayView right, ArrayView weights, double* host);

}  // namespace rml::cuda
