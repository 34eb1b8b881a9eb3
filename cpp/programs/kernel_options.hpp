// The kernels of gene programs. Each visits every entry, and the data has no missing values.
#pragma once

#include "cpu/kernel_arguments.hpp"

namespace rml::programs {

// Negative-binomial Pearson residuals, whose variance is mu + overdispersion * mu^2.
struct PearsonOptions {
  double overdispersion;
  double max_abs_residual;
};

struct ProgramKernels {
  RegisteredKernel pearson_moments, misfit, contrast_variances;
};

}  // namespace rml::programs
