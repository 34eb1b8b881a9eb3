// Error bounds for interpolating a count family's zero gradient at Chebyshev nodes, in the mean and in the
// dropout. The errors are relative to the gradient without dropout. The zero's value is the integral of that
// gradient, so the same bounds hold for the interpolant of value / mean.
#pragma once

#include <numbers>

#include "losses/registry.hpp"

namespace rml {

constexpr int kMaxNodeCount = 8;

// Without dropout, a zero's gradient is rate / (1 + alpha * mean).
struct ZeroGradientForm {
  double rate, alpha;
};

RML_HD_INLINE ZeroGradientForm get_zero_gradient_form(Family family, double dispersion) {
  return visit_family<double>(family, 1.5, 0, [&](auto formulas) -> ZeroGradientForm {
    if constexpr (decltype(formulas)::traits.is_count) {
      const double rate = formulas.get_zero_gradient(0, dispersion);
      return {rate, -formulas.get_zero_curvature(0, dispersion) / rate};
    } else {
      return {kNaN<double>, kNaN<double>};
    }
  });
}

// The relative error of interpolating 1 / (1 + u) on [0, max_u] at n nodes is 1 / T_n(1 + 2 / max_u), where
// T_n is the Chebyshev polynomial. next() returns it for n = 1, 2 and so on.
class ReciprocalErrors {
 public:
  RML_HD_INLINE explicit ReciprocalErrors(double max_u)
      : argument_(1 + 2 / max_value(max_u, 1e-30)), previous_(argument_) {}

  RML_HD_INLINE double next() {
    const double following = 2 * argument_ * current_ - previous_;
    previous_ = current_, current_ = following;
    return 1 / current_;
  }

 private:
  double argument_, previous_, current_ = 1;
};

// The minimum number of nodes for means in [0, max_mean]. It exceeds kMaxNodeCount if that many do not
// suffice.
//
// Dropout subtracts gradient * v / (1 + v), with v = odds * exp(value). That is analytic in the Bernstein
// ellipse of the semi-minor axis below, where |Im(value)| <= pi / 2 and so |v / (1 + v)| <= min(1, |v|).
RML_HD_INLINE int count_mean_nodes(ZeroGradientForm form, double max_mean, double max_dropout,
                                   double tolerance) {
  double dropout_error = 0, convergence_ratio = 0;
  if (max_dropout > 0) {
    const double semi_axis = 1 / (1.5 * form.alpha + 2 / std::numbers::pi * form.rate);
    const double height = 2 * semi_axis / max_mean, rho = height + sqrt(height * height + 1);
    const double max_v = max_dropout / (1 - max_dropout) * exp_of(form.rate * (max_mean + semi_axis));
    dropout_error =
        4 * min_value(max_v, 1.0) * (1 + form.alpha * max_mean) / ((1 - form.alpha * semi_axis) * (rho - 1));
    convergence_ratio = 1 / rho;
  }
  ReciprocalErrors errors(form.alpha * max_mean);
  int count = 1;
  for (; count <= kMaxNodeCount && !(errors.next() + dropout_error <= tolerance); ++count)
    dropout_error *= convergence_ratio;
  return count;
}

// The same for dropouts p in [0, max_dropout]. With e = exp(value) - 1, the gradient is multiplied by
// (1 + 1 / e) / (1 + p e) - 1 / e.
RML_HD_INLINE int count_dropout_nodes(ZeroGradientForm form, double max_mean, double max_dropout,
                                      double tolerance) {
  const double excess = ::expm1(form.rate * max_mean);
  ReciprocalErrors errors(excess * max_dropout);
  int count = 1;
  while (count <= kMaxNodeCount && !(errors.next() * (1 + 1 / excess) <= tolerance)) ++count;
  return count;
}

// Interpolation at up to kMaxNodeCount nodes amplifies errors in the node values by at most this factor.
constexpr double kLebesgueConstant = 2.3;

}  // namespace rml
