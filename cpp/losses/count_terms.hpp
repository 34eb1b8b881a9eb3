#pragma once

#include <numbers>

#include "losses/family.hpp"

namespace rml {

// Counts below this are tabulated or summed term by term. Larger ones use asymptotic series.
constexpr int kSmallCountLimit = 32;

// Whether a non-integer count is split between its neighbouring integers. Other small ones are rounded down.
template <class T>
RML_HD_INLINE bool is_interpolated_count(T y) {
  return y > 0 && y < kSmallCountLimit - 1;
}

// log(y!) - y log(y) + y, which turns a count family's value into a negative log-likelihood. y is a positive
// integer, or at least kSmallCountLimit.
RML_HD_INLINE double get_count_constant(double y) {
  if (y < kSmallCountLimit) {
    double factorial = 1;
    for (int j = 2; j <= y; ++j) factorial *= j;
    return ::log(factorial) - y * ::log(y) + y;
  }
  constexpr double pi = std::numbers::pi;
  const double square = 1 / (y * y);
  return ::log(2 * pi * y) / 2 + (1.0 / 12 - square * (1.0 / 360 - square / 1260)) / y;
}

// The same for any entry. It is 0 for a zero or a missing value.
RML_HD_INLINE double get_count_constant(double y, bool has_non_integers) {
  if (!(y > 0)) return 0;
  if (y >= kSmallCountLimit) return get_count_constant(y);
  const int lower = static_cast<int>(y);
  const double constant = lower > 0 ? get_count_constant(lower) : 0;
  if (!has_non_integers || !is_interpolated_count(y)) return constant;
  return constant + (y - lower) * (get_count_constant(lower + 1) - constant);
}

}  // namespace rml
