// What an entry adds to the sums of the ops that need its mean. Each op is a struct with `size` sums,
// get_nonzero_terms(entry, y, mu) and get_zero_terms(entry, mu). A zero whose mean is 0 adds nothing to any
// sum. The Poisson term, the outliers and the rising factorial are separate; see EntryTerms and
// negative_binomial.hpp.
#pragma once

#include "losses/entry_terms.hpp"

namespace rml {

template <class V, int N>
struct Summands {
  V term[N];
};

// Op::loss and Op::dispersion_loss.
template <class F, class V>
struct LossSums {
  static constexpr int size = 1;
  EntryTerms<F, V> terms;
  bool is_exact;  // there is no mean floor, so a non-zero with a mean of 0 has an infinite loss

  template <class Entry>
  RML_HD_INLINE Summands<V, size> get_nonzero_terms(const Entry& entry, V y, V mu) const {
    using T = ScalarOf<V>;
    const V value = terms.family.get_value(y, terms.clamp_mean(mu), entry.get_dispersion());
    return {{is_exact ? select(mu > T(0), value, V(T(kInfinity))) : value}};
  }

  template <class Entry>
  RML_HD_INLINE Summands<V, size> get_zero_terms(const Entry& entry, V mu) const {
    return {{terms.get_zero_value(entry, mu)}};
  }
};

// Op::mean_total.
template <class F, class V>
struct MeanSums {
  static constexpr int size = 1;
  EntryTerms<F, V> terms;

  template <class Entry>
  RML_HD_INLINE Summands<V, size> get_nonzero_terms(const Entry&, V, V mu) const {
    return {{mu}};
  }

  template <class Entry>
  RML_HD_INLINE Summands<V, size> get_zero_terms(const Entry&, V mu) const {
    return {{mu}};
  }
};

// Op::pearson and Op::huber.
template <class F, class V>
struct ResidualSums {
  using T = ScalarOf<V>;
  static constexpr int size = 2;
  EntryTerms<F, V> terms;
  bool is_huber;
  T squared_clip;

  template <class Entry>
  RML_HD_INLINE Summands<V, size> get_nonzero_terms(const Entry& entry, V y, V mu) const {
    const V square = terms.get_squared_residual(entry, y, mu, is_huber ? terms.residual_floor : 0);
    if (!is_huber) return {{square, V(0)}};
    const V residual = sqrt(square), clipped = min(residual, V(terms.huber_threshold));
    return {{clipped * fnma(clipped, V(0.5), residual), where(y != T(0), min(square, V(squared_clip)))}};
  }

  template <class Entry>
  RML_HD_INLINE Summands<V, size> get_zero_terms(const Entry& entry, V mu) const {
    return get_nonzero_terms(entry, V(0), mu);
  }
};

// Op::dispersion_derivatives.
template <class F, class V>
struct DispersionSums {
  static constexpr int size = 3;
  EntryTerms<F, V> terms;

  template <class Entry>
  RML_HD_INLINE Summands<V, size> get_nonzero_terms(const Entry& entry, V y, V mu) const {
    const Jet<V> jet =
        terms.family.get_dispersion_derivatives(y, terms.clamp_mean(mu), entry.get_dispersion());
    return {{jet.value, jet.first, jet.second}};
  }

  template <class Entry>
  RML_HD_INLINE Summands<V, size> get_zero_terms(const Entry& entry, V mu) const {
    Jet<V> jet = terms.family.get_zero_dispersion_derivatives(mu, entry.get_dispersion());
    if (entry.has_dropout())
      jet = InflatedZero<V>(jet.value, entry.get_dropout()).apply_chain_rule(jet.first, jet.second);
    return {{jet.value, jet.first, jet.second}};
  }
};

// Op::dropout_derivatives. Most rows or columns have a dropout of 0, and then need no logarithm or division.
template <class F, class V, bool HasDropout>
struct DropoutSums {
  using T = ScalarOf<V>;
  static constexpr int size = 6;
  EntryTerms<F, V> terms;
  V max_zero_value;  // -log(KernelConfig::min_dropout)

