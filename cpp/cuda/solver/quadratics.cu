#include "cuda/solver/quadratics.hpp"

#include "cuda/solver/solve_rows.cuh"

namespace rml::cuda {
namespace {

// Each row's problem, restricted to the coordinates that can move.
template <class T>
struct NewtonProblems {
  QuadraticProblems problems;

  __device__ bool load(int64_t row, QuadraticSolver<T>& solver) const {
    if (problems.active_mask && problems.active_mask.data[row] == 0) return false;
    const int rank = problems.x.columns;
    const double* const x = problems.x.data + row * rank;
    const double* const gradient = problems.linearization.data + row * problems.linearization.columns + 1;
    const double* const hessian = gradient + rank;
    solver.size = list_indices(rank, solver.indices,
                               [&](int a) { return T(x[a]) > problems.solver.lower || gradient[a] < 0; });
    solver.for_each_coordinate(
        [&](int i) { solver.x[i] = x[solver.indices[i]], solver.gradient[i] = gradient[solver.indices[i]]; });
    // Element n of the triangle is (i, j).
    for (int n = get_lane(), i = 0, j = n; n < get_triangle_size(solver.size);
         n += kWarpSize, j += kWarpSize) {
      while (j > i) j -= ++i;
      solver.hessian[n] = hessian[get_triangle_size(solver.indices[i]) + solver.indices[j]];
    }
    return solver.size > 0;
  }

  __device__ void store(int64_t row, const QuadraticSolver<T>& solver) const {
    solver.for_each_coordinate(
        [&](int i) { problems.x.data[row * problems.x.columns + solver.indices[i]] = solver.x[i]; });
  }
};

template <class T>
void solve_in_precision(Context& context, const QuadraticProblems& problems) {
  solve_rows<T>(context, NewtonProblems<T>{problems}, problems.solver, problems.x.columns, problems.x.rows);
}

}  // namespace

void solve_quadratics(Context& context, const QuadraticProblems& problems) {
  problems.is_single_precision ? solve_in_precision<float>(context, problems)
                               : solve_in_precision<double>(context, problems);
}

}  // namespace rml::cuda
