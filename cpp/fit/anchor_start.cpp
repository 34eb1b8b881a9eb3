#include "fit/anchor_start.hpp"

#include <Eigen/Eigenvalues>

#include "fit/factors.hpp"
#include "fit/random_start.hpp"

namespace rml {
namespace {

constexpr int kOversampling = 4, kPowerIterations = 2;

// The matrix that makes `columns` orthonormal. The ridge lets them be dependent; those beyond their rank come
// out near 0.
Matrix compute_whitening(const Array& columns) {
  Eigen::MatrixXd gram = compute_gram(columns, columns);
  gram.diagonal().array() += 1e-12 * gram.trace() + 1e-300;
  return gram.llt().matrixU().solve(Eigen::MatrixXd::Identity(gram.rows(), gram.cols()));
}

// Correspondence analysis for the families whose variance grows with the mean. The rows' totals are offset,
// or the rarest features would dominate.
Array scale_by_totals(const Objective& objective, Array values, bool divides) {
  if (objective.is_squared_error()) return values;
  const Array& moments = objective.get_moments(values.axis());
  const double offset = values.axis() == kRows ? sum_columns(moments)[kTotal] / moments.rows() : 0;
  map_rows(ScaleByRootTotal{offset, divides}, values, moments);
  return values;
}

// Successive projection. Halfway normalization trades short, noisy columns against long, mixed ones.
Matrix select_anchors(const Array& coordinates) {
  const int rank = coordinates.columns();
  const Array residuals = coordinates, indices = list_indices(coordinates.backend(), coordinates.dimension());
  map_rows(NormalizeHalfway{}, residuals);
  Matrix anchors(rank, rank);
  Vector direction;
  double negligible = 0;
  for (int a = 0; a < rank; ++a) {
    const Array squares = compute_rows(DeflateRow{}, residuals, 1, residuals, direction);
    const double max_square = reduce_columns(Reduction::max, squares)[0];
    if (a == 0) negligible = 1e-10 * max_square;
    if (!(max_square > negligible)) return {};
    map_rows(SelectIndexIfEqual{max_square}, squares, squares, indices);
    const auto anchor = static_cast<int64_t>(reduce_columns(Reduction::min, squares)[0]);
    anchors.row(a) = read_row(coordinates, anchor).normalized();
    direction = read_row(residuals, anchor).normalized();
  }
  return anchors;
}

}  // namespace

Model build_anchor_start(const Objective& objective, int rank, uint64_t seed) {
  const auto multiply = [&](Axis axis, Array fixed) {
    const Array scaled = scale_by_totals(objective, std::move(fixed), true);
    return scale_by_totals(objective, objective.multiply(axis, scaled), true);
  };
  const auto orthonormalize = [](const Array& columns) {
    return transform(columns, compute_whitening(columns));
  };
  Array basis, coordinates = draw_uniforms(objective.backend(), objective.data().dimension(kColumns),
                                           rank + kOversampling, {seed, -0.5});
  for (int iteration = 0; iteration < kPowerIterations; ++iteration) {
    basis = orthonormalize(multiply(kRows, iteration ? orthonormalize(coordinates) : std::move(coordinates)));
    coordinates = multiply(kColumns, basis);
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(compute_gram(coordinates, coordinates));
  const Matrix directions = solver.eigenvectors().rightCols(rank);
  coordinates = transform(coordinates, directions);
  const Matrix anchors = select_anchors(coordinates);
  if (anchors.size() == 0) return {};

  const Eigen::MatrixXd gram = anchors * anchors.transpose();
  Model start{{transform(basis, directions * anchors.transpose()),
               transform(coordinates, gram.llt().solve(anchors).transpose())},
              Vector::Constant(rank, !objective.is_squared_error())};
  for (Array& factor : start.factor) {
    map_rows(Clamp{0, kInfinity}, factor);
    factor = scale_by_totals(objective, std::move(factor), false);
    if (!std::isfinite(raise_to_floor(factor))) return {};
  }
  return start;
}

}  // namespace rml
