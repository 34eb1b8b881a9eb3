#pragma once

#include "cuda/passes/factor.hpp"
#include "cuda/storage/matrix.hpp"

namespace rml::cuda {

// What the kernels that evaluate fitted means share.
template <class T>
struct ModelArguments {
  KernelConfig config;
  MatrixView<T> matrix;
  FactorView<T> updated;  // with d folded in
  FactorView<T> fixed, trial;
  ParameterView<T> dispersion, dropout, poisson_weight;
  const T* score_bias;
  const double* active_mask;
  // The unstored zeros are summed over all entries in closed form, so stored entries subtract their part.
  bool has_closed_form_zeros;
};

}  // namespace rml::cuda
