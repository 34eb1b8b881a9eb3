#include "cpu/dispatch.hpp"

#include <stdexcept>

#include <xsimd/xsimd.hpp>

RML_DECLARE_PER_INSTRUCTION_SET(rml::InstructionSet, instruction_set)

namespace rml {
namespace {

#ifdef RML_X86
// These test every feature that the flags in CMakeLists.txt enable. A hypervisor can mask each one
// separately.
bool supports_avx2_kernels(const xsimd::cpu_features& cpu) {
  return cpu.sse3() && cpu.ssse3() && cpu.sse4_1() && cpu.sse4_2() && cpu.popcnt() && cpu.avx() &&
         cpu.avx2() && cpu.fma3() && cpu.bmi1() && cpu.bmi2();
}

bool supports_avx512_kernels(const xsimd::cpu_features& cpu) {
  // xsimd has no accessor for AVX-512VL, which is bit 31 of EBX in CPUID leaf 7.
  return supports_avx2_kernels(cpu) && cpu.avx512f() && cpu.avx512cd() && cpu.avx512dq() && cpu.avx512bw() &&
         (xsimd::detail::x86_cpuid(7)[1] >> 31);
}
#endif

std::vector<const InstructionSet*> detect_instruction_sets() {
  std::vector<const InstructionSet*> sets{&baseline::instruction_set};
#ifdef RML_X86
  const xsimd::cpu_features cpu;
  if (supports_avx2_kernels(cpu)) sets.push_back(&avx2::instruction_set);
  if (supports_avx512_kernels(cpu)) sets.push_back(&avx512::instruction_set);
#endif
  return sets;
}

const InstructionSet* selected_set = detect_instruction_sets().back();

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const InstructionSet* set : detect_instruction_sets()) names.push_back(set->name);
  return names;
}

const InstructionSet& instruction_set() { return *selected_set; }

void use_instruction_set(const std::string& name) {
  std::string names;
  for (const InstructionSet* set : detect_instruction_sets()) {
    if (set->name == name) {
      selected_set = set;
      return;
    }
    names += (names.empty() ? "" : ", ") + std::string(set->name);
  }
  throw std::invalid_argument("RCPPML_SIMD is '" + name + "', but this CPU supports only: " + names);
}

}  // namespace rml
