// An entry accessor gives the per-entry formulas the parameters of one matrix entry, or of one SIMD packet of
// entries. Each has_* is uniform over a packet, and a get_* is called only if its has_* is true, so a vector
// accessor can load lazily. The datum y and the mean mu are passed separately; y is NaN for a missing value.
#pragma once

#include "losses/scalar_math.hpp"

namespace rml {

template <class T>
struct ScalarEntry {
  T dispersion = 1;
  T dropout = 0;
  T poisson_weight = 0;
  T weight = 1;      // the Huber weight
  T score_bias = 0;  // both are set by EntryTerms::set_robust_terms
  bool uses_dropout = false, uses_poisson_weight = false, uses_weight = false, uses_score_bias = false;
  bool may_be_zero = true;  // if false, a y of 0 is padding and contributes nothing

  RML_HD_INLINE bool has_zeros() const { return may_be_zero; }
  RML_HD_INLINE bool has_dropout() const { return uses_dropout; }
  RML_HD_INLINE bool has_poisson_weight() const { return uses_poisson_weight; }
  RML_HD_INLINE bool has_weight() const { return uses_weight; }
  RML_HD_INLINE bool has_score_bias() const { return uses_score_bias; }

  RML_HD_INLINE T get_dispersion() const { return dispersion; }
  RML_HD_INLINE T get_dropout() const { return dropout; }
  RML_HD_INLINE T get_poisson_weight() const { return poisson_weight; }
  RML_HD_INLINE T get_weight() const { return weight; }
  RML_HD_INLINE T get_score_bias() const { return score_bias; }
};

}  // namespace rml
