#include "fit/factor_prior.hpp"

#include <Eigen/Eigenvalues>

#include "fit/factors.hpp"

namespace rml {
namespace {

// Below 1, superfluous factors still fit some noise, so a test loss still distinguishes them from real ones.
constexpr double kMaxGaussianWeight = 0.8;
constexpr double kMinRelativeVariance = 1e-3;  // of a factor's prior, over its mean square
constexpr double kNegligibleFraction = 0.02;
// Pseudo-counts for each coefficient. More would hide the overfitting by which a hold-out rejects a high
// rank.
constexpr double kMaxDirichletWeight = 3;
// The floor on d, over its maximum, so that a factor shrunk to 0 keeps a finite precision.
constexpr double kMinPriorScale = 1e-5;
constexpr int kEstimationRounds = 4;
constexpr double kInitialRidge = 0.5;  // in observed entries

// Each row is shrunk towards the factors' typical proportions, and keeps its total.
PriorTerms estimate_dirichlet_prior(const Array& factor, double weight) {
  Vector rates = invert_positive(sum_columns(factor));
  for (int round = 0; round < kEstimationRounds; ++round)
    rates =
        invert_positive(sum_columns(factor, compute_rows(InvertWeightedTotal{}, factor, 1, factor, rates)));
  return {{}, {}, {}, rates / std::max(rates.maxCoeff(), 1e-300), weight};
}

}  // namespace

PriorTerms PriorTerms::rescale(const Vector& scale) const {
  PriorTerms result = *this;
  const Vector inverse = invert_positive(scale);
  if (dirichlet_rates.size() > 0) {
    result.dirichlet_rates.array() *= inverse.array();
    result.dirichlet_rates /= std::max(result.dirichlet_rates.maxCoeff(), 1e-300);
  }
  if (precision.size() == 0) return result;
  result.precision.array() *= inverse.array().square();
  result.mean.array() *= scale.array();
  result.covariance = inverse.asDiagonal() * covariance * inverse.asDiagonal();
  return result;
}

void PriorTerms::add_to(Penalties& penalties, const Array& observed_counts) const {
  penalties.dirichlet_rates = dirichlet_rates;
  const int rank = static_cast<int>(precision.size());
  if (rank == 0) return;
  if (penalties.gram.size() == 0) penalties.gram.setZero(rank, rank);
  penalties.gram.diagonal() += precision;
  penalties.linear_term = compute_rows(Combine{}, observed_counts, rank, penalties.linear_term,
                                       Vector(precision.cwiseProduct(mean)));
  penalties.weighted_gram = covariance;
  penalties.gram_weights = observed_counts.share_with(observed_counts.backend());
}

double PriorTerms::evaluate(const Array& factor, const Vector& scales, const Array& observed_counts) const {
  if (precision.size() > 0) {
    const Matrix gram =
        scales.asDiagonal() * compute_gram(factor, factor, observed_counts) * scales.asDiagonal();
    return (map_rows(SumGaussianPenalty{}, factor, scales, mean, precision) +
            gram.cwiseProduct(covariance).sum()) /
           2;
  }
  const double rate_count = (dirichlet_rates.array() > 0).count();
  return rate_count > 0
             ? dirichlet_weight * map_rows(SumDirichletPenalty{rate_count}, factor, scales, dirichlet_rates)
             : 0;
}

ObservedCounts::ObservedCounts(const Objective& objective) {
  const Data& data = objective.data();
  for (const Axis axis : {kRows, kColumns}) {
    const double minor_count = data.size(other(axis));
    const Array& counts = per_major[axis] =
        objective.is_complete() ? fill_array(data.backend(), data.dimension(axis), 1, minor_count)
                                : select_column(objective.get_moments(axis), kObserved);
    is_observed[axis] = compute_rows(IsAbove{0}, counts, 1, counts);
    const Array missing_counts = compute_rows(Combine{minor_count, -1}, counts, 1, is_observed[axis], counts);
    missing_fraction =
        std::max(missing_fraction, reduce_columns(Reduction::max, missing_counts)[0] / minor_count);
  }
}

std::array<PriorTerms, 2> estimate_gaussian_prior(const Array (&factors)[2], const Vector& d,
                                                  const ObservedCounts& counts, double mean_squared_error) {
  const int rank = static_cast<int>(d.size());
  const double weight = kMaxGaussianWeight * counts.missing_fraction;
  const double entry_count = sum_columns(counts.per_major[kRows])[0];
  const auto scale_by_d = [&](const Matrix& square) -> Matrix {
    return d.asDiagonal() * square * d.asDiagonal();
  };
  std::array<PriorTerms, 2> terms;
  Matrix second_moment[2], posterior[2];  // averages over the observed entries
  Vector sample_variance[2], variance[2], min_variance[2];
  double major_count[2];  // with an observed entry
  for (const Axis axis : {kRows, kColumns}) {
    const Array &factor = factors[axis], &is_observed = counts.is_observed[axis];
    major_count[axis] = sum_columns(is_observed)[0];
    const Vector mean = terms[axis].mean = sum_columns(factor, is_observed) / major_count[axis];
    const Vector mean_square = reduce_columns(Reduction::square_sum, factor, is_observed) / major_count[axis];
    sample_variance[axis] = mean_square - mean.cwiseAbs2();
    min_variance[axis] = kMinRelativeVariance * mean_square;
    variance[axis] = sample_variance[axis].cwiseMax(min_variance[axis]);
    second_moment[axis] = compute_gram(factor, factor, counts.per_major[axis]) / entry_count;
    posterior[axis].setZero(rank, rank);
  }
  double noise = weight * mean_squared_error;
  for (int round = 0; noise > 0 && round < kEstimationRounds; ++round) {
    for (const Axis axis : {kRows, kColumns}) {
      // In this basis the prior and every row's information are diagonal.
      const Vector sds = variance[axis].cwiseSqrt();
      const Matrix information = scale_by_d(second_moment[other(axis)] + posterior[other(axis)]) / noise;
      const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(sds.asDiagonal() * information *
                                                                  sds.asDiagonal());
      const Matrix basis = sds.asDiagonal() * solver.eigenvectors();
      const Array shrinkage = compute_rows(ComputeShrinkage{}, factors[axis], rank, counts.per_major[axis],
                                           Vector(solver.eigenvalues().cwiseMax(0)));
      const Vector major_mean = sum_columns(shrinkage, counts.is_observed[axis]) / major_count[axis];
      const Vector entry_mean = sum_columns(shrinkage, counts.per_major[axis]) / entry_count;
      posterior[axis] = basis * entry_mean.asDiagonal() * basis.transpose();
      variance[axis] = (sample_variance[axis] + basis.cwiseAbs2() * major_mean).cwiseMax(min_variance[axis]);
    }
    const double uncertainty =
        scale_by_d(posterior[kRows]).cwiseProduct(second_moment[kColumns] + posterior[kColumns]).sum() +
        scale_by_d(posterior[kColumns]).cwiseProduct(second_moment[kRows]).sum();
    noise = weight * (mean_squared_error + uncertainty);
  }
  for (const Axis axis : {kRows, kColumns}) {
    terms[axis].precision = noise * invert_positive(variance[axis]);
    terms[axis].covariance = scale_by_d(posterior[other(axis)]);
  }
  return terms;
}

const ObservedCounts& FactorPrior::get_observed_counts() const {
  return observed_counts_ ? *observed_counts_ : observed_counts_.emplace(objective_);
}

double FactorPrior::get_missing_fraction() const {
  const bool is_needed = (applies_[kRows] || applies_[kColumns]) && !objective_.is_complete();
  return is_needed ? get_observed_counts().missing_fraction : 0;
}

// Among heavy-tailed values a factor can rest on a few entries, far outside the normal prior, and a row that
// lacks those would extrapolate without bound. The weight vanishes with the noise. It also vanishes where its
// shrinkage towards 0 would be a bias: if most entries are missing, or the values are far from 0. A
// hold-out needs none: its test loss stops the extrapolation, and the bias would dominate that loss.
double FactorPrior::estimate_missing_weight(double mean_squared_error) const {
  const RowSums& sums = objective_.get_moment_totals();
  if (!(sums[kSquares] > 0) || objective_.get_config(Op::loss).holdout.part != Holdout::Part::all) return 0;
  const double mean = sums[kTotal] / sums[kObserved], mean_square = sums[kSquares] / sums[kObserved];
  const double observed_fraction =
      sums[kObserved] / objective_.data().size(kRows) / objective_.data().size(kColumns);
  const double unexplained = mean_squared_error / mean_square,
               relative_variance = 1 - mean * mean / mean_square;
  return std::clamp(3 * unexplained * relative_variance * relative_variance * std::pow(observed_fraction, 4),
                    0.0, 0.5);
}

void FactorPrior::estimate(const Model& model, double dispersion) {
  double fraction = get_missing_fraction();
  if (model.dropout) {
    // In a small matrix the factors can imitate dropout, so there the prior does not wait for any.
    const double parameter_fraction =
        model.rank() * (1.0 / model.factor[kRows].rows() + 1.0 / model.factor[kColumns].rows());
    const double dropout_fraction =
        2 * std::max(sum_columns(model.dropout)[0] / model.dropout.rows(), parameter_fraction - 0.1);
    if (dropout_fraction > kNegligibleFraction) fraction = std::max(fraction, dropout_fraction);
  }
  is_active_ =
      (applies_[kRows] || applies_[kColumns]) && fraction > 0 && dispersion > 0 && model.d.maxCoeff() > 0;
  if (!is_active_) return;
  d_ = model.d.cwiseMax(kMinPriorScale * model.d.maxCoeff());
  if (objective_.is_squared_error()) {
    terms_ = estimate_gaussian_prior(model.factor, d_, get_observed_counts(), dispersion);
    for (PriorTerms& terms : terms_) terms.missing_weight = estimate_missing_weight(dispersion);
  } else {
    for (const Axis axis : {kRows, kColumns})
      terms_[axis] = estimate_dirichlet_prior(model.factor[axis],
                                              dispersion * kMaxDirichletWeight * std::min(fraction, 1.0));
  }
  for (const Axis axis : {kRows, kColumns}) {
    if (!applies_[axis]) terms_[axis] = {};
  }
  begin_iteration(model);
}

void FactorPrior::begin_iteration(const Model& model) {
  if (is_active_) scale_ = {Vector::Ones(model.rank()), model.d.cwiseQuotient(d_)};
}

PriorTerms FactorPrior::get_initial_terms(Axis axis, const Model& model) const {
  if (!applies_[axis] || !objective_.is_squared_error() || get_missing_fraction() == 0) return {};
  const Array& fixed = model.factor[other(axis)];
  const Vector mean_squares = reduce_columns(Reduction::square_sum, fixed) / fixed.rows();
  return {kInitialRidge * get_missing_fraction() * mean_squares,
          Vector::Zero(model.rank()),
          Matrix::Zero(model.rank(), model.rank()),
          {}};
}

PriorTerms FactorPrior::get_terms(Axis axis) const {
  if (!is_active_) return {};
  return terms_[axis].rescale(d_.cwiseProduct(scale_[other(axis)].cwiseMax(1e-3)));
}

void FactorPrior::record_half_step(Axis axis, const Model& model) {
  if (is_active_) scale_[axis] = model.d.cwiseQuotient(d_.cwiseProduct(scale_[other(axis)].cwiseMax(1e-3)));
}

double FactorPrior::evaluate(const Model& model) const {
  double value = 0;
  for (const Axis axis : {kRows, kColumns}) {
    if (is_active_)
      value += terms_[axis].evaluate(model.factor[axis], scale_[axis], get_observed_counts().per_major[axis]);
  }
  return value;
}

}  // namespace rml
