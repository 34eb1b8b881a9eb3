// Newton's method on a gene's coefficients and alpha jointly, subject to alpha >= 0.
#pragma once

#include "depth/likelihood.hpp"

namespace rml::RML_ISA::depth {

struct Estimate {
  double* beta;
  double alpha = 0, loss = 0;
  bool converged = false;
};

class Newton {
 public:
  Newton(const DepthDesign& design, Likelihood& likelihood, Arena& arena)
      : design_(design),
        parameter_count_(design.columns - design.is_offset),
        likelihood_(likelihood),
        sums_(design.columns, arena),
        cholesky_(parameter_count_, arena),
        negative_step_(allocate_zeros<double>(arena, design.columns)),
        alpha_sensitivity_(allocate_zeros<double>(arena, design.columns)),
        trial_(allocate<double>(arena, design.columns)) {}

  void minimize(Estimate& estimate, bool fits_alpha) {
    fits_alpha_ = fits_alpha;
    // The terms that cancel in the loss, and so its rounding error, are proportional to the total count.
    const double rounding_error = 1e-13 * (likelihood_.total + 100);
    const double tolerance = kTolerance + 1e-3 * rounding_error * rounding_error;
    estimate.loss = evaluate(estimate.beta, estimate.alpha);
    estimate.converged = false;
    for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
      if (compute_step(estimate.alpha) < tolerance) {
        const double step_size = compute_max_step_size(estimate.beta);
        for (int j = 0; j < parameter_count_; ++j) estimate.beta[j] -= step_size * negative_step_[j];
        estimate.alpha += step_size * alpha_step_;
        estimate.converged = true;
        return;
      }
      if (!run_line_search(estimate, rounding_error * 10 + 1e-12 * abs_value(estimate.loss))) return;
    }
  }

 private:
  static constexpr int kMaxIterations = 200, kMaxHalvings = 40;
  static constexpr double kTolerance = 1e-10;  // of the squared step, in standard errors
  static constexpr double kMaxLogAlphaStep = 2;

  double evaluate(const double* beta, double alpha) {
    if (alpha == 0 && !fits_alpha_) {
      likelihood_.evaluate_poisson(beta, sums_);
    } else {
      likelihood_.evaluate(beta, alpha, sums_);
    }
    return sums_.loss_jet.value;
  }

  // Returns the negated directional derivative of the loss along the step.
  double compute_step(double alpha) {
    cholesky_.factorize(sums_);
    cholesky_.solve(sums_.gradient, negative_step_);
    const double decrement = dot(sums_.gradient, negative_step_, 0, parameter_count_);
    alpha_step_ = 0;
    // Far from the optimal coefficients, the derivatives approximate the profile loss of alpha poorly.
    if (!fits_alpha_ || decrement > 0.1 * likelihood_.nonzeros) return decrement;
    cholesky_.solve(sums_.mixed, alpha_sensitivity_);
    const double first_derivative =
        sums_.loss_jet.first - dot(sums_.mixed, negative_step_, 0, parameter_count_);
    alpha_step_ =
        compute_alpha_step(alpha, first_derivative,
                           sums_.loss_jet.second - dot(sums_.mixed, alpha_sensitivity_, 0, parameter_count_));
    for (int j = 0; j < parameter_count_; ++j) negative_step_[j] += alpha_sensitivity_[j] * alpha_step_;
    return decrement - first_derivative * alpha_step_;
  }

  // The profile is nearly convex in log(alpha + 1 / typical count), which is finite at alpha = 0.
  double compute_alpha_step(double alpha, double first_derivative, double second_derivative) const {
    const double shifted = alpha + likelihood_.total / likelihood_.squared_sum;
    const double curvature = max_value(second_derivative * shifted + first_derivative,
                                       abs_value(first_derivative) / kMaxLogAlphaStep);
    return first_derivative == 0 ? 0 : max_value(-alpha, shifted * std::expm1(-first_derivative / curvature));
  }

  // A flat likelihood gives unbounded steps, so a step may at most about double the log means.
  double compute_max_step_size(const double* beta) const {
    double max_term = 0, max_change = 0;
    for (int j = 0; j < parameter_count_; ++j) {
      max_term = max_value(max_term, abs_value(beta[j]) * design_.max_abs[j]);
      max_change = max_value(max_change, abs_value(negative_step_[j]) * design_.max_abs[j]);
    }
    return max_change > max_term + 4 ? (max_term + 4) / max_change : 1;
  }

  bool run_line_search(Estimate& estimate, double slack) {
    double step_size = compute_max_step_size(estimate.beta);
    for (int halving = 0; halving < kMaxHalvings; ++halving, step_size /= 2) {
      for (int j = 0; j < design_.columns; ++j) trial_[j] = estimate.beta[j] - step_size * negative_step_[j];
      const double alpha = estimate.alpha + step_size * alpha_step_, loss = evaluate(trial_, alpha);
      if (loss <= estimate.loss + slack) {
        std::memcpy(estimate.beta, trial_, design_.columns * sizeof(double));
        estimate.alpha = alpha, estimate.loss = loss;
        return true;
      }
    }
    return false;
  }

  const DepthDesign& design_;
  const int parameter_count_;
  Likelihood& likelihood_;
  Sums sums_;
  Cholesky cholesky_;
  double* const negative_step_;      // in the coefficients
  double* const alpha_sensitivity_;  // -d(optimal beta) / d(alpha)
  double* const trial_;
  double alpha_step_ = 0;
  bool fits_alpha_ = false;
};

}  // namespace rml::RML_ISA::depth
