// A request to apply one of the functors in cpp/operations to every row of some arrays.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace rml {

constexpr int kMaxOperands = 12, kMaxRowSums = 4;
using RowSums = std::array<double, kMaxRowSums>;

// Row i of the operand is the `size` values from data + i * stride on. A stride of 0 broadcasts one row.
struct Operand {
  double* data = nullptr;  // null if the operand is absent
  int64_t stride = 0;
  int size = 0;
  bool is_constant = false;  // read-only host memory of at most rank x rank values; the stride is 0
};

struct RowCall {
  int operation;           // an index into RowOperations
  const void* parameters;  // the functor, which is trivially copyable
  int64_t rows;
  Operand operands[kMaxOperands];
};

}  // namespace rml
