#pragma once

#include <cstdint>

#include "core/kernel_config.hpp"

namespace rml {

// What an array's rows correspond to: the rows or the columns of the data. An array of size 1 is pooled over
// that axis.
struct Dimension {
  Axis axis = kRows;
  int64_t size = 0;
};

// Row-major doubles in a back end's memory. Only that back end may dereference `data`.
struct ArrayView {
  double* data = nullptr;
  Axis axis = kRows;
  int64_t rows = 0;
  int columns = 0;

  constexpr int64_t size() const { return rows * columns; }
  constexpr explicit operator bool() const { return size() > 0; }
};

}  // namespace rml
