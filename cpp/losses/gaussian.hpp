#pragma once

#include "losses/family.hpp"

namespace rml {

template <class V>
struct Gaussian : FamilyDefaults {
  using T = ScalarOf<V>;
  static constexpr FamilyTraits traits{.name = "gaussian",
                                       .loss_name = "mse",
                                       .variance_power = 0,
                                       .zero_term = ZeroTerm::quadratic,
                                       .is_signed = true};

  RML_HD_INLINE V get_value(V y, V mu, V) const { return (y - mu) * (y - mu) * T(0.5); }
  RML_HD_INLINE Derivatives<V> get_derivatives(V y, V mu, V) const { return {mu - y, V(1)}; }
  RML_HD_INLINE V get_curvature_bound(V curvature, V, V, V) const { return curvature; }
  RML_HD_INLINE V get_variance(V, V) const { return V(1); }
  RML_HD_INLINE V get_zero_value(V mu, V dispersion) const { return get_value(V(0), mu, dispersion); }
  RML_HD_INLINE V get_zero_gradient(V mu, V) const { return mu; }

  RML_HD_INLINE static double get_cancellation_scale(double, double square_sum, double) { return square_sum; }
};

}  // namespace rml
