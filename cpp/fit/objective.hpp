#pragma once

#include <optional>

#include "core/data.hpp"
#include "fit/loop.hpp"

namespace rml {

struct LossConfig {
  Family family = kFamily<Gaussian>;
  double power = 0;
  bool is_likelihood = false;  // the negative log-likelihood of counts, and not a deviance
  bool has_non_integers = false;
  Holdout holdout;
  double residual_floor = 0;  // see KernelConfig
  double bias_mean_scale = 1;
  std::optional<double> mean_floor;  // by default, near the minimum that the precision allows
};

// A family's loss on one matrix.
class Objective {
 public:
  Objective(Data& data, const LossConfig& loss) : data_(data), loss_(loss) {}

  // The same loss, for iterations. In single precision its passes may approximate the terms of the zeros.
  Objective with_approximate_zeros() const;

  Data& data() const { return data_; }
  Backend& backend() const { return data_.backend(); }
  Family family() const { return loss_.family; }
  FamilyTraits traits() const { return get_traits(loss_.family); }
  double power() const { return loss_.power; }
  bool is_likelihood() const { return loss_.is_likelihood; }
  bool is_squared_error() const { return traits().zero_term == ZeroTerm::quadratic; }
  KernelConfig get_config(Op op) const;
  double get_epsilon() const;

  Array compute_sums(Op op, Axis axis, const ModelView& model, ArrayView active_mask = {}) const;
  // Followed by those of the model's Poisson term, if it has one.
  Array compute_sums_with_poisson_term(KernelConfig config, Axis axis, const ModelView& model,
                                       ArrayView active_mask = {}) const;
  // Without the non-zeros that are outliers at this scale of the residuals; 0 excludes none.
  Array compute_inlier_sums(Op op, Axis axis, const ModelView& model, double residual_scale) const;
  // The observed values times `fixed`, which has a row for each index of the other axis.
  Array multiply(Axis axis, ArrayView fixed) const;
  // The fitted total of each row or column, over its observed entries.
  Array compute_mean_totals(Axis axis, const Model& model) const;

  // Indexed by Moment.
  const Array& get_moments(Axis axis) const { return get_moment_sums(axis).per_major; }
  const RowSums& get_moment_totals() const { return get_moment_sums(data_.preferred_axis()).totals; }
  bool is_complete() const;

  double compute_loss(const Model& model) const;
  // With the Poisson term, and without the objective.
  Score compute_score(const Model& model) const;
  // The loss, given the total of Op::loss or Op::dispersion_loss.
  double complete_loss(double total, const Model& model) const;
  // The magnitude of the terms that cancel in the loss.
  double get_cancellation_scale() const;

 private:
  const DataSums& get_moment_sums(Axis axis) const;

  Data& data_;
  const LossConfig loss_;
  bool approximates_zeros_ = false;
};

}  // namespace rml
