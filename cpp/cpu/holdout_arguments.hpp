#pragma once

#include <cstdint>

namespace rml {

// The kernels' view of a hold-out by groups. The pointers are null for any other pass.
template <class T>
struct HoldoutArguments {
  const uint32_t* major_groups = nullptr;
  const uint32_t* minor_groups = nullptr;  // padded to a multiple of 64
  // If set, the pass accounts for its zeros through the arrays below, and visits only stored entries.
  bool has_group_sums = false;
  // For each major group, these replace their namesakes in KernelArguments: they cover only the minor indices
  // that are in the pass's part of the hold-out.
  const int64_t* minor_counts = nullptr;
  const double* closed_form_sums = nullptr;
  const T* grams = nullptr;
};

}  // namespace rml
