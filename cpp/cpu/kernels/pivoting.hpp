// Exact solution of the lanes' bounded quadratic problems by block principal pivoting: solve for the free
// coordinates, exchange those that violate the optimality conditions, and repeat.
#pragma once

#include "cpu/kernels/quadratic.hpp"

namespace rml::RML_ISA {

template <class T>
class QuadraticSolver {
 public:
  QuadraticSolver(int rank, Arena& arena)
      : trial_(rank, arena),
        is_free_(allocate_zeros<T>(arena, rank * kLanes<T>)),
        target_(allocate_zeros<T>(arena, rank * kLanes<T>)),
        step_(allocate<T>(arena, rank * kLanes<T>)),
        system_(allocate<T>(arena, int64_t{rank} * (rank + 2) * kLanes<T>)),
        free_(allocate<int>(arena, (rank + 1) * kLanes<T>)) {}

  // Moves the point to the minimum.
  template <class Hessian>
  void solve(const Hessian hessian, const Point<T>& point, const Solver& solver) {
    if (solver.method == Solver::Method::clipped) {
      solve(hessian, point, {.lower = -kInfinity});
      for (int a = 0; a < point.size; ++a) point.move(hessian, a, max(load(point.x, a), V(solver.lower)));
      return;
    }
    descend(hessian, point, solver);
    if (solver.method == Solver::Method::exact && solver.lasso == 0) pivot(hessian, point, solver);
  }

 private:
  using V = Vec<T>;
  using Mask = typename V::batch_bool_type;
  static constexpr int lanes = kLanes<T>;
  static constexpr T kMaxStalledExchanges = 2;

  // A lane starts with full exchanges: it exchanges all violating coordinates at once, and moves only when
  // none is left. That can cycle, so a lane that stalls switches to the active-set method, which steps
  // towards each solution as far as the bounds allow. The objective then decreases even if a singular problem
  // reaches the work limit.
  template <class Hessian>
  void pivot(const Hessian hessian, const Point<T>& point, const Solver& solver) {
    const int size = point.size;
    lower_ = V(solver.lower), upper_ = V(solver.upper);
    V scale(0);
    for (int a = 0; a < size; ++a) scale = fma(hessian(a, a) * load(point.x, a), load(point.x, a), scale);
    rounding_ = scale * (4 * size * kEpsilon<T> * kEpsilon<T>);
    Mask running(true), uses_active_set(false);
    free_interior(point, running);
    V min_violations(size + 1), remaining_exchanges(kMaxStalledExchanges),
        max_sweep_equivalents(solver.max_sweep_equivalents);
    while (any(running)) {
      solve_for_free(hessian, point, running);
      V outside(0), descending(0), free(0);
      for (int a = 0; a < size; ++a) {
        outside += where(is_outside(a), V(1));
        descending += where(has_feasible_descent(hessian, a), V(1));
        free += load(is_free_, a);
      }
      const V violations = outside + descending;
      step_towards_trial(point, running && (uses_active_set || violations == T(0)));
      max_sweep_equivalents -=
          fma(free * free, free * T(1.0 / 6) + T(4), V(3 * size * size)) / T(size * size);
      remaining_exchanges =
          select(violations < min_violations, V(kMaxStalledExchanges), remaining_exchanges - T(1));
      min_violations = min(min_violations, violations);
      running = running && violations > T(0) && max_sweep_equivalents > T(0);
      const Mask switching =
          !uses_active_set &&
          (remaining_exchanges <= T(0) || max_sweep_equivalents < T(solver.max_sweep_equivalents / 2));
      const Mask restarting = running && (switching || (uses_active_set && outside > T(0)));
      exchange(hessian, point, running && !restarting);
      if (any(restarting)) free_interior(point, restarting, uses_active_set);
      uses_active_set = uses_active_set || switching;
    }
  }

  RML_INLINE Mask is_outside(int a) const {
    const V x = load(trial_.x, a);
    return !(x >= lower_ && x <= upper_);
  }

  template <class Hessian>
  RML_INLINE Mask has_feasible_descent(const Hessian hessian, int a) const {
    const V x = load(trial_.x, a), g = load(trial_.gradient, a), curvature = hessian(a, a);
    const Mask descending = (x <= lower_ && g < T(0)) || (x >= upper_ && g > T(0));
    return descending && load(is_free_, a) == T(0) && curvature > T(0) && g * g > rounding_ * curvature;
  }

  // Where `retaining` holds, a free coordinate on its bound stays free if its trial value is feasible.
  void free_interior(const Point<T>& point, Mask lanes_to_set, Mask retaining = Mask(false)) const {
    for (int a = 0; a < point.size; ++a) {
      const V x = load(point.x, a), free = load(is_free_, a);
      Mask inside = x > lower_ && x < upper_;
      if (any(retaining)) inside = inside || (retaining && free > T(0) && !is_outside(a));
      store(is_free_, a, select(lanes_to_set, where(inside, V(1)), free));
      store(target_, a, select(lanes_to_set, x, load(target_, a)));
    }
  }

  template <class Hessian>
  void exchange(const Hessian hessian, const Point<T>& point, Mask lanes_to_set) const {
    for (int a = 0; a < point.size && any(lanes_to_set); ++a) {
      const Mask binds = lanes_to_set && is_outside(a),
                 frees = lanes_to_set && has_feasible_descent(hessian, a);
      const V free = select(frees, V(1), where(!binds, load(is_free_, a)));
      const V bound = select(load(trial_.x, a) > upper_, upper_, lower_);
      store(target_, a, select(binds, bound, select(free > T(0), load(point.x, a), load(target_, a))));
      store(is_free_, a, free);
    }
  }

