#pragma once

#include "cuda/passes/factor.hpp"
#include "cuda/passes/row_sums.hpp"
#include "cuda/storage/matrix.hpp"

namespace rml::cuda {

// With f the factor's row at each entry of a row: the sum of curvature * f f', as a packed lower triangle,
// and the sum of gradient * f.
template <class T>
struct HessianTerms {
  MatrixView<T> pattern;
  FactorView<T> factor;
  // For the entries of the batch. Without gradients, their sum is not written and the curvatures are 1.
  const T* gradients = nullptr;
  const T* curvatures = nullptr;
  int first_column = 0;  // in the sums, of the gradient, which the Hessian follows
  // The batch is of the dense structure, and the entries are those that are not in the pattern.
  bool is_complement = false;
};

template <class T>
void accumulate_hessians(Context& context, const HessianTerms<T>& terms, const SumsView& sums);

}  // namespace rml::cuda
