#pragma once

#include "losses/family.hpp"

namespace rml {

template <class V>
struct Gamma : FamilyDefaults {
  using T = ScalarOf<V>;
  static constexpr FamilyTraits traits{
      .name = "gamma", .loss_name = "gamma", .variance_power = 2, .zero_term = ZeroTerm::impossible};

  RML_HD_INLINE V get_value(V y, V mu, V) const { return (y / mu - T(1)) - log_of(y / mu); }

  RML_HD_INLINE Derivatives<V> get_derivatives(V y, V mu, V dispersion) const {
    return get_power_derivatives(y, mu, get_variance(mu, dispersion));
  }

  RML_HD_INLINE V get_variance(V mu, V) const { return mu * mu; }
};

}  // namespace rml
