// R's statistics and reported losses. They are computed in double precision, which reproduces R's values,
// regardless of the precision of the means.
#pragma once

#include "compat/update.hpp"
#include "cpu/kernels/wide_entries.hpp"
#include "losses/registry.hpp"

namespace rml::RML_ISA {

struct RLoss {
  using V = Vec<double>;
  Family family;
  double power;

  V compute_power(V x, double exponent) const { return exp_of(min(log_of(x) * exponent, V(700))); }

  V compute_variance(V mu, V size) const {
    if (family == kFamily<Gaussian>) return V(1);
    if (family == kFamily<NegativeBinomial>) return mu + mu * mu / size;
    return family == kFamily<Tweedie> ? compute_power(mu, power) : mu;
  }

  V compute_term(V y, V mu, V dispersion) const {
    if (family == kFamily<Gaussian>) return (y - mu) * (y - mu);
    if (family == kFamily<GeneralizedPoisson>) {
      const V t = (mu + dispersion * y) / (1.0 + dispersion);
      return t - log_of(mu / (1.0 + dispersion)) - where(y >= 1.0, (y - 1.0) * log_of(max(t, V(1e-10))));
    }
    if (family == kFamily<NegativeBinomial>) {
      return xsimd::lgamma(dispersion) - xsimd::lgamma(where(y == y, y) + dispersion) +
             dispersion * log1p_of(mu / dispersion) - y * log_of(mu / (dispersion + mu));
    }
    y = max(y, V(1e-10));
    if (power == 1) return 2.0 * (y * log_of(y / mu) - y + mu);
    if (power == 2) return 2.0 * ((y - mu) / mu - log_of(y / mu));
    if (power == 3) return (y - mu) * (y - mu) / (mu * mu * y);
    const double a = 1 - power, b = 2 - power;
    return 2.0 * (compute_power(y, b) / (a * b) + compute_power(mu, a) * (mu / b - y / a));
  }
};

template <class T>
void sum_r_statistics(const KernelArguments<T>& args, const Block<T>& block, Arena& arena) {
  using V = Vec<double>;
  using compat::Statistic;
  const auto [statistic, delta] = *static_cast<const compat::Sums*>(args.options);
  const RLoss loss{args.config.family, args.config.power};
  sum_wide_entries<4>(args, block, arena, [&](const WideEntry& entry, V* sums) {
    const V y = entry.y, mu = loss.family == kFamily<Gaussian> ? entry.mu : max(entry.mu, V(1e-10));
    const auto add = [&](int n, auto condition, V term) { sums[n] += where(condition, term); };
    const auto observed = y == y;
    if (statistic == Statistic::theta) {
      const V eta = mu / max(fma(entry.dispersion, y, mu), V(1e-10));
      add(0, y >= 1.0, fma(y - 1.0, eta, V(1)));
      add(1, y >= 1.0, (y - 1.0) * (1.0 - eta));
      add(2, observed, y);
      add(3, observed, mu);
    } else if (statistic == Statistic::size) {
      add(0, observed, mu * mu);
      add(1, observed, fms(y - mu, y - mu, mu));
      add(2, observed, mu);
    } else if (statistic == Statistic::phi) {
      const auto positive = y > 2 * compat::kStoredZero;
      add(0, positive, (y - mu) * (y - mu) / max(loss.compute_variance(mu, entry.dispersion), V(1e-20)));
      add(1, positive, V(1));
    } else if (statistic == Statistic::dropout) {
      add(0, y == 0.0, compute_r_dropout_probability(loss.family, mu, entry.dispersion, entry.dropout));
      add(1, y == 0.0, V(1));
    } else if (delta > 0) {
      const V abs_residual = abs(y - mu) / sqrt(max(loss.compute_variance(mu, entry.dispersion), V(1e-20))),
              clipped = min(abs_residual, V(delta));
      add(0, observed, clipped * fnma(clipped, V(0.5), abs_residual));
    } else {
      add(0, observed, loss.compute_term(y, mu, entry.dispersion));
      add(1, observed, V(1));
    }
  });
}

}  // namespace rml::RML_ISA
