#pragma once

#include <algorithm>
#include <thread>

#include "bindings/bindings.hpp"
#include "cuda/backend.hpp"

namespace rml::cuda {

// With `threads` = 0, transfers use as many threads as saturate the bus.
inline ContextOptions get_context_options(int device, int threads) {
  constexpr int kMaxTransferThreads = 16;
  const int available = threads > 0 ? threads : static_cast<int>(std::thread::hardware_concurrency());
  return {.device = device,
          .thread_count = std::clamp(available, 1, kMaxTransferThreads),
          .poll = bindings::check_signals};
}

void bind_device_buffer(pybind11::module_ module);
void bind_device_input(pybind11::module_ module);

}  // namespace rml::cuda
