// A family is a struct template over the value type V (see scalar_math.hpp), listed in registry.hpp. It has
// `static constexpr FamilyTraits traits` and these formulas in the datum y, the mean mu and the dispersion:
//
//   get_value(y, mu, dispersion)        half the deviance, plus the dispersion's terms; y is not 0
//   get_derivatives(y, mu, dispersion)  its gradient in mu, and a positive curvature for Newton steps
//   get_variance(mu, dispersion)        up to a constant factor
//
// Unless traits.zero_term is `impossible`: get_zero_value(mu, dispersion) and get_zero_gradient(mu,
// dispersion). A linear zero term is dispersion * mu.
//
// If traits.is_count: get_zero_curvature(mu, dispersion). The zero gradient must be rate / (1 + alpha mu) for
// some rate and alpha >= 0; see zero_interpolation.hpp.
//
// If traits.has_dispersion: get_dispersion_derivatives(y, mu, dispersion),
// get_zero_dispersion_derivatives(mu, dispersion), and these static functions of one row or column, in double
// precision:
//
//   get_cox_reid_adjustment(dispersion, mean, half_leverage)  half_leverage * log(information about
//   log(mean)) get_log_offset(total, square_sum)          Newton steps are taken in log(dispersion + offset)
//   get_poisson_limit(min, max)                the bound at which the family is closest to Poisson
//   is_safe_step(before, after, square_sum)    whether a short step avoids the steep region near that limit
//   from_public(theta), to_public(dispersion)  conversions from and to the reported parameter
//
// Optional:
//
//   get_curvature_bound(curvature, from, to, dispersion)  a constant curvature whose parabola bounds the
//   value
//       between two means, given get_derivatives' curvature at `from`; most line searches then need no
//       logarithm
//   RobustForm  the family that Newton steps use under Huber weights
//   a constructor from (power, mean_floor), and replacements for the members of FamilyDefaults
#pragma once

#include "losses/scalar_math.hpp"

namespace rml {

// How a zero's term grows with the mean, which determines how implicit zeros are summed.
enum class ZeroTerm { impossible, linear, quadratic, concave };

struct FamilyTraits {
  const char* name;
  const char* loss_name;  // the public `loss` argument
  double variance_power;  // NaN if it is an argument
  ZeroTerm zero_term;
  bool is_signed = false;  // data and means may be negative
  bool is_count = false;
  bool has_dispersion = false;
  bool has_poisson_limit = false;            // zeros are linear where dispersion * mean is negligible
  bool couples_mean_and_dispersion = false;  // the two can be rescaled jointly, in closed form
};

struct FamilyDefaults {
  // The value omits get_rising_factorial(y, dispersion), which does not depend on the mean.
  static constexpr bool has_rising_factorial = false;
  // A zero's value is log(1 + dispersion * mu) / dispersion, so that several zeros can share a logarithm.
  // Such a family also has get_count_excess and get_excess_derivatives.
  static constexpr bool has_logarithmic_zero = false;

  // The magnitude of the terms that cancel in the loss of data with these sums of y and y^2.
  RML_HD_INLINE static double get_cancellation_scale(double total, double /*square_sum*/, double /*power*/) {
    return total;
  }

  // False if the power argument rules out zeros, although traits.zero_term allows them.
  RML_HD_INLINE bool power_admits_zeros() const { return true; }
};

template <class F>
constexpr bool kAdmitsZeros = F::traits.zero_term != ZeroTerm::impossible;
template <class F>
constexpr bool kHasCurvatureBound = requires { &F::get_curvature_bound; };
template <class F>
constexpr bool kHasZeroWeight = requires { &F::get_zero_weight; };
template <class F>
constexpr bool kHasRobustForm = requires { typename F::RobustForm; };

template <class V>
struct Derivatives {
  V gradient, curvature;
};

// A value with its first two derivatives.
template <class V>
struct Jet {
  V value, first, second;
};

// For a value whose convex part is -log of functions that are linear in the mean and non-negative at 0.
template <class V>
RML_HD_INLINE V get_logarithmic_curvature_bound(V curvature, V from, V to) {
  return curvature * max(from * fast_reciprocal(to), V(1));
}

// For a variance that is a power of the mean. The expected curvature overshoots far below y, and the observed
// one far above it.
template <class V>
RML_HD_INLINE Derivatives<V> get_power_derivatives(V y, V mu, V variance) {
  const V precision = V(1) / variance;
  return {(mu - y) * precision, precision * fma(y / mu, V(0.5), V(0.5))};
}

}  // namespace rml
