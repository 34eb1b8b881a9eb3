#pragma once

#include "losses/family.hpp"

namespace rml {

// A zero that may be a dropout. `term` is the family's negative log-probability of 0. The corresponding term
// of a positive count, -log(1 - dropout), does not depend on the mean, and the caller adds it.
template <class V>
struct InflatedZero {
  using T = ScalarOf<V>;

  RML_HD_INLINE InflatedZero(V term, V dropout)
      : term(term),
        dropout(dropout),
        probability(exp_of(-term)),
        retained(fnma(dropout, probability, probability)),
        inverse(T(1) / (dropout + retained)) {}

  RML_HD_INLINE V get_value() const { return select(dropout > T(0), -log_of(dropout + retained), term); }

  // The posterior probability that the zero is not a dropout: its weight in EM.
  RML_HD_INLINE V get_weight() const { return retained * inverse; }

  // The mixture's value and derivatives, from the derivatives of `term`.
  RML_HD_INLINE Jet<V> apply_chain_rule(V first, V second) const {
    const V weight = get_weight();
    return {get_value(), weight * first, weight * fnma((T(1) - weight) * first, first, second)};
  }

  V term, dropout;
  V probability;  // of a zero under the family
  V retained;     // the probability of a zero that is not a dropout
  V inverse;      // the reciprocal of the probability of any zero
};

}  // namespace rml
