// Steps on multipliers of the mean: a factor graph's sample scales, and fit/log_linear_effect.hpp.
#pragma once

#include "losses/linearization.hpp"
#include "losses/scalar_math.hpp"
#include "operations/row.hpp"

namespace rml {

// The first two derivatives of a row's loss in a multiplier of its coefficients, at 1.
enum MultiplierDerivative { kMultiplierGradient, kMultiplierCurvature, kMultiplierDerivatives };

// A sample without counts in one input would otherwise have a scale of 0 or infinity.
constexpr double kMaxSampleScale = 1e4;

struct ComputeMultiplierDerivatives {
  RML_HOST_DEVICE void operator()(Row result, Row sums, Row x) const {
    const Linearization model{sums.data, x.size};
    double gradient = 0, curvature = 0;
    for (int a = 0; a < x.size; ++a) {
      gradient += x[a] * model.gradient()[a];
      curvature += x[a] * model.multiply_hessian_row(a, x.data);
    }
    result[kMultiplierGradient] = gradient, result[kMultiplierCurvature] = curvature;
  }
};

// The shorter of the exact steps for squared error and for Poisson's loss, so it needs no line search.
RML_HD_INLINE double propose_multiplier(Row derivatives) {
  const double gradient = derivatives[kMultiplierGradient], curvature = derivatives[kMultiplierCurvature];
  if (gradient > 0) return max(curvature / (curvature + gradient), 0.1);
  return curvature > 0 ? min(1 - gradient / curvature, 10.0) : 1;
}

// Steps the free scales, and adds the weighted derivatives of the other samples to `fixed_derivatives`.
// Narrows `bounds`, the range of the divisors that keep a free scale within its limits.
struct StepSampleScale {
  double weight;

  RML_HOST_DEVICE void operator()(Row derivatives, Row scale, Row is_free, Row fixed_derivatives,
                                  Row bounds) const {
    if (!is_free || *is_free == 0) {
      for (int n = 0; n < kMultiplierDerivatives; ++n) fixed_derivatives[n] += weight * derivatives[n];
      return;
    }
    const double low = min(*scale, 1 / kMaxSampleScale), high = max(*scale, kMaxSampleScale);
    *scale = min(max(*scale * propose_multiplier(derivatives), low), high);
    bounds[0] = max(bounds[0], *scale / high), bounds[1] = min(bounds[1], *scale / low);
  }
};

struct ProposeScoreMultiplier {
  RML_HOST_DEVICE void operator()(Row result, Row derivatives, Row bounds) const {
    *result = min(max(propose_multiplier(derivatives), bounds[0]), bounds[1]);
  }
};

struct DivideFreeScale {
  RML_HOST_DEVICE void operator()(Row scale, Row is_free, Row divisor) const {
    if (*is_free != 0) *scale /= *divisor;
  }
};

// exp(coefficients . covariates).
struct ComputeEffect {
  RML_HOST_DEVICE void operator()(Row result, Row coefficients, Row covariates) const {
    double sum = 0;
    for (int a = 0; a < coefficients.size; ++a) sum += coefficients[a] * covariates[a];
    *result = exp(sum);
  }
};

// Adds one level to the linearization in the coefficients. The curvature in the logarithm is the greater of
// those at the current and at the optimal multiplier, under Poisson's loss.
struct AddEffectLinearization {
  RML_HOST_DEVICE void operator()(Row sums, Row derivatives, Row covariates) const {
    const Linearization model{sums.data, covariates.size};
    const double gradient = derivatives[kMultiplierGradient];
    const double curvature = derivatives[kMultiplierCurvature] + max(gradient, 0.0);
    model.information() += curvature;
    for (int a = 0; a < covariates.size; ++a) {
      model.gradient()[a] += gradient * covariates[a];
      for (int b = 0; b <= a; ++b) model.hessian(a, b) += curvature * covariates[a] * covariates[b];
      model.hessian(a, a) += 1e-9 * curvature;  // the covariates may be collinear
    }
  }
};

// Moves the coefficients towards `target`, by at most 1 in each.
struct StepEffect {
  RML_HOST_DEVICE void operator()(Row coefficients, Row target) const {
    double max_change = 1;
    for (int a = 0; a < target.size; ++a) max_change = max(max_change, abs(target[a] - coefficients[a]));
    for (int a = 0; a < target.size; ++a) coefficients[a] += (target[a] - coefficients[a]) / max_change;
  }
};

}  // namespace rml
