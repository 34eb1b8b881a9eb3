#pragma once

#include "cuda/storage/matrix.hpp"

namespace rml::cuda {

// The same matrix, stored along the other axis.
template <class T>
DeviceMatrix<T> transpose(Context& context, const DeviceMatrix<T>& source);

}  // namespace rml::cuda
