#pragma once

#include "core/backend.hpp"
#include "cuda/runtime/context.hpp"

namespace rml::cuda {

constexpr const char* kBackendName = "cuda";

// Its load() also takes an Input whose `index` and `value` are in the device's memory.
std::shared_ptr<Backend> create_backend(ContextOptions options);

}  // namespace rml::cuda
