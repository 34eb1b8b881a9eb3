// The interface to the SIMD kernels of BlockCache. As in cpu/kernel_arguments.hpp, no inline code.
#pragma once

#include <cstdint>

namespace rml {

// The kernels read and write full groups, so their arrays need this much padding.
constexpr int64_t kUnpackingGroupSize = 16;

// Consecutive entries whose minor indices differ only in their low bits.
struct IndexRun {
  uint32_t end;
  int32_t base;
};

// Each entry is a 16-bit word: the low `index_bits` of its minor index, and above them its value's code.
struct PackedEntries {
  const uint16_t* words;
  int64_t count;
  int index_bits;
  const IndexRun* runs;
  int64_t run_count;
  double scale;  // a value is its code times this
};

struct UnpackingKernels {
  void (*unpack_indices)(const PackedEntries&, int32_t* indices);
  void (*unpack_floats)(const PackedEntries&, float* values);
  void (*unpack_doubles)(const PackedEntries&, double* values);
};

}  // namespace rml
