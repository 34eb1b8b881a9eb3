#pragma once

#include "depth/sums.hpp"

namespace rml::RML_ISA::depth {

inline double dot(const double* a, const double* b, int begin, int end) {
  double sum = 0;
  for (int j = begin; j < end; ++j) sum += a[j] * b[j];
  return sum;
}

// L D L' of a Hessian's leading rows. Each row starts at its first non-zero, since the levels of a factor are
// orthogonal. A diverging coefficient reduces its pivot to rounding error, so pivots have a lower bound.
class Cholesky {
 public:
  Cholesky(int size, Arena& arena)
      : size_(size),
        first_(allocate<int>(arena, size)),
        lower_(allocate<double>(arena, int64_t{size} * size)),
        inverse_pivot_(allocate<double>(arena, size)),
        work_(allocate<double>(arena, size)) {}

  void factorize(const Sums& sums) {
    for (int i = 0; i < size_; ++i) {
      const double* hessian_row = sums.row(i);
      int& first = first_[i];
      for (first = 0; first < i && hessian_row[first] == 0;) ++first;
      for (int j = first; j < i; ++j) {
        work_[j] = hessian_row[j] - dot(work_, row(j), max_value(first, first_[j]), j);
        row(i)[j] = work_[j] * inverse_pivot_[j];
      }
      inverse_pivot_[i] =
          1 / max_value(hessian_row[i] - dot(work_, row(i), first, i), 1e-14 * hessian_row[i] + 1e-100);
    }
  }

  void solve(const double* rhs, double* solution) const {
    solve_lower(rhs, solution);
    for (int i = 0; i < size_; ++i) solution[i] *= inverse_pivot_[i];
    for (int i = size_ - 1; i > 0; --i) {
      for (int j = first_[i]; j < i; ++j) solution[j] -= row(i)[j] * solution[i];
    }
  }

  // v' inverse(Hessian) v.
  double compute_variance(const double* v) const {
    solve_lower(v, work_);
    double sum = 0;
    for (int i = 0; i < size_; ++i) sum += work_[i] * work_[i] * inverse_pivot_[i];
    return sum;
  }

 private:
  double* row(int i) const { return lower_ + int64_t{i} * size_; }

  void solve_lower(const double* rhs, double* solution) const {
    for (int i = 0; i < size_; ++i) solution[i] = rhs[i] - dot(row(i), solution, first_[i], i);
  }

  const int size_;
  int* const first_;
  double *const lower_, *const inverse_pivot_, *const work_;
};

}  // namespace rml::RML_ISA::depth
