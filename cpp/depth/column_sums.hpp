#pragma once

#include "core/input.hpp"

namespace rml {

// Writes each column's total. If `weights` is not null, which requires non-negative integer counts, also
// writes each column's sum modulo 2^64 with those row weights.
void sum_columns(const Input& counts, const uint64_t* weights, double* totals, uint64_t* weighted_sums,
                 ThreadPool& pool);

// For a sparse matrix: divides each stored value by the divisor of its column, and copies its index.
void divide_columns(const Input& counts, const double* divisors, double* values, int32_t* indices,
                    ThreadPool& pool);

}  // namespace rml
