#pragma once

#include "losses/family.hpp"

namespace rml {

template <class V>
struct Poisson : FamilyDefaults {
  using T = ScalarOf<V>;
  static constexpr FamilyTraits traits{.name = "poisson",
                                       .loss_name = "poisson",
                                       .variance_power = 1,
                                       .zero_term = ZeroTerm::linear,
                                       .is_count = true};

  RML_HD_INLINE V get_value(V y, V mu, V) const { return fma(y, log_of(y / mu), mu - y); }

  RML_HD_INLINE Derivatives<V> get_derivatives(V y, V mu, V) const {
    const V inverse = fast_reciprocal(mu), ratio = y * inverse;
    return {T(1) - ratio, ratio * inverse};
  }

  RML_HD_INLINE V get_curvature_bound(V curvature, V from, V to, V) const {
    return get_logarithmic_curvature_bound(curvature, from, to);
  }

  RML_HD_INLINE V get_variance(V mu, V) const { return mu; }
  RML_HD_INLINE V get_zero_value(V mu, V) const { return mu; }
  RML_HD_INLINE V get_zero_gradient(V, V) const { return V(1); }
  RML_HD_INLINE V get_zero_curvature(V, V) const { return V(0); }
};

}  // namespace rml
