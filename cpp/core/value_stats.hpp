#pragma once

#include <cstdint>

#include "core/kernel_config.hpp"

namespace rml {

// Statistics of the stored values. abs_sum, min_abs and max_abs cover the finite non-zeros.
struct ValueStats {
  bool is_canonical = true;  // minor indices strictly increase within each row or column
  bool has_non_integers = false;
  int64_t nonzeros = 0, missing_count = 0, infinities = 0, negatives = 0;
  int64_t ones = 0;  // valid only if has_non_integers is false
  double abs_sum = 0, min_abs = kInfinity, max_abs = 0;
  int64_t stored = 0;

  ValueStats& operator+=(const ValueStats& other);
};

// Each accumulates `count` values into a ValueStats.
struct ValueStatsKernels {
  void (*for_float)(const float*, int64_t count, ValueStats&);
  void (*for_double)(const double*, int64_t count, ValueStats&);
};

}  // namespace rml
