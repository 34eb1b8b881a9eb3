#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cpu/kernel_arguments.hpp"

namespace rml {

// Returns the names of the compiled instruction sets that this CPU supports, the fastest last.
std::vector<std::string> instruction_sets();
const InstructionSet& instruction_set();
void use_instruction_set(const std::string& name);

template <class Table>
const Table& select_for_instruction_set(const Table& baseline, const Table& avx2, const Table& avx512) {
  const std::string_view name = instruction_set().name;
  return name == "avx512" ? avx512 : name == "avx2" ? avx2 : baseline;
}

template <class T>
const Kernels<T>& kernels() {
  if constexpr (sizeof(T) == sizeof(float)) {
    return instruction_set().for_float;
  } else {
    return instruction_set().for_double;
  }
}

}  // namespace rml

// Declares a table that is defined once per instruction set.
#define RML_DECLARE_PER_INSTRUCTION_SET(Type, name) \
  namespace rml::baseline {                         \
  extern const Type name;                           \
  }                                                 \
  namespace rml::avx2 {                             \
  extern const Type name;                           \
  }                                                 \
  namespace rml::avx512 {                           \
  extern const Type name;                           \
  }

#ifdef RML_X86
#define RML_SELECT_FOR_INSTRUCTION_SET(name) \
  rml::select_for_instruction_set(rml::baseline::name, rml::avx2::name, rml::avx512::name)
#else
#define RML_SELECT_FOR_INSTRUCTION_SET(name) rml::baseline::name
#endif
