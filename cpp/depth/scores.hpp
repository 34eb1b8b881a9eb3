// The log probability and the deviance of single counts.
#pragma once

#include "depth/kernel_arguments.hpp"
#include "depth/terms.hpp"

namespace rml::RML_ISA::depth {

class Scorer {
 public:
  explicit Scorer(double alpha) : alpha_(alpha) {
    for (int y = 1; y <= CountHistogram::kSmall; ++y)
      rising_[y] = rising_[y - 1] + get_rising_term(V(y - 1), alpha_).value.get(0);
    large_base_ = get_rising_antidifference(V(CountHistogram::kSmall), alpha_).value.get(0);
    for (int y = 1; y < CountHistogram::kSmall; ++y) small_[y] = get_count_constant(y) - rising_[y];
  }

  // Returns the terms of the negative log probability that depend on the mean.
  V compute_loss(V y, V log_mean) const {
    const V mu = compute_mean(log_mean), zero = ZeroTerms{alpha_}(V(1), log_mean, mu).loss_jet.value;
    return where(log_mean > kMinLogMean, zero) + CountTerms{alpha_}(y, log_mean, mu).loss_jet.value;
  }

  V compute_saturated_loss(V y) const {
    const V mu = max(y, V(1));
    return where(y > 0.0, kFamily.get_zero_dispersion_derivatives(mu, alpha_).value +
                              kFamily.get_count_excess(y, mu, alpha_));
  }

  double compute_constant(double y) const {
    if (y < CountHistogram::kSmall) return small_[static_cast<int>(y)];
    const double large_terms = get_rising_antidifference(V(y), alpha_).value.get(0) - large_base_;
    return get_count_constant(y) - rising_[CountHistogram::kSmall] - large_terms;
  }

 private:
  const V alpha_;
  double rising_[CountHistogram::kSmall + 1] = {}, small_[CountHistogram::kSmall] = {}, large_base_;
};

inline void score_gene(DepthScore kind, int64_t cells, const double* counts, const double* log_means,
                       double alpha, double* scores) {
  const Scorer scorer(alpha);
  for (int64_t first = 0; first < cells; first += kWidth) {
    const int size = static_cast<int>(min_value<int64_t>(kWidth, cells - first));
    double y[kWidth] = {}, packet[kWidth] = {};
    for (int i = 0; i < size; ++i) y[i] = counts[first + i], packet[i] = log_means[first + i];
    const V loss = scorer.compute_loss(load(y), load(packet));
    const bool is_deviance = kind == DepthScore::deviance;
    store(packet, 0,
          is_deviance ? max(2.0 * (loss - scorer.compute_saturated_loss(load(y))), V(0)) : 0.0 - loss);
    for (int i = 0; i < size; ++i)
      scores[first + i] = packet[i] - (is_deviance ? 0 : scorer.compute_constant(y[i]));
  }
}

}  // namespace rml::RML_ISA::depth
