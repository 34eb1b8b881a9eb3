// The registered kernels by name, so that a pass can be sent to another process.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <type_traits>

#include "cpu/kernel_arguments.hpp"

namespace rml::bindings {

struct KernelRegistryEntry {
  std::function<const RegisteredKernel*()> get_kernel;  // for the instruction set in use
  size_t option_bytes;
};

inline std::map<std::string, KernelRegistryEntry>& get_kernel_registry() {
  static std::map<std::string, KernelRegistryEntry> registry;
  return registry;
}

struct NoOptions {};

// Options are copied byte for byte, so they may hold no pointers.
template <class Options = NoOptions>
void register_kernel(const char* name, std::function<const RegisteredKernel*()> get_kernel) {
  static_assert(std::is_trivially_copyable_v<Options>);
  get_kernel_registry()[name] = {get_kernel, std::is_empty_v<Options> ? 0 : sizeof(Options)};
}

}  // namespace rml::bindings
