// The interface to the clustering's SIMD kernels. As in cpu/kernel_arguments.hpp, no inline code.
#pragma once

#include "cpu/kernel_arguments.hpp"

namespace rml::clustering {

// One value for each of two factors or clusters.
struct Pair {
  double values[2];
};

// A dense column is zero-padded to a multiple of kMaxLanes, as is every array indexed by row.
struct Column {
  const int32_t* index;  // null if dense
  const void* value;
  int64_t count;
};

struct ColumnKernels {
  Pair (*dot)(const Column&, const Pair* rows);
  void (*add)(const Column&, Pair weights, Pair* rows);
  double (*squared_norm)(const Column&);
};

struct Kernels {
  ColumnKernels sparse_float, sparse_double, dense_float, dense_double;
};

}  // namespace rml::clustering
