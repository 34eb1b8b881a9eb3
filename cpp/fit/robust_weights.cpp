#include "fit/robust_weights.hpp"

namespace rml {
namespace {

// The residuals' scale s solves mean(min(r^2, (c s)^2)) = (c s)^2 / 2. With this c it is the standard
// deviation of normal residuals, and up to half of them can be outliers.
constexpr double kResidualClip = 1.041, kMinResidualScale = 1e-6;
constexpr double kUnknownResidualScale = 1e15;  // so large that nothing is clipped
// An early iteration's residuals say little about the distribution, and its outliers should not be corrected
// for.
constexpr int kUpdatesBeforeBias = 8;
constexpr double kScaleHysteresis = 0.02;  // saves most iterations a new table

}  // namespace

RobustWeights::RobustWeights(const Objective& objective, const FitOptions& options)
    : objective_(objective),
      options_(options),
      residual_scale_(options.fixed_residual_scale.value_or(kUnknownResidualScale)),
      dispersion_(options.robust_dispersion) {
  if (options.tabulate_bias && dispersion_ > 0)
    score_bias_ = options.tabulate_bias(options.huber_delta * residual_scale_, dispersion_);
}

KernelConfig RobustWeights::get_config(Op op) const {
  KernelConfig config = objective_.get_config(op);
  config.huber_threshold = options_.huber_delta * residual_scale_;
  config.densifies = options_.huber_delta > 0;
  config.residual_clip = kResidualClip * residual_scale_;
  return config;
}

// Zeros do not count towards the scale: in sparse data they would make an outlier of everything else.
double RobustWeights::update_scale(const Model& model) {
  const Axis axis = objective_.data().preferred_axis();
  const Vector sums = sum_columns(objective_.data().compute_sums({get_config(Op::huber), axis, model}));
  if (options_.fixed_residual_scale) return sums[0];
  const double nonzeros = std::max(objective_.get_moment_totals()[kNonzeros], 1.0);
  const double scale = std::max(std::sqrt(2 * sums[1] / nonzeros) / kResidualClip, kMinResidualScale);
  const bool has_bias = score_bias_.size() > 0;
  if (has_bias && std::abs(scale / residual_scale_ - 1) < kScaleHysteresis) return sums[0];
  residual_scale_ = scale;
  if (options_.tabulate_bias && ++update_count_ >= kUpdatesBeforeBias) update_score_bias(model);
  return sums[0];
}

void RobustWeights::update_score_bias(const Model& model) {
  dispersion_ = 1;
  if (!model.dispersion) {
    const Axis axis = objective_.data().preferred_axis();
    const Vector sums =
        sum_columns(objective_.compute_inlier_sums(Op::pearson, axis, model, residual_scale_));
    dispersion_ =
        std::max(sums[0] / std::max(objective_.get_moment_totals()[kObserved] - sums[1], 1.0), 1e-12);
  }
  score_bias_ = options_.tabulate_bias(options_.huber_delta * residual_scale_, dispersion_);
}

}  // namespace rml
