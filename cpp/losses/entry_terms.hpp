// A family's formulas for an entry of any kind: a non-zero, a zero that may be inflated, or a missing value.
// `entry` is an accessor; see entry.hpp.
#pragma once

#include "losses/entry.hpp"
#include "losses/family.hpp"
#include "losses/line_search.hpp"
#include "losses/score_bias.hpp"
#include "losses/zero_inflation.hpp"

namespace rml {

template <class F, class V>
struct EntryTerms {
  using T = ScalarOf<V>;
  using Mask = MaskOf<V>;
  static constexpr bool is_signed = F::traits.is_signed, is_count = F::traits.is_count,
                        admits_zeros = kAdmitsZeros<F>;

  RML_HD_INLINE EntryTerms(F family, const KernelConfig& config)
      : family(family),
        mean_floor(config.mean_floor),
        residual_floor(config.residual_floor),
        huber_threshold(config.huber_threshold),
        min_bias_mean(kMinTabulatedMean * config.bias_mean_scale),
        inverse_bias_scale(1 / config.bias_mean_scale) {}

  RML_HD_INLINE V clamp_mean(V mu) const { return is_signed ? mu : max(mu, V(mean_floor)); }
  RML_HD_INLINE Mask is_nonzero(V y) const { return (is_signed ? abs(y) : y) > T(0); }

  // The family's part of the loss. The get_zero_* functions need kAdmitsZeros<F>.

  template <class Entry>
  RML_HD_INLINE V get_zero_value(const Entry& entry, V mu) const {
    V term = family.get_zero_value(mu, entry.get_dispersion());
    if constexpr (is_count) {
      if (entry.has_dropout()) term = InflatedZero<V>(term, entry.get_dropout()).get_value();
    }
    if constexpr (kHasZeroWeight<F>) term *= family.get_zero_weight(entry.get_dispersion());
    return term;
  }

  template <class Entry>
  RML_HD_INLINE V get_zero_gradient(const Entry& entry, V mu) const {
    const V dispersion = entry.get_dispersion(), gradient = family.get_zero_gradient(mu, dispersion);
    if constexpr (is_count) {
      if (entry.has_dropout())
        return gradient *
               InflatedZero<V>(family.get_zero_value(mu, dispersion), entry.get_dropout()).get_weight();
    }
    return gradient;
  }

  template <class Entry>
  RML_HD_INLINE V get_value(const Entry& entry, V y, V mu) const {
    V value = where(is_nonzero(y), family.get_value(y, clamp_mean(mu), entry.get_dispersion()));
    if constexpr (kAdmitsZeros<F>) {
      if (entry.has_zeros()) value = select(y == T(0), get_zero_value(entry, mu), value);
    }
    return value;
  }

  // A concave or linear zero term is bounded by its tangent, so it gets no curvature.
  template <class Entry>
  RML_HD_INLINE Derivatives<V> get_derivatives(const Entry& entry, V y, V mu) const {
    const Derivatives<V> nonzero = family.get_derivatives(y, clamp_mean(mu), entry.get_dispersion());
    Derivatives<V> result{where(is_nonzero(y), nonzero.gradient),
                          where(is_signed ? y == y : is_nonzero(y), nonzero.curvature)};
    if constexpr (kAdmitsZeros<F>) {
      if (entry.has_zeros())
        result.gradient = select(y == T(0), get_zero_gradient(entry, mu), result.gradient);
    }
    return result;
  }

  // The Poisson term, which compares y with the mean after dropout. These need has_poisson_weight().

  // The gradient of its linear part.
  template <class Entry>
  RML_HD_INLINE V get_poisson_gradient(const Entry& entry) const {
    const V weight = entry.get_poisson_weight();
    return entry.has_dropout() ? fnma(weight, entry.get_dropout(), weight) : weight;
  }

  // Adds its two parts; see kPoissonSums.
  template <class Entry>
  RML_HD_INLINE void add_poisson_term(const Entry& entry, V y, V mu, V* sums) const {
    const V marginal = clamp_mean(entry.has_dropout() ? fnma(mu, entry.get_dropout(), mu) : mu);
    const V weight = entry.has_weight() ? entry.get_weight() : V(1);
    sums[0] += where(y == y, weight * get_poisson_gradient(entry) * mu);
    sums[1] += where(is_nonzero(y), weight * entry.get_poisson_weight() * fms(y, log_of(y / marginal), y));
  }

  // The same for an implicit zero, which has only the linear part.
  template <class Entry>
  RML_HD_INLINE void add_zero_poisson_term(const Entry& entry, V mu, V* sums) const {
    sums[0] = fma(get_poisson_gradient(entry), mu, sums[0]);
  }

  // Residuals and robust weights.

  // The squared Pearson residual, with the variance taken at no less than `min_mean`.
  template <class Entry>
  RML_HD_INLINE V get_squared_residual(const Entry& entry, V y, V mu, T min_mean) const {
    const V square = (y - mu) * (y - mu) /
                     family.get_variance(max(mu, V(max_value(min_mean, mean_floor))), entry.get_dispersion());
    return where(is_nonzero(y) || (y == T(0) && Mask(kAdmitsZeros<F>)), square);
  }

  // Sums treat an outlier as a missing value; see KernelConfig::outlier_threshold.
  template <class Entry>
  RML_HD_INLINE Mask is_outlier(const Entry& entry, V y, V mu, T squared_threshold) const {
    return y != T(0) && get_squared_residual(entry, y, mu, residual_floor) > V(squared_threshold);
  }

  template <class Entry>
  RML_HD_INLINE V get_huber_weight(const Entry& entry, V y, V mu) const {
    const V threshold(huber_threshold);
    return threshold / max(sqrt(get_squared_residual(entry, y, mu, residual_floor)), threshold);
  }

