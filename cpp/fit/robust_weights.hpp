#pragma once

#include "fit/fit_options.hpp"

namespace rml {

// The scale of a robust fit's Huber weights, and the bias that they give the score of a skewed family
// (Cantoni and Ronchetti 2001).
class RobustWeights {
 public:
  RobustWeights(const Objective& objective, const FitOptions& options);

  KernelConfig get_config(Op op) const;
  // Returns the Huber loss, and moves the residuals' scale one step towards its fixed point.
  double update_scale(const Model& model);
  // Empty if there is none.
  const Matrix& score_bias() const { return score_bias_; }
  double residual_scale() const { return residual_scale_; }
  double dispersion() const { return dispersion_; }

 private:
  void update_score_bias(const Model& model);

  const Objective& objective_;
  const FitOptions& options_;
  double residual_scale_;
  double dispersion_;  // the mean squared Pearson residual of the inliers
  int update_count_ = 0;
  Matrix score_bias_;
};

}  // namespace rml
