#pragma once

#include "core/row_call.hpp"
#include "cuda/runtime/context.hpp"

namespace rml::cuda {

// See Backend::map_rows.
RowSums map_rows(Context& context, const RowCall& call);

}  // namespace rml::cuda