  template <class Entry>
  RML_HD_INLINE Summands<V, size> get_nonzero_terms(const Entry& entry, V y, V mean) const {
    const V mu = terms.clamp_mean(mean), dispersion = entry.get_dispersion();
    const Derivatives<V> derivatives = terms.family.get_derivatives(y, mu, dispersion);
    const V first = mu * derivatives.gradient;
    return {{terms.family.get_value(y, mu, dispersion), V(0), first, V(0), V(0),
             fma(derivatives.curvature * mu, mu, first)}};
  }

  template <class Entry>
  RML_HD_INLINE Summands<V, size> get_zero_terms(const Entry& entry, V mu) const {
    const F& family = terms.family;
    // The family's value and its derivatives in the log scale.
    const V dispersion = entry.get_dispersion(), value = family.get_zero_value(mu, dispersion),
            first = mu * family.get_zero_gradient(mu, dispersion);
    const V second = fma(family.get_zero_curvature(mu, dispersion) * mu, mu, first);
    if constexpr (HasDropout) {
      const InflatedZero<V> zero(value, entry.get_dropout());
      const Jet<V> scale = zero.apply_chain_rule(first, second);
      const V dropout_gradient = (zero.probability - T(1)) * zero.inverse,
              mixed = -zero.probability * zero.inverse * zero.inverse * first;
      return {{scale.value, dropout_gradient, scale.first, dropout_gradient * dropout_gradient, mixed,
               scale.second}};
    } else {
      const V inverse = exp_of(min(value, max_zero_value)), dropout_gradient = T(1) - inverse;
      return {
          {value, dropout_gradient, first, dropout_gradient * dropout_gradient, -inverse * first, second}};
    }
  }
};

// Calls use(the struct for config.op), unless the family has no such sums. `has_dropout` is whether the major
// index's dropout is positive, and matters only to Op::dropout_derivatives.
RML_NO_EXECUTION_SPACE_CHECK
template <class F, class V, class Use>
RML_HD_INLINE void visit_entry_sums(const EntryTerms<F, V>& terms, const KernelConfig& config,
                                    [[maybe_unused]] bool has_dropout, Use use) {
  using T = ScalarOf<V>;
  switch (config.op) {
    case Op::dispersion_derivatives:
      if constexpr (F::traits.has_dispersion) use(DispersionSums<F, V>{terms});
      return;
    case Op::dropout_derivatives:
      if constexpr (F::traits.is_count) {
        if (has_dropout) return use(DropoutSums<F, V, true>{terms, V(0)});
        use(DropoutSums<F, V, false>{terms, -log_of(V(T(config.min_dropout)))});
      }
      return;
    case Op::mean_total:
      return use(MeanSums<F, V>{terms});
    case Op::pearson:
    case Op::huber:
      return use(
          ResidualSums<F, V>{terms, config.op == Op::huber, T(config.residual_clip * config.residual_clip)});
    default:
      return use(LossSums<F, V>{terms, config.mean_floor == 0 && !terms.is_signed});
  }
}

// Adds the terms of one scalar entry of any kind to the op's Sums::size sums.
template <class Sums, class T, class Sum>
RML_HD_INLINE void add_entry_sums(const Sums& op, const ScalarEntry<T>& entry, T y, T mu, Sum* sums) {
  Summands<T, Sums::size> terms{};
  if (op.terms.is_nonzero(y)) {
    terms = op.get_nonzero_terms(entry, y, mu);
  } else if constexpr (decltype(op.terms)::admits_zeros) {
    if (y == 0 && entry.has_zeros()) terms = op.get_zero_terms(entry, mu);
  }
  for (int n = 0; n < Sums::size; ++n) sums[n] += terms.term[n];
}

}  // namespace rml
