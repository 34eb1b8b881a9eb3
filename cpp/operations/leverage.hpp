#pragma once

#include "losses/registry.hpp"
#include "operations/moments.hpp"

namespace rml {

// The inverse variance at the mean factor . coefficients, or 0 where that mean is 0.
struct ComputeWorkingWeight {
  Family family;
  double power;

  RML_HOST_DEVICE void operator()(Row weight, Row factor, Row coefficients, Row dispersion) const {
    double mean = 0, variance = 0;
    for (int a = 0; a < factor.size; ++a) mean += factor[a] * coefficients[a];
    visit_family<double>(family, power, 0, [&](auto formulas) {
      if (mean > 0 || decltype(formulas)::traits.is_signed)
        variance = formulas.get_variance(mean, dispersion ? *dispersion : 1);
    });
    *weight = variance > 0 ? 1 / variance : 0;
  }
};

// `whitening` is the lower-triangular inverse of the Cholesky factor of the weighted Gram matrix.
struct AddLeverage {
  double multiplicity;

  RML_HOST_DEVICE void operator()(Row leverage, Row factor, Row weight, Row whitening) const {
    const double root = std::sqrt(*weight);
    double square_sum = 0;
    for (int a = 0; a < factor.size; ++a) {
      double whitened = 0;
      for (int b = 0; b <= a; ++b) whitened += whitening[a * factor.size + b] * factor[b];
      square_sum += (root * whitened) * (root * whitened);
    }
    *leverage += multiplicity * square_sum;
  }
};

// Adds the row's free coefficients, if `factor` is present, and caps the sum.
struct CompleteLeverageSum {
  static constexpr double kMaxLeverage = 0.9;  // for each non-zero, so that a dispersion stays finite
  double minor_count;

  RML_HOST_DEVICE void operator()(Row leverage, Row factor, Row moments) const {
    double free_count = 0;
    for (int a = 0; a < factor.size; ++a) free_count += factor[a] != 0;
    const double sum = free_count + *leverage * std::fmax(1 - free_count / minor_count, 0.0);
    *leverage = std::fmin(sum, kMaxLeverage * moments[kNonzeros]);
  }
};

}  // namespace rml
