// See fit/factor_prior.hpp. `scales` multiplies the factor's columns.
#pragma once

#include <cmath>

#include "core/kernel_config.hpp"
#include "operations/row.hpp"

namespace rml {

struct SumGaussianPenalty {
  RML_HOST_DEVICE double operator()(Row factor, Row scales, Row mean, Row precision) const {
    double sum = 0;
    for (int a = 0; a < factor.size; ++a) {
      const double deviation = factor[a] * scales[a] - mean[a];
      sum += deviation * deviation * precision[a];
    }
    return sum;
  }
};

// -sum(log(u / mean(u))) over the positive rates, where u = factor * scales * rates.
struct SumDirichletPenalty {
  double rate_count;

  RML_HOST_DEVICE double operator()(Row factor, Row scales, Row rates) const {
    double total = 0;
    for (int a = 0; a < factor.size; ++a) total += factor[a] * scales[a] * rates[a];
    const double inverse_mean = rate_count / total;
    if (!(inverse_mean < kInfinity)) return 0;
    double sum = 0, product = 1;  // one logarithm serves many terms
    for (int a = 0; a < factor.size; ++a) {
      const double ratio = factor[a] * scales[a] * rates[a] * inverse_mean;
      if (rates[a] > 0) product *= ratio < 1e-8 ? 1e-8 : ratio;
      if (product < 1e-200 || product > 1e200) sum -= std::log(product), product = 1;
    }
    return sum - std::log(product);
  }
};

// 1 / (factor . rates), or 0.
struct InvertWeightedTotal {
  RML_HOST_DEVICE void operator()(Row result, Row factor, Row rates) const {
    double total = 0;
    for (int a = 0; a < factor.size; ++a) total += factor[a] * rates[a];
    *result = total > 0 ? 1 / total : 0;
  }
};

// The posterior variance over the prior's, given the information of one observed entry.
struct ComputeShrinkage {
  RML_HOST_DEVICE void operator()(Row result, Row observed_count, Row information) const {
    for (int a = 0; a < result.size; ++a) result[a] = 1 / (1 + *observed_count * information[a]);
  }
};

}  // namespace rml
