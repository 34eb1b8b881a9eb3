// The weak prior on the factors of a fit with missing entries or dropout, where the likelihood does not bound
// the means. Its parameters are estimated from the factors, so it has no units.
#pragma once

#include <array>

#include "fit/objective.hpp"

namespace rml {

// The penalty on each row x of one factor, in units of half the loss.
struct PriorTerms {
  // Under squared error: (precision . (x - mean)^2 + observed count * x' covariance x) / 2.
  Vector precision, mean;
  Matrix covariance;
  // Under other losses: see PenaltyView.
  Vector dirichlet_rates;
  double dirichlet_weight = 0;
  double missing_weight = 0;  // see UpdateOptions

  bool is_active() const { return dirichlet_weight > 0 || precision.size() > 0; }
  // The same penalty, on coefficients that are x * scale. A scale of 0 leaves its coefficient unpenalized.
  PriorTerms rescale(const Vector& scale) const;
  void add_to(Penalties& penalties, const Array& observed_counts) const;
  // At factor * diag(scales).
  double evaluate(const Array& factor, const Vector& scales, const Array& observed_counts) const;
};

// How many entries each row and each column has observed.
struct ObservedCounts {
  explicit ObservedCounts(const Objective& objective);

  Array per_major[2];
  Array is_observed[2];         // 1 where the count is positive
  double missing_fraction = 0;  // the maximum among the rows and columns that have any observed entry
};

// Variational empirical Bayes (Lim and Teh 2007) for the mean w * diag(d) * h'. Every row and column is taken
// to observe a random sample of the other axis, so that no pass is needed.
std::array<PriorTerms, 2> estimate_gaussian_prior(const Array (&factors)[2], const Vector& d,
                                                  const ObservedCounts& counts, double mean_squared_error);

// Holds the prior fixed through an iteration, while the half-steps rescale the factors.
class FactorPrior {
 public:
  FactorPrior(const Objective& objective, std::array<bool, 2> applies)
      : objective_(objective), applies_(applies) {}

  bool is_active() const { return is_active_; }
  // `dispersion` is the mean squared error, the mean deviance, or 1 for a likelihood.
  void estimate(const Model& model, double dispersion);
  void begin_iteration(const Model& model);
  // For the half-step's coefficients, which have d folded in.
  PriorTerms get_terms(Axis axis) const;
  // Before there is a loss to estimate from, a ridge keeps rows with few entries finite.
  PriorTerms get_initial_terms(Axis axis, const Model& model) const;
  void record_half_step(Axis axis, const Model& model);
  double evaluate(const Model& model) const;
  double get_missing_weight() const { return is_active_ ? terms_[kRows].missing_weight : 0; }
  const ObservedCounts& get_observed_counts() const;

 private:
  double get_missing_fraction() const;
  double estimate_missing_weight(double mean_squared_error) const;

  const Objective& objective_;
  const std::array<bool, 2> applies_;
  mutable std::optional<ObservedCounts> observed_counts_;  // most fits never need them
  bool is_active_ = false;
  std::array<PriorTerms, 2> terms_;  // on factor[axis] * scale_[axis]
  std::array<Vector, 2> scale_;
  Vector d_;  // d = d_ * scale_[kRows] * scale_[kColumns]
};

}  // namespace rml
