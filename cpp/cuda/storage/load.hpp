#pragma once

#include "core/layout_options.hpp"
#include "cuda/storage/matrix.hpp"

namespace rml::cuda {

std::shared_ptr<const Structure> create_structure(Context& context, const Input& input);

// Copies the input to the device along its own axis, in the requested layout. input.index and input.value may
// be in device memory; input.start is always in host memory.
template <class T>
DeviceMatrix<T> load_matrix(Context& context, const Input& input, const LayoutOptions& options);

}  // namespace rml::cuda
