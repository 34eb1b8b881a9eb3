// The update under unweighted squared error, where the zeros cost one Gram matrix.
#pragma once

#include "cpu/kernels/normal_equations.hpp"
#include "cpu/kernels/pivoting.hpp"

namespace rml::RML_ISA {

template <class T>
class LeastSquares {
 public:
  LeastSquares(const KernelArguments<T>& args, const Block<T>& block, Arena& arena)
      : args_(args),
        block_(block),
        equations_(args, block, arena),
        solver_(args.rank, arena),
        point_(args.rank, arena),
        right_sides_(allocate<T>(arena, args.rank * lanes)) {
    if (equations_.has_shared_gram() && !args.penalties.ridge && !args.penalties.weighted_gram) {
      solve_with_shared_gram(arena);
    } else {
      solve_with_separate_grams(arena);
    }
  }

 private:
  static constexpr int lanes = kLanes<T>;

  void solve_with_shared_gram(Arena& arena) {
    const int rank = args_.rank;
    T* penalized_gram = allocate<T>(arena, rank * rank);
    for (int n = 0; n < rank * rank; ++n)
      penalized_gram[n] = args_.gram[n] + (args_.penalties.gram ? args_.penalties.gram[n] : 0);
    for (int a = 0; a < rank; ++a) penalized_gram[a * rank + a] += args_.config.update.l2;
    for (int first = 0; first < block_.count; first += lanes)
      solve(first, SharedHessian<T>{penalized_gram, rank});
  }

  void solve_with_separate_grams(Arena& arena) {
    const LaneHessian<T> hessian(args_.rank, arena);
    for (int first = 0; first < block_.count; first += lanes) {
      hessian.reset();
      for (int lane = 0; lane < min_value(lanes, block_.count - first); ++lane) {
        equations_.write_hessian(first + lane, hessian, lane);
        const bool is_diagonal = !args_.penalties.gram && !args_.penalties.weighted_gram;
        for (int a = 0; a < args_.rank; ++a) {
          for (int b = is_diagonal ? a : 0; b <= a; ++b)
            hessian(a, b, lane) += get_penalty_hessian(args_, block_.first + first + lane, a, b);
        }
      }
      hessian.mirror_lower_triangle(args_.rank);
      solve(first, hessian);
    }
  }

  template <class Hessian>
  void solve(int first, const Hessian hessian) {
    const UpdateOptions& options = args_.config.update;
    const int rank = args_.rank, count = min_value(lanes, block_.count - first);
    const int64_t major_index = block_.first + first;
    for (int lane = 0; lane < lanes; ++lane) {
      const int source = min_value(lane, count - 1);
      const double *coefficients = args_.updated_factor + (major_index + source) * rank,
                   *right_side = equations_.get_right_side(first + source);
      for (int a = 0; a < rank; ++a) {
        point_.x[a * lanes + lane] = coefficients[a] * args_.scale[a];
        right_sides_[a * lanes + lane] =
            right_side[a] + (args_.penalties.linear_term
                                 ? args_.penalties.linear_term[(major_index + source) * rank + a]
                                 : 0);
      }
    }
    for (int a = 0; a < rank; ++a) store(point_.gradient, a, T(options.l1) - load(right_sides_, a));
    add_product(hessian, rank, point_.x, point_.gradient);
    solver_.solve(hessian, point_, options.solver);

    for (int lane = 0; lane < count; ++lane) {
      const double* const right_side = equations_.get_right_side(first + lane);
      double value = 0, cross_product = 0;
      for (int a = 0; a < rank; ++a) {
        const double x = point_.x[a * lanes + lane];
        args_.solution[(major_index + lane) * rank + a] = x;
        cross_product += x * right_side[a];
        value += x * (point_.gradient[a * lanes + lane] - options.l1 - options.l2 * x -
                      right_sides_[a * lanes + lane]);
      }
      args_.major_sums[2 * (major_index + lane)] = value / 2;
      args_.major_sums[2 * (major_index + lane) + 1] = cross_product;
    }
  }

  const KernelArguments<T>& args_;
  const Block<T>& block_;
  NormalEquations<T> equations_;
  QuadraticSolver<T> solver_;
  Point<T> point_;
  T* right_sides_;
};

}  // namespace rml::RML_ISA
