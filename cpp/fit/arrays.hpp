// The back end's operations on arrays, with Eigen types for the small operands and results.
#pragma once

#include <algorithm>

#include "core/array.hpp"
#include "core/matrix.hpp"
#include "operations/registry.hpp"

namespace rml {

inline Operand to_operand(ArrayView array) {
  return array ? Operand{array.data, array.rows > 1 ? array.columns : 0, array.columns} : Operand{};
}

inline Operand to_operand(std::span<const double> values) {
  return values.empty() ? Operand{}
                        : Operand{const_cast<double*>(values.data()), 0, int(values.size()), true};
}

template <class Small>
std::span<const double> to_span(const Eigen::PlainObjectBase<Small>& values) {
  static_assert(Small::IsRowMajor || Small::IsVectorAtCompileTime);
  return {values.data(), size_t(values.size())};
}

template <class Small>
Operand to_operand(const Eigen::PlainObjectBase<Small>& values) {
  return to_operand(to_span(values));
}

// Runs on the back end of `first`, once for each of its rows. Returns the operation's sum, or its sums.
template <class Operation, class... Operands>
auto map_rows(const Operation& operation, const Array& first, const Operands&... operands) {
  static_assert(1 + sizeof...(Operands) == kOperandCount<Operation>);
  const RowCall call{get_operation_index<Operation>(),
                     &operation,
                     first.rows(),
                     {to_operand(first), to_operand(operands)...}};
  const RowSums sums = first ? first.backend().map_rows(call) : RowSums{};
  if constexpr (kRowSumCount<Operation> > 1) {
    return sums;
  } else if constexpr (kRowSumCount<Operation> == 1) {
    return sums[0];
  }
}

// A new array with the rows of `like`, which the operation fills as its first operand.
template <class Operation, class... Operands>
Array compute_rows(const Operation& operation, const Array& like, int columns, const Operands&... operands) {
  Array result(like.backend(), like.dimension(), columns);
  map_rows(operation, result, operands...);
  return result;
}

// An array that does not own its memory, for row operations on a view.
inline Array borrow_array(Backend& backend, ArrayView view) {
  return {backend, {view.axis, view.rows}, view.columns, {std::shared_ptr<double>(), view.data}};
}

inline Array fill_array(Backend& backend, Dimension dimension, int columns, double value) {
  Array result(backend, dimension, columns);
  map_rows(Fill{value}, result);
  return result;
}

inline Array scale_columns(const Array& values, const Vector& scales) {
  return compute_rows(Scale{}, values, values.columns(), values, scales);
}

inline Array transform(const Array& values, const Matrix& matrix) {
  return compute_rows(Transform{}, values, int(matrix.cols()), values, matrix);
}

inline Array select_column(const Array& values, int column) {
  return compute_rows(SelectColumns{column}, values, 1, values);
}

inline Vector reduce_columns(Reduction kind, const Array& values, ArrayView weights = {},
                             ArrayView reference = {}) {
  Vector result(values.columns());
  values.backend().reduce_columns({kind, values, weights, reference}, result.data());
  return result;
}

inline Vector sum_columns(const Array& values, ArrayView weights = {}) {
  return reduce_columns(Reduction::sum, values, weights);
}

inline Vector get_l1_distances(const Array& left, const Array& right) {
  return reduce_columns(Reduction::abs_sum, left, {}, right);
}

inline Matrix compute_gram(const Array& left, const Array& right, ArrayView weights = {}) {
  Matrix result(left.columns(), right.columns());
  left.backend().compute_gram(left, right, weights, result.data());
  return result;
}

inline Vector read_row(const Array& values, int64_t row) {
  Vector result(values.columns());
  values.backend().read_row(values, row, result.data());
  return result;
}

inline Array upload(Backend& backend, Axis axis, const Matrix& host) {
  return Array::upload(backend, {axis, host.rows()}, int(host.cols()), host.data());
}

inline Matrix download(const Array& values) {
  Matrix result(values.rows(), values.columns());
  values.download(result.data());
  return result;
}

}  // namespace rml
