#pragma once

#include "losses/poisson.hpp"

namespace rml {

template <class V>
struct QuasiPoisson;

// The dispersion is s = 1 / (1 + theta). The value is convex in s, and a zero's value is s * mu.
template <class V>
struct GeneralizedPoisson : FamilyDefaults {
  using T = ScalarOf<V>;
  using RobustForm = QuasiPoisson<V>;
  static constexpr FamilyTraits traits{.name = "generalized_poisson",
                                       .loss_name = "gp",
                                       .variance_power = 1,
                                       .zero_term = ZeroTerm::linear,
                                       .is_count = true,
                                       .has_dispersion = true,
                                       .couples_mean_and_dispersion = true};

  // The convex combination of the mean and the count.
  RML_HD_INLINE static V interpolate_mean(V y, V mu, V s) { return fma(s, mu, (T(1) - s) * y); }

  RML_HD_INLINE V get_value(V y, V mu, V s) const {
    const V t = interpolate_mean(y, mu, s), inverse = T(1) / t;
    return fma(y, log_of(y * inverse), t - y) - log_of(s * mu * inverse);
  }

  RML_HD_INLINE Derivatives<V> get_derivatives(V y, V mu, V s) const {
    const V inverse = T(1) / mu, log_gradient = s * fast_reciprocal(interpolate_mean(y, mu, s)),
            weighted = (y - T(1)) * log_gradient;
    return {s - inverse - weighted, fma(inverse, inverse, weighted * log_gradient)};
  }

  RML_HD_INLINE V get_curvature_bound(V curvature, V from, V to, V) const {
    return get_logarithmic_curvature_bound(curvature, from, to);
  }

  RML_HD_INLINE Jet<V> get_dispersion_derivatives(V y, V mu, V s) const {
    const V inverse = T(1) / s, log_gradient = (mu - y) * (T(1) / interpolate_mean(y, mu, s)),
            weighted = (y - T(1)) * log_gradient;
    return {get_value(y, mu, s), mu - y - inverse - weighted, fma(inverse, inverse, weighted * log_gradient)};
  }

  RML_HD_INLINE V get_variance(V mu, V s) const { return mu / (s * s); }
  RML_HD_INLINE V get_zero_value(V mu, V s) const { return s * mu; }
  RML_HD_INLINE V get_zero_gradient(V, V s) const { return s; }
  RML_HD_INLINE V get_zero_curvature(V, V) const { return V(0); }
  RML_HD_INLINE Jet<V> get_zero_dispersion_derivatives(V mu, V s) const { return {s * mu, mu, V(0)}; }

  // The information is offset by 1, because it vanishes as theta grows while the likelihood stays finite.
  RML_HD_INLINE static Jet<double> get_cox_reid_adjustment(double s, double mean, double half_leverage) {
    const double information = 1 + s * s * mean, gradient = 2 * s * mean / information;
    return {half_leverage * log_of(information / (1 + mean)), half_leverage * gradient,
            half_leverage * (2 * mean / information - gradient * gradient)};
  }

  RML_HD_INLINE static double get_log_offset(double, double) { return 0; }
  RML_HD_INLINE static double get_poisson_limit(double, double max_dispersion) { return max_dispersion; }
  RML_HD_INLINE static bool is_safe_step(double before, double after, double) {
    return 1 - after >= (1 - before) / 2;
  }
  RML_HD_INLINE static double from_public(double theta) { return 1 / (1 + theta); }
  RML_HD_INLINE static double to_public(double s) { return 1 / s - 1; }
};

// The quasi-likelihood with the same variance. Where theta is large, the likelihood's score is nearly
// constant in the count, so under Huber weights it does not determine the mean.
template <class V>
struct QuasiPoisson : GeneralizedPoisson<V> {
  RML_HD_INLINE V get_value(V y, V mu, V s) const { return s * s * Poisson<V>{}.get_value(y, mu, s); }

  RML_HD_INLINE Derivatives<V> get_derivatives(V y, V mu, V s) const {
    const Derivatives<V> poisson = Poisson<V>{}.get_derivatives(y, mu, s);
    return {s * s * poisson.gradient, s * s * poisson.curvature};
  }

  RML_HD_INLINE V get_zero_gradient(V, V s) const { return s * s; }
  // Multiplies a zero's negative log-probability, after zero inflation.
  RML_HD_INLINE V get_zero_weight(V s) const { return s; }
};

}  // namespace rml
