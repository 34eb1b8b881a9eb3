#pragma once

#include "losses/family.hpp"

namespace rml {

// The variance is mu^power, for any power above 1 except 2. Only powers below 2 admit zeros.
template <class V>
struct Tweedie : FamilyDefaults {
  using T = ScalarOf<V>;
  static constexpr FamilyTraits traits{.name = "tweedie",
                                       .loss_name = "tweedie",
                                       .variance_power = kNaN<double>,
                                       .zero_term = ZeroTerm::concave};

  RML_HD_INLINE Tweedie(double power, double mean_floor)
      : exponent(1 - power),
        inverse_one(1 / (1 - power)),
        inverse_two(1 / (2 - power)),
        zero_floor(power < 2 ? mean_floor : 1) {}

  // x^(1 - power).
  RML_HD_INLINE V get_power(V x) const { return exp_of(log_of(x) * exponent); }

  RML_HD_INLINE V get_value(V y, V mu, V) const {
    return fma(get_power(mu), mu * inverse_two - y * inverse_one,
               y * get_power(y) * (inverse_one * inverse_two));
  }

  RML_HD_INLINE Derivatives<V> get_derivatives(V y, V mu, V) const {
    const V inverse = T(1) / mu, precision = get_power(mu) * inverse;
    return {(mu - y) * precision, precision * y * inverse};
  }

  RML_HD_INLINE V get_variance(V mu, V) const { return mu / get_power(mu); }
  RML_HD_INLINE V get_zero_value(V mu, V dispersion) const {
    return mu * get_zero_gradient(mu, dispersion) * inverse_two;
  }
  RML_HD_INLINE V get_zero_gradient(V mu, V) const { return get_power(max(mu, V(zero_floor))); }
  RML_HD_INLINE bool power_admits_zeros() const { return inverse_two > 0; }

  // The deviance is a difference of terms that diverge at powers 1 and 2.
  RML_HD_INLINE static double get_cancellation_scale(double total, double, double power) {
    return total / abs((1 - power) * (2 - power)) / 4;
  }

  T exponent;
  T inverse_one, inverse_two;  // 1 / (1 - power) and 1 / (2 - power)
  T zero_floor;                // the minimum mean in a zero's gradient
};

}  // namespace rml
