// Compiled once for each instruction set.
#include "compat/sums.hpp"
#include "compat/update.hpp"

namespace rml::RML_ISA {
namespace {

template <class T>
void run_r_update(const KernelArguments<T>& args, const Block<T>& block, Arena& arena) {
  RUpdate<T>(args, block, arena);
}

}  // namespace

extern const compat::RegisteredKernels compat_kernels{{1, run_r_update<float>, run_r_update<double>},
                                                      {4, sum_r_statistics<float>, sum_r_statistics<double>}};

}  // namespace rml::RML_ISA
