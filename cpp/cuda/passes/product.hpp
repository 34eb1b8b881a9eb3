#pragma once

#include "cuda/passes/factor.hpp"
#include "cuda/storage/matrix.hpp"

namespace rml::cuda {

// result = matrix * factor, with missing values as zeros. It is row-major, with factor.rank columns.
template <class T>
void multiply(Context& context, const DeviceMatrix<T>& matrix, const FactorView<T>& factor, double* result);

}  // namespace rml::cuda
