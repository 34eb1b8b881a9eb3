// Host matrices. Not for device code.
#pragma once

#include <Eigen/Core>

namespace rml {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Vector = Eigen::VectorXd;

}  // namespace rml
