// The last stage of a zero expansion: a range of major indices gets its expanded and its exact zeros.
#pragma once

#include "cpu/kernels/major_sums.hpp"
#include "cpu/kernels/power_sums.hpp"
#include "cpu/kernels/zero_gradients.hpp"

namespace rml::RML_ISA {

// A block without stored entries, so that a sweep covers all its entries.
template <class T>
Block<T> make_empty_block(int64_t begin, int64_t end, Arena& arena) {
  const int count = static_cast<int>(end - begin);
  return {Layout::implicit_zero,       false,  begin, count, allocate_zeros<int64_t>(arena, count + 1),
          allocate<int32_t>(arena, 1), nullptr};
}

template <class T>
void write_zero_totals(const KernelArguments<T>& args, const Block<T>& block, const double* exact_sums,
                       int64_t stride, int width, Arena& arena) {
  for (int l = 0; l < block.count; ++l)
    std::memcpy(get_zero_totals(args, block.first + l), exact_sums + l * stride, width * sizeof(double));
  add_expanded_zeros(args, block.first, block.first + block.count, arena);
}

template <class T>
void compute_zero_totals(const KernelArguments<T>& args, const Block<T>& empty_block,
                         const StepTerms<T>& terms, Arena& arena) {
  double* const gradients = allocate_zeros<double>(arena, int64_t{empty_block.count + 1} * args.padded_rank);
  for_each_exact_part(args, [&](const KernelArguments<T>& part) {
    add_explicit_zero_gradients(part, empty_block, terms, gradients, arena);
  });
  write_zero_totals(args, empty_block, gradients, args.padded_rank, args.rank, arena);
}

template <class T>
void compute_zero_totals(const KernelArguments<T>& args, const Block<T>& empty_block,
                         const SumTerms<T>& terms, Arena& arena) {
  double* const sums = allocate_zeros<double>(arena, empty_block.count * kMaxSums);
  if (totals_include_exact_zeros(args.config.op)) {
    for_each_exact_part(args, [&](const KernelArguments<T>& part) {
      add_explicit_zeros(part, empty_block, terms, sums, arena);
    });
  }
  write_zero_totals(args, empty_block, sums, kMaxSums, args.expansion.term_count, arena);
}

}  // namespace rml::RML_ISA
