#pragma once

#include "core/array_view.hpp"
#include "core/matrix.hpp"

namespace rml {

// For the arrays of a back end that uses host memory.
inline Eigen::Map<Matrix> map_matrix(ArrayView array) { return {array.data, array.rows, array.columns}; }
inline Eigen::Map<Eigen::ArrayXd> map_values(ArrayView array) { return {array.data, array.size()}; }

}  // namespace rml
