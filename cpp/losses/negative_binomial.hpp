#pragma once

#include "losses/count_terms.hpp"

namespace rml {

// The dispersion is alpha = 1 / size, so the variance is mu + alpha mu^2.
template <class V>
struct NegativeBinomial : FamilyDefaults {
  using T = ScalarOf<V>;
  static constexpr FamilyTraits traits{.name = "negative_binomial",
                                       .loss_name = "nb",
                                       .variance_power = 1,
                                       .zero_term = ZeroTerm::concave,
                                       .is_count = true,
                                       .has_dispersion = true,
                                       .has_poisson_limit = true};
  static constexpr bool has_rising_factorial = true, has_logarithmic_zero = true;

  RML_HD_INLINE V get_zero_value(V mu, V alpha) const { return log1p_of(alpha * mu) * (T(1) / alpha); }
  RML_HD_INLINE V get_zero_gradient(V mu, V alpha) const { return fast_reciprocal(fma(alpha, mu, V(1))); }

  RML_HD_INLINE V get_zero_curvature(V mu, V alpha) const {
    const V gradient = get_zero_gradient(mu, alpha);
    return -alpha * gradient * gradient;
  }

  // Written in the remainder of the logarithm's series, so that nothing cancels as alpha tends to 0.
  RML_HD_INLINE Jet<V> get_zero_dispersion_derivatives(V mu, V alpha) const {
    const V m = mu * get_zero_gradient(mu, alpha), q = alpha * m;
    V remainder = evaluate_polynomial<0, (sizeof(T) == 4 ? 7 : 17)>(q, [](int n) { return 1.0 / (n + 3); });
    if (const auto is_large = q > T(0.125); any(is_large)) {
      const V square = q * q;
      remainder =
          select(is_large, (log_of(fma(alpha, mu, V(1))) - fma(square, V(0.5), q)) / (square * q), remainder);
    }
    const V decrease = m * m * fma(q, remainder, V(0.5));
    return {fma(alpha, decrease, m), -decrease, m * m * (m + m) * remainder};
  }

  // A count's value less a zero's.
  RML_HD_INLINE V get_count_excess(V y, V mu, V alpha) const {
    return fms(y, log_of(y / mu * fma(alpha, mu, V(1))), y);
  }
  RML_HD_INLINE V get_value(V y, V mu, V alpha) const {
    return get_zero_value(mu, alpha) + get_count_excess(y, mu, alpha);
  }

  RML_HD_INLINE Derivatives<V> get_derivatives(V y, V mu, V alpha) const {
    const V damping = get_zero_gradient(mu, alpha), inverse = T(1) / mu, ratio = y * inverse;
    return {(T(1) - ratio) * damping, ratio * inverse * damping};
  }

  // The convex part, y log(1 + 1 / (alpha mu)), has a curvature that grows at most like 1 / mu^3.
  RML_HD_INLINE V get_curvature_bound(V curvature, V from, V to, V alpha) const {
    const V ratio = max(from / to, V(1));
    return curvature * (T(2) - get_zero_gradient(from, alpha)) * ratio * ratio;
  }

  // get_count_excess, with its derivatives in alpha.
  RML_HD_INLINE Jet<V> get_excess_derivatives(V y, V mu, V alpha) const {
    const V m = mu * get_zero_gradient(mu, alpha);
    return {get_count_excess(y, mu, alpha), y * m, -y * m * m};
  }

  RML_HD_INLINE Jet<V> get_dispersion_derivatives(V y, V mu, V alpha) const {
    const Jet<V> zero = get_zero_dispersion_derivatives(mu, alpha),
                 excess = get_excess_derivatives(y, mu, alpha);
    return {zero.value + excess.value, zero.first + excess.first, zero.second + excess.second};
  }

  RML_HD_INLINE V get_variance(V mu, V alpha) const { return mu * fma(alpha, mu, V(1)); }

  RML_HD_INLINE static Jet<double> get_cox_reid_adjustment(double alpha, double mean, double half_leverage) {
    const double ratio = 1 + alpha * mean, gradient = mean / ratio;
    return {-half_leverage * log_of(ratio), -half_leverage * gradient, half_leverage * (gradient * gradient)};
  }

  // The alpha at which a typical count's variance doubles.
  RML_HD_INLINE static double get_log_offset(double total, double square_sum) { return total / square_sum; }
  RML_HD_INLINE static double get_poisson_limit(double min_dispersion, double) { return min_dispersion; }

  RML_HD_INLINE static bool is_safe_step(double before, double after, double square_sum) {
    return after >= before / 2 || before * sqrt(square_sum) < 1;
  }

  RML_HD_INLINE static double from_public(double size) { return 1 / size; }
  RML_HD_INLINE static double to_public(double alpha) { return 1 / alpha; }
};

// log(1 + j alpha), with its derivatives in alpha. V has double precision, here and below.
template <class V>
RML_HD_INLINE Jet<V> get_rising_term(V j, V alpha) {
  const V gradient = j / fma(j, alpha, V(1));
  return {log1p_of(j * alpha), gradient, -gradient * gradient};
}

// The Euler-Maclaurin sum of get_rising_term(j) over j < y, up to a constant.
template <class V>
RML_HD_INLINE Jet<V> get_rising_antidifference(V y, V alpha) {
  const Jet<V> last = get_rising_term(y, alpha),
               zero = NegativeBinomial<V>{}.get_zero_dispersion_derivatives(y, alpha);
  const V damping = 1.0 / fma(y, alpha, V(1)), w = alpha * damping, w_first = damping * damping;
  const V w_gradient = 1.0 / 12 - w * w / 120;
  return {
      (y - 0.5) * last.value + (zero.value - y) + w * (1.0 / 12 - w * w / 360),
      (y - 0.5) * last.first + zero.first + w_gradient * w_first,
      (y - 0.5) * last.second + zero.second - w_first * (2.0 * w_gradient * last.first + w * w_first / 60)};
}

// sum - multiple * term.
template <class V>
RML_HD_INLINE Jet<V> subtract_multiple(const Jet<V>& sum, V multiple, const Jet<V>& term) {
  return {fnma(multiple, term.value, sum.value), fnma(multiple, term.first, sum.first),
          fnma(multiple, term.second, sum.second)};
}

// The sum of -log(1 + j alpha) over j < y for one entry, with its derivatives in alpha. It is 0 for a zero or
// a missing value. cpu/kernels/counts.hpp has the form for a histogram of counts.
RML_HD_INLINE Jet<double> get_rising_factorial(double y, double alpha, bool has_non_integers) {
  Jet<double> sum{};
  if (!(y > 0)) return sum;
  constexpr double limit = kSmallCountLimit;
  const int lower = static_cast<int>(min(y, limit));
  for (int j = 1; j < lower; ++j) sum = subtract_multiple(sum, 1.0, get_rising_term<double>(j, alpha));
  if (has_non_integers && is_interpolated_count(y))
    return subtract_multiple(sum, y - lower, get_rising_term<double>(lower, alpha));
  if (y <= limit) return sum;
  sum = subtract_multiple(sum, -1.0, get_rising_antidifference(limit, alpha));
  return subtract_multiple(sum, 1.0, get_rising_antidifference(y, alpha));
}

}  // namespace rml
