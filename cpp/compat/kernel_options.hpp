// The kernels of compat="R". Here the model's dispersion is R's theta or size parameter.
#pragma once

#include "cpu/kernel_arguments.hpp"

namespace rml::compat {

// R's reweighted update of each row or column, with the variants for masked and cross-validated fits.
struct Update {
  bool validates = false;  // selects the weights that R uses in cross-validation
  double huber_delta = 0;
  bool starts_at_zero = true;
  bool has_stale_residual = false;  // the initial gradient omits the Hessian times the start
  bool scales_l1 = true;            // by each coordinate's curvature
  // Zeros are replaced by their expected values under a previous model. Its factors are stored after the
  // current ones, followed by one factor that encodes the dispersion.
  bool imputes = false;
};

enum class Statistic {
  theta,    // alpha, gamma, the sum of y, the sum of mu
  size,     // the sums of mu squared, of (y - mu)^2 - mu, and of mu
  phi,      // the sum of the positive entries' squared Pearson residuals, and their count
  dropout,  // the sum of the zeros' dropout probabilities, and their count
  loss,     // the sum of the terms, and their count
};

struct Sums {
  Statistic statistic;
  double huber_delta = 0;
};

// Sentinel for an explicitly stored zero, which R treats differently from an implicit one.
constexpr double kStoredZero = 1e-30;

struct RegisteredKernels {
  RegisteredKernel update, sums;
};

}  // namespace rml::compat
