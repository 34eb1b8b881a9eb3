// The negative binomial of losses/negative_binomial.hpp under a log link. The negative log-likelihood is a
// zero's term for every cell, an excess for each positive count, and the sums of cpu/kernels/counts.hpp.
#pragma once

#include "cpu/kernels/counts.hpp"

namespace rml::RML_ISA::depth {

using V = Vec<double>;
constexpr int kWidth = kLanes<double>;
constexpr NegativeBinomial<V> kFamily{};

// Outside these bounds the terms are linear in the log mean, and powers of the mean exceed float64's range.
constexpr double kMinLogMean = -500, kMaxLogMean = 200;

RML_INLINE V compute_mean(V log_mean) { return exp_of(min(max(log_mean, V(kMinLogMean)), V(kMaxLogMean))); }

struct Terms {
  Jet<V> loss_jet;  // the loss and its derivatives in alpha
  V first, second;  // in the log mean
  V mixed;
};

// The cell's term as if its count were 0.
struct ZeroTerms {
  static constexpr bool kHasDispersion = true;
  V alpha;

  RML_INLINE Terms operator()(V weight, V log_mean, V mu) const {
    const V damping = kFamily.get_zero_gradient(mu, alpha), m = mu * damping, first = weight * m;
    Jet<V> zero = kFamily.get_zero_dispersion_derivatives(mu, alpha);
    if (any(log_mean > kMaxLogMean)) {
      const V extrapolation = max(log_mean - kMaxLogMean, V(0)) * m;
      zero = {zero.value + extrapolation, zero.first - extrapolation * m,
              zero.second + 2.0 * extrapolation * m * m};
    }
    return {
        {weight * zero.value, weight * zero.first, weight * zero.second}, first, first * damping, -first * m};
  }
};

// The additional term of a positive count. It is linear in the log mean when alpha is 0.
struct CountTerms {
  static constexpr bool kHasDispersion = true;
  V alpha;

  RML_INLINE Terms operator()(V y, V log_mean, V mu) const {
    const V damping = kFamily.get_zero_gradient(mu, alpha), m = mu * damping, ym = y * m;
    const V value = fma(y, max(kMinLogMean - log_mean, V(0)), kFamily.get_count_excess(y, mu, alpha));
    return {{where(y > 0.0, value), ym, -ym * m}, -y * damping, alpha * ym * damping, ym * damping};
  }
};

// A zero's term at alpha = 0. Its curvature at any alpha is the expected information.
struct ExpectedTerms {
  static constexpr bool kHasDispersion = false;
  V alpha;

  RML_INLINE Terms operator()(V weight, V, V mu) const {
    const V m = weight * mu * kFamily.get_zero_gradient(mu, alpha);
    return {{m, V(0), V(0)}, m, m, V(0)};
  }
};

}  // namespace rml::RML_ISA::depth
