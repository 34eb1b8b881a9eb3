// The rules of the backtracking line search on one row of a factor.
#pragma once

#include "losses/scalar_math.hpp"

namespace rml {

// A step may not shrink a positive entry's mean by more than this factor. Newton's method only doubles a mean
// that is far too small, so recovery would take many steps.
constexpr double kMinMeanRatio = 0.004;
constexpr double kMinStepLength = 1e-4;

// The first length is 1. The second is close to it, because most full steps fail only by collapsing a mean.
template <class T>
RML_HD_INLINE T get_next_step_length(T length) {
  return length == 1 ? T(0.9) : length * T(0.4);
}

// The rounding error of a sum of that magnitude, at the precision `epsilon`.
RML_HD_INLINE double get_rounding_allowance(double epsilon, double magnitude) {
  return 8 * epsilon * magnitude;
}

// The Armijo condition. Where rounding hides the predicted decrease, any step within rounding is accepted.
RML_HD_INLINE bool is_sufficient_decrease(double decrease, double predicted_decrease, double rounding) {
  return decrease >= (predicted_decrease > rounding ? 0.05 * predicted_decrease : -rounding);
}

// Newton's method squares the error, so the squared relative decrease estimates that of the next step.
RML_HD_INLINE bool needs_another_step(double decrease, double information, double tolerance) {
  const double relative_decrease = decrease / information;
  return information > 0 && relative_decrease * relative_decrease > tolerance;
}

}  // namespace rml