  // The expected Huber-weighted gradient. Among small means nearly all of it is a zero's weighted gradient,
  // so that part is exact and only the rest is tabulated.
  template <class Entry>
  RML_HD_INLINE V get_score_bias(const Entry& entry, V y, V mean, const T* table) const {
    if constexpr (is_signed) {
      return V(0);
    } else {
      const V dispersion = entry.get_dispersion(), mu = max(mean, V(min_bias_mean));
      const V variance = family.get_variance(mu, dispersion);
      V bias = interpolate_score_bias(table, mu * inverse_bias_scale, dispersion) / sqrt(variance);
      if constexpr (kAdmitsZeros<F>) {
        if (family.power_admits_zeros())
          bias = fma(get_huber_weight(entry, V(0), mu), family.get_zero_gradient(mu, dispersion), bias);
      }
      if (entry.has_poisson_weight()) bias *= fma(entry.get_poisson_weight(), variance / mu, V(1));
      if (entry.has_dropout()) bias = fnma(bias, entry.get_dropout(), bias);
      return where(y == y, bias);
    }
  }

  // Freezes a scalar entry's Huber weight and score bias at mu, for a Newton step. `table` may be null.
  RML_HD_INLINE void set_robust_terms(ScalarEntry<T>& entry, T y, T mu, const T* table) const {
    entry.uses_weight = huber_threshold > 0;
    entry.uses_score_bias = entry.uses_weight && table != nullptr;
    if (entry.uses_weight) entry.weight = get_huber_weight(entry, y, mu);
    if (entry.uses_score_bias) entry.score_bias = get_score_bias(entry, y, mu, table);
  }

  // The objective of a Newton step: weight * (family + Poisson term) - score_bias * mu.

  // With IsUnweighted, the entry has no Poisson weight, Huber weight or score bias.
  template <bool IsUnweighted = false, class Entry>
  RML_HD_INLINE Derivatives<V> get_step_derivatives(const Entry& entry, V y, V mu) const {
    Derivatives<V> result = get_derivatives(entry, y, mu);
    if (!IsUnweighted && entry.has_poisson_weight()) {
      const V inverse = fast_reciprocal(clamp_mean(mu));
      const V ratio = where(is_nonzero(y), entry.get_poisson_weight() * y * inverse);
      result = {result.gradient + where(y == y, get_poisson_gradient(entry)) - ratio,
                fma(ratio, inverse, result.curvature)};
    }
    if (!IsUnweighted && entry.has_weight())
      result = {result.gradient * entry.get_weight(), result.curvature * entry.get_weight()};
    if (!IsUnweighted && entry.has_score_bias()) {
      // Among small means the bias decays like 1 / mu, and a step that ignored that would overshoot.
      const V bias = entry.get_score_bias();
      result = {result.gradient - bias,
                result.curvature + where(is_nonzero(y), abs(bias) * fast_reciprocal(clamp_mean(mu)))};
    }
    return result;
  }

  // An implicit zero enters a step only through this gradient, unless the family is signed.
  template <class Entry>
  RML_HD_INLINE V get_zero_step_gradient(const Entry& entry, V mu) const {
    const V gradient = get_zero_gradient(entry, mu);
    return entry.has_poisson_weight() ? gradient + get_poisson_gradient(entry) : gradient;
  }

  // Without the Poisson term.
  template <class Entry>
  RML_HD_INLINE V get_step_value(const Entry& entry, V y, V mu) const {
    V value = get_value(entry, y, mu);
    if (entry.has_weight()) value *= entry.get_weight();
    if (entry.has_score_bias()) value = fnma(entry.get_score_bias(), mu, value);
    return value;
  }

  RML_HD_INLINE Mask is_collapsed(V y, V from, V to) const {
    return is_signed ? Mask(false) : y > T(0) && to < from * T(kMinMeanRatio);
  }

  // Adds a bound on the objective at `to` less its tangent at `from`. `curvature` is get_step_derivatives' at
  // `from`. Needs kHasCurvatureBound<F>.
  template <class Entry>
  RML_HD_INLINE V add_excess_bound(const Entry& entry, V curvature, V from, V to, V sum) const {
    const V bound =
        family.get_curvature_bound(curvature, clamp_mean(from), clamp_mean(to), entry.get_dispersion());
    return fma(bound * (to - from), (to - from) * T(0.5), sum);
  }

  // Adds a stored entry's terms to the kStepExcessSums sums of Op::step_excess.
  template <class Entry>
  RML_HD_INLINE void add_step_excess(const Entry& entry, V y, V from, V to, V* sums) const {
    const Derivatives<V> tangent = get_step_derivatives(entry, y, from);
    V before[kPoissonSums] = {get_step_value(entry, y, from), V(0)},
      after[kPoissonSums] = {get_step_value(entry, y, to), V(0)};
    if (entry.has_poisson_weight())
      add_poisson_term(entry, y, from, before), add_poisson_term(entry, y, to, after);
    sums[kCollapsedCount] += where(is_collapsed(y, from, to), V(1));
    if constexpr (kHasCurvatureBound<F>) {
      sums[kExcessBound] = add_excess_bound(entry, tangent.curvature, from, to, sums[kExcessBound]);
    } else {
      sums[kExcessBound] = V(T(kInfinity));
    }
    sums[kExactExcess] += fnma(tangent.gradient, to - from, (after[0] - before[0]) + (after[1] - before[1]));
    sums[kAbsValue] += abs(before[0] + before[1]);
  }

  F family;
  T mean_floor, residual_floor, huber_threshold, min_bias_mean, inverse_bias_scale;
};

}  // namespace rml
