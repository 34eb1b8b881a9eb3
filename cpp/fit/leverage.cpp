#include "fit/leverage.hpp"

#include <Eigen/Cholesky>

namespace rml {
namespace {

// The other axis is sampled up to this many operations, if that gives enough regressions.
constexpr double kMaxOperations = 4e6, kMinSampleCount = 100;

// Adds the leverages of regressions on one factor, with the family's weights.
class LeverageAccumulator {
 public:
  LeverageAccumulator(const Objective& objective, const Model& model, Axis axis)
      : factor_(model.factor[axis]),
        dispersion_(model.dispersion.axis() == axis ? model.dispersion : ArrayView()),
        compute_weight_{
            dispersion_ || !objective.traits().has_dispersion ? objective.family() : kFamily<Poisson>,
            objective.power()},
        weights_(factor_.backend(), factor_.dimension(), 1),
        sums_(fill_array(factor_.backend(), factor_.dimension(), 1, 0)) {}

  // The means are factor * coefficients, and the design is factor * diag(column_scales).
  void add(const Vector& coefficients, const Vector& column_scales, double multiplicity) {
    map_rows(compute_weight_, weights_, factor_, coefficients, dispersion_);
    Eigen::MatrixXd gram =
        column_scales.asDiagonal() * compute_gram(factor_, factor_, weights_) * column_scales.asDiagonal();
    gram.diagonal() = gram.diagonal().array() * (1 + 1e-9) + 1e-300;
    const Matrix whitening = gram.llt().matrixL().solve(column_scales.asDiagonal().toDenseMatrix());
    map_rows(AddLeverage{multiplicity}, sums_, factor_, weights_, whitening);
  }

  Array release_sums() { return std::move(sums_); }

 private:
  const Array& factor_;
  const ArrayView dispersion_;
  const ComputeWorkingWeight compute_weight_;
  Array weights_, sums_;
};

}  // namespace

// A coefficient on its bound is not a free parameter.
Array compute_leverage_sums(const Objective& objective, const Model& model, Axis axis) {
  const Array &factor = model.factor[axis], &fixed = model.factor[other(axis)];
  const int rank = model.rank();
  const double max_sample_count = kMaxOperations / (double(factor.rows()) * rank * rank);
  LeverageAccumulator accumulator(objective, model, axis);
  if (has_large_leverages(model, axis) && max_sample_count >= kMinSampleCount) {
    const auto stride = static_cast<int64_t>(std::ceil(fixed.rows() / max_sample_count));
    Matrix samples((fixed.rows() + stride - 1) / stride, rank);
    fixed.backend().sample_rows(fixed, 0, stride, samples.data());
    for (const auto& sample : samples.rowwise()) {
      const Vector coefficients = sample.transpose().cwiseProduct(model.d);
      accumulator.add(coefficients, coefficients, stride);
    }
  } else {
    const Vector typical = (sum_columns(fixed) / fixed.rows()).cwiseProduct(model.d);
    accumulator.add(typical, Vector::Ones(rank),
                    reduce_columns(Reduction::nonzero_count, fixed).sum() / rank);
  }
  Array sums = accumulator.release_sums();
  map_rows(CompleteLeverageSum{double(fixed.rows())}, sums, factor, objective.get_moments(axis));
  return sums;
}

}  // namespace rml
