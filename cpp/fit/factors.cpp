#include "fit/factors.hpp"

namespace rml {

Vector get_column_norms(const Array& factor, Norm norm) {
  if (norm == Norm::none) return Vector::Ones(factor.columns());
  if (norm == Norm::l1) return reduce_columns(Reduction::abs_sum, factor);
  return reduce_columns(Reduction::square_sum, factor).cwiseSqrt();
}

void normalize_factor(Model& model, Axis axis, const Array& solution, Norm norm, bool retains_directions) {
  model.d = get_column_norms(solution, norm);
  const Vector retained = (model.d.array() == 0).cast<double>() * retains_directions;
  map_rows(NormalizeFactor{}, model.factor[axis], solution, invert_positive(model.d), retained);
}

// A negligible factor's direction is arbitrary, so its change is measured against 1% of the mean factor.
double get_factor_change(const Model& before, const Model& after) {
  const Eigen::ArrayXd norms[2] = {get_column_norms(after.factor[kRows], Norm::l1),
                                   get_column_norms(after.factor[kColumns], Norm::l1)};
  const Eigen::ArrayXd scales = norms[kRows] * norms[kColumns] * after.d.array();
  Eigen::ArrayXd changes = (after.d - before.d).array().abs() * norms[kRows] * norms[kColumns];
  for (const Axis axis : {kRows, kColumns}) {
    const Eigen::ArrayXd distances = get_l1_distances(after.factor[axis], before.factor[axis]);
    changes = changes.max(distances * norms[other(axis)] * after.d.array());
  }
  return (changes / scales.max(0.01 * scales.mean() + 1e-300)).maxCoeff();
}

Model add_background_mean(const Model& model, double background, double fraction) {
  Model result{{}, Vector(model.rank() + 1), model.dispersion, model.dropout};
  result.d << (1 - fraction) * model.d, fraction * background;
  for (const Axis axis : {kRows, kColumns})
    result.factor[axis] =
        compute_rows(SelectColumns{0, 1}, model.factor[axis], result.rank(), model.factor[axis]);
  return result;
}

}  // namespace rml
