// The loops of a Newton step over the entries of one row or column. The rest of the step is the same for all
// families, and makes one virtual call per row, column or chunk.
#pragma once

#include "cpu/kernels/terms.hpp"

namespace rml::RML_ISA {

template <class T>
class StepTerms {
 public:
  // Writes each entry's gradient and curvature. Returns the information: the curvature along the
  // coefficients' direction. `linear_scale` multiplies entries.linear.
  virtual double linearize(const Entries<T>&, T linear_scale, T* gradient) const = 0;
  // Without the Poisson term.
  virtual double get_value(const Entries<T>&, T linear_scale, const T* mu) const = 0;
  virtual void add_poisson_term(const Entries<T>&, const T* mu, double* sums) const = 0;

  struct StepBound {
    bool collapses;       // the mean of a positive entry
    double excess_bound;  // on the value less its tangent; infinite if the family has no bound
  };
  // Needs the curvatures from linearize().
  virtual StepBound bound_step(const Entries<T>&, const T* mu) const = 0;
  virtual void add_step_excess(const Entries<T>&, const T* mu, double* sums) const = 0;

  // Sets whichever of the Huber weights and the score bias the entries have.
  virtual void set_robust_terms(const Entries<T>&, const T* score_bias_table) const = 0;
  virtual void replace_means_by_zero_gradients(const Entries<T>&) const = 0;

 protected:
  ~StepTerms() = default;
};

// Loops that store vectors work on local copies of their arguments, which the stores cannot alias.
template <class F, class T>
class FamilyStepTerms final : public StepTerms<T> {
 public:
  using V = Vec<T>;

  FamilyStepTerms(F family, const KernelConfig& config) : terms_(family, config) {}

  double linearize(const Entries<T>& entries, T linear_scale, T* gradient) const override {
    const bool is_unweighted = !entries.poisson_weight && !entries.weight;
    return is_unweighted ? linearize<true>(entries, linear_scale, gradient)
                         : linearize<false>(entries, linear_scale, gradient);
  }

  double get_value(const Entries<T>& entries, T linear_scale, const T* means) const override {
    double sum = 0;
    accumulate<1, T>(entries.packets, &sum, [&](int64_t p, V* lanes) RML_LAMBDA {
      const V mu = load(means, p),
              value = terms_.get_step_value(Packet<T>{entries, p}, load(entries.y, p), mu);
      lanes[0] += entries.linear ? fnma(entries.linear[p] * linear_scale, mu, value) : value;
    });
    return sum;
  }

  void add_poisson_term(const Entries<T>& entries, const T* means, double* sums) const override {
    sum_poisson_term(terms_, entries, means, sums);
  }

  typename StepTerms<T>::StepBound bound_step(const Entries<T>& entries, const T* means) const override {
    MaskOf<V> is_collapsed(false);
    double bound = kHasCurvatureBound<F> ? 0 : kInfinity;
    accumulate<1, T>(entries.packets, &bound, [&](int64_t p, V* lanes) RML_LAMBDA {
      const V from = load(entries.mu, p), to = load(means, p);
      is_collapsed = is_collapsed || terms_.is_collapsed(load(entries.y, p), from, to);
      if constexpr (kHasCurvatureBound<F>)
        lanes[0] =
            terms_.add_excess_bound(Packet<T>{entries, p}, load(entries.curvature, p), from, to, lanes[0]);
    });
    return {any(is_collapsed), bound};
  }

  void add_step_excess(const Entries<T>& entries, const T* means, double* sums) const override {
    accumulate<kStepExcessSums, T>(entries.packets, sums, [&](int64_t p, V* lanes) RML_LAMBDA {
      terms_.add_step_excess(Packet<T>{entries, p}, load(entries.y, p), load(entries.mu, p), load(means, p),
                             lanes);
    });
  }

  void set_robust_terms(const Entries<T>& shared, const T* table) const override {
    const Entries<T> entries = shared;
    const auto terms = terms_;
    for (int64_t p = 0; entries.weight && p < entries.packets; ++p)
      store(entries.weight, p,
            terms.get_huber_weight(Packet<T>{entries, p}, load(entries.y, p), load(entries.mu, p)));
    for (int64_t p = 0; entries.score_bias && p < entries.packets; ++p) {
      store(entries.score_bias, p,
            terms.get_score_bias(Packet<T>{entries, p}, load(entries.y, p), load(entries.mu, p), table));
    }
  }

  void replace_means_by_zero_gradients(const Entries<T>& shared) const override {
    if constexpr (kAdmitsZeros<F>) {
      const Entries<T> entries = shared;
      const auto terms = terms_;
      visit_zero_packets(entries, [&](auto get_packet) RML_LAMBDA {
#pragma GCC unroll 4
        for (int64_t p = 0; p < entries.packets; ++p)
          store(entries.mu, p, terms.get_zero_step_gradient(get_packet(p), load(entries.mu, p)));
      });
    }
  }

 private:
  template <bool IsUnweighted>
  double linearize(const Entries<T>& shared, T linear_scale, T* gradient) const {
    const Entries<T> entries = shared;
    const auto terms = terms_;
    double information = 0;
    accumulate<1, T>(entries.packets, &information, [&](int64_t p, V* lanes) RML_LAMBDA {
      const V mu = load(entries.mu, p);
      Derivatives<V> result =
          terms.template get_step_derivatives<IsUnweighted>(Packet<T>{entries, p}, load(entries.y, p), mu);
      if constexpr (F::traits.is_count) {
        if (entries.unset_linear)
          store(entries.unset_linear, p,
                terms.get_zero_step_gradient(Packet<T>{entries, p}, terms.clamp_mean(mu)));
      }
      if (entries.linear) result.gradient = fnma(entries.linear[p], V(linear_scale), result.gradient);
      lanes[0] = fma(result.curvature * mu, mu, lanes[0]);
      store(gradient, p, result.gradient);
      store(entries.curvature, p, result.curvature);
    });
    return information;
  }

  const EntryTerms<F, V> terms_;
};

}  // namespace rml::RML_ISA
