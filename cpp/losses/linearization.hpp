#pragma once

#include "core/host_device.hpp"

namespace rml {

RML_HD_INLINE constexpr int get_linearization_size(int rank) { return 1 + rank + rank * (rank + 1) / 2; }

// A view of one row of the sums of Op::linearize: the quadratic model of the loss in that row's coefficients.
struct Linearization {
  double* data;
  int rank;

  // x' H x at the coefficients x, before penalties are added.
  RML_HD_INLINE double& information() const { return data[0]; }
  RML_HD_INLINE double* gradient() const { return data + 1; }
  // For b <= a.
  RML_HD_INLINE double& hessian(int a, int b) const { return data[1 + rank + a * (a + 1) / 2 + b]; }

  // (H x)[a].
  template <class T>
  RML_HD_INLINE double multiply_hessian_row(int a, const T* x) const {
    double sum = 0;
    for (int b = 0; b < rank; ++b) sum += (b <= a ? hessian(a, b) : hessian(b, a)) * x[b];
    return sum;
  }
};

}  // namespace rml
