// The kernels of the SVD. Each value is multiplied by the model's `dispersion`, which holds the row scales.
#pragma once

#include "cpu/kernel_arguments.hpp"

namespace rml::svd {

// Solves each row or column for its leading coefficients, with the others fixed. Its sum is the loss before
// the step: the Huber loss, or the squared error minus that of the fixed coefficients alone.
struct HalfStep {
  int solved;
  bool fits_offset = false;      // adds one unconstrained, unpenalized coefficient
  double huber_threshold = 0;    // 0 gives all entries weight 1
  bool only_multiplies = false;  // returns the fixed coefficients' residuals times the fixed factor
};

// Counts the non-zeros with |residual| <= min_threshold * ratio^n for each n, then all non-zeros.
constexpr int kThresholds = 32;
struct Thresholds {
  double min_threshold, ratio;
};

struct RegisteredKernels {
  RegisteredKernel moments;  // the count, the mean, and the sum of squares about the mean
  RegisteredKernel half_step;
  RegisteredKernel errors;  // the count, and the sums of squared and absolute residuals
  RegisteredKernel residual_counts;
};

// The kernels process row ranges whose length is a multiple of this.
constexpr int kVectorMultiple = 2 * kMaxLanes;
template <class T>
struct Vectors {
  const T* data;
  int64_t count, stride;
};

template <class T>
struct VectorKernels {
  // sums += block * basis'
  void (*add_inner_products)(Vectors<T> block, Vectors<T> basis, int64_t length, double* sums);
  // out += coefficients * basis, for `count` rows with the stride of `basis`
  void (*add_combinations)(const T* coefficients, int64_t count, Vectors<T> basis, int64_t length, T* out);
};

}  // namespace rml::svd
