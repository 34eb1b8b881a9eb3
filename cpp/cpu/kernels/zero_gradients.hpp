// Implicit zeros enter a Newton step through their tangent, which bounds their terms from above.
#pragma once

#include "cpu/kernels/step_terms.hpp"
#include "cpu/kernels/sweep.hpp"

namespace rml::RML_ISA {

// The multiplier of Entries::linear.
template <class T>
T get_linear_scale(const KernelArguments<T>& args, int64_t major_index) {
  return args.closed_form_zeros.gradient.per_major ? args.closed_form_zeros.gradient.per_major[major_index]
                                                   : 1;
}

// Adds to `result`, which has block.count + 1 rows of padded_rank. The last receives the sums of a group's
// unused members.
template <class T>
void add_explicit_zero_gradients(const KernelArguments<T>& args, const Block<T>& block,
                                 const StepTerms<T>& terms, double* result, Arena& arena) {
  ZeroSweep<T> sweep(args, block, arena);
  sweep.run([&](const auto& group) {
    const T* gradients[sweep.kGroupSize];
    double* sums[sweep.kGroupSize];
    for (int member = 0; member < sweep.kGroupSize; ++member) {
      gradients[member] = group.entries[member].mu;
      sums[member] =
          result + (member < group.count ? group.local_index[member] : block.count) * args.padded_rank;
      if (member >= group.count) continue;
      terms.replace_means_by_zero_gradients(group.entries[member]);
      sweep.zero_stored_entries(group, member);
    }
    add_weighted_sums<ZeroSweep<T>::kGroupSize>(group.tile, group.entries[0].packets, gradients, sums);
  });
}

// Returns block.count x padded_rank gradients. The closed-form part and the zero totals also count the stored
// entries, and StepTerms::linearize subtracts that.
template <class T>
double* sum_zero_gradients(const KernelArguments<T>& args, const Block<T>& block, const StepTerms<T>& terms,
                           Arena& arena) {
  double* const result = allocate_zeros<double>(arena, int64_t{block.count + 1} * args.padded_rank);
  for (int l = 0; args.zero_totals.data && l < block.count; ++l)
    std::memcpy(result + l * args.padded_rank, get_zero_totals(args, block.first + l),
                args.rank * sizeof(double));
  add_explicit_zero_gradients(args, block, terms, result, arena);
  for (int l = 0; l < block.count; ++l) {
    if (!has_closed_form_zeros(args, block.first + l)) continue;
    const double scale = get_linear_scale(args, block.first + l);
    const double* const sums = get_part_sums(args, block.first + l);
    for (int a = 0; a < args.rank; ++a) result[l * args.padded_rank + a] += scale * sums[a];
  }
  return result;
}

}  // namespace rml::RML_ISA