  // Moves the point towards the trial until a coordinate reaches its bound, unless rounding makes that an
  // increase.
  void step_towards_trial(const Point<T>& point, Mask stepping) const {
    if (none(stepping)) return;
    const auto get_max_length = [&](int a) {
      const V x = load(point.x, a), to = load(trial_.x, a);
      return select(is_outside(a), (select(to > upper_, upper_, lower_) - x) / (to - x), V(1));
    };
    V length(1), derivative(0), curvature(0);
    for (int a = 0; a < point.size; ++a) {
      const V step = load(trial_.x, a) - load(point.x, a), gradient = load(point.gradient, a);
      length = min(length, get_max_length(a));
      derivative = fma(step, gradient, derivative);
      curvature = fma(step, load(trial_.gradient, a) - gradient, curvature);
    }
    stepping = stepping && fma(length * T(0.5), curvature, derivative) <= T(0);
    for (int a = 0; a < point.size; ++a) {
      const V x = load(point.x, a), to = load(trial_.x, a), gradient = load(point.gradient, a);
      const V next =
          min(max(select(get_max_length(a) <= length, to, fma(length, to - x, x)), lower_), upper_);
      store(point.x, a, select(stepping, next, x));
      store(point.gradient, a,
            select(stepping, fma(length, load(trial_.gradient, a) - gradient, gradient), gradient));
    }
  }

  // Sets trial_ to the minimum over the free coordinates, with the others at their targets.
  template <class Hessian>
  void solve_for_free(const Hessian hessian, const Point<T>& point, Mask running) {
    const int size = point.size;
    trial_.assign(point);
    for (int a = 0; a < size; ++a) {
      const V target = load(target_, a);
      if (any(running && target != load(point.x, a))) trial_.move(hessian, a, target);
    }
    int counts[lanes], max_count = 0;
    const uint64_t running_lanes = running.mask();
    for (int lane = 0; lane < lanes; ++lane) {
      int* free = free_ + lane * (size + 1);
      int count = 0;
      for (int a = 0; a < (running_lanes >> lane & 1 ? size : 0); ++a) {
        free[count] = a;
        count += is_free_[a * lanes + lane] > 0;
      }
      max_count = max_value(max_count, counts[lane] = count);
    }
    const int width = max_count + 2;  // the matrix, its right-hand side, and the initial diagonal
    for (int i = 0; i < max_count; ++i) {
      for (int j = i; j < width; ++j) store(system_, i * width + j, V(j == i || j > max_count));
    }
    for (int lane = 0; lane < lanes; ++lane) {
      const int* free = free_ + lane * (size + 1);
      for (int i = 0; i < counts[lane]; ++i) {
        T* row = system_ + int64_t{i} * width * lanes + lane;
        for (int j = i; j < counts[lane]; ++j) row[j * lanes] = hessian(free[i], free[j], lane);
        row[max_count * lanes] = -trial_.gradient[free[i] * lanes + lane];
        row[(max_count + 1) * lanes] = row[i * lanes];
      }
    }
    eliminate(max_count, T(4 * size) * kEpsilon<T>);
    clear(step_, size * lanes);
    for (int lane = 0; lane < lanes; ++lane) {
      const int* free = free_ + lane * (size + 1);
      for (int i = 0; i < counts[lane]; ++i)
        step_[free[i] * lanes + lane] = system_[(int64_t{i} * width + max_count) * lanes + lane];
    }
    for (int a = 0; a < size; ++a) store(trial_.x, a, load(trial_.x, a) + load(step_, a));
    add_product(hessian, size, step_, trial_.gradient);
  }

  // Solves the symmetric system in place. Pivots are bounded below, so the matrix may be singular.
  void eliminate(int size, T min_pivot) const {
    const int width = size + 2;
    for (int i = 0; i < size; ++i) {
      T* const row = system_ + int64_t{i} * width * lanes;
      // A row is reduced by all previous rows at once, so that its sums stay in registers.
      for (int previous = 0; previous < i; ++previous)
        store(step_, previous,
              load(system_, int64_t{previous} * width + i) * load(system_, int64_t{previous} * (width + 1)));
      int j = i;
      const auto update_columns = [&]<int Count>() RML_LAMBDA {
        for (; j + Count <= size + 1; j += Count) {
          V sum[Count];
          for (int n = 0; n < Count; ++n) sum[n] = load(row, j + n);
          for (int previous = 0; previous < i; ++previous) {
            for (int n = 0; n < Count; ++n)
              sum[n] = fnma(load(step_, previous), load(system_, int64_t{previous} * width + j + n), sum[n]);
          }
          for (int n = 0; n < Count; ++n) store(row, j + n, sum[n]);
        }
      };
      update_columns.template operator()<8>();
      update_columns.template operator()<4>();
      update_columns.template operator()<2>();
      update_columns.template operator()<1>();
      store(row, i, T(1) / max(load(row, i), fma(load(row, size + 1), V(min_pivot), V(kMinNormal<T>))));
    }
    for (int i = size - 1; i >= 0; --i) {
      T* const row = system_ + int64_t{i} * width * lanes;
      V remainder = load(row, size);
      for (int j = size - 1; j > i; --j)
        remainder = fnma(load(row, j), load(system_, int64_t{j} * width + size), remainder);
      store(row, size, remainder * load(row, i));
    }
  }

  V lower_, upper_, rounding_;
  Point<T> trial_;
  T *is_free_, *target_, *step_, *system_;
  int* free_;
};

}  // namespace rml::RML_ISA
