// Sums over the minor indices that a block represents for one major index: all of them, unless the pass
// covers one part of a hold-out and has sums by group.
#pragma once

#include "cpu/simd/simd.hpp"

namespace rml::RML_ISA {

template <class T>
int64_t get_part_size(const KernelArguments<T>& args, int64_t major_index) {
  if (!args.holdout.has_group_sums) return args.minor_count;
  return args.holdout.minor_counts[args.holdout.major_groups[major_index]];
}

// See ClosedFormZeros::sums.
template <class T>
const double* get_part_sums(const KernelArguments<T>& args, int64_t major_index) {
  if (!args.holdout.closed_form_sums) return args.closed_form_zeros.sums;
  return args.holdout.closed_form_sums + int64_t{args.holdout.major_groups[major_index]} * args.rank;
}

// Null if the pass has no Gram matrix.
template <class T>
const T* get_part_gram(const KernelArguments<T>& args, int64_t major_index) {
  if (!args.holdout.grams) return args.gram;
  return args.holdout.grams + int64_t{args.holdout.major_groups[major_index]} * args.rank * args.rank;
}

}  // namespace rml::RML_ISA
