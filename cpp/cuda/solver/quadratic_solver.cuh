// One warp solves one bounded quadratic problem. The algorithms are those of cpu/kernels/quadratic.hpp and
// cpu/kernels/pivoting.hpp: coordinate descent, then block principal pivoting.
#pragma once

#include "core/kernel_config.hpp"
#include "cuda/runtime/warp.cuh"

namespace rml::cuda {

// The size of a packed lower triangle, which is also the offset of row `size` in a larger one.
__host__ __device__ constexpr int get_triangle_size(int size) { return size * (size + 1) / 2; }

// Lane l owns the coordinates l, l + 32, and so on. All lanes call every member together.
template <class T>
class QuadraticSolver {
 public:
  __host__ __device__ static constexpr size_t get_workspace_bytes(int rank) {
    return round_up(
        (2 * size_t(get_triangle_size(rank)) + kVectorCount * rank) * sizeof(T) + 3 * rank * sizeof(int), 16);
  }

  __device__ QuadraticSolver(void* workspace, int rank) : size(rank) {
    T* next = static_cast<T*>(workspace);
    const auto take = [&](int count) { return (next += count) - count; };
    x = take(rank), gradient = take(rank), trial_x_ = take(rank), trial_gradient_ = take(rank);
    target_ = take(rank), multipliers_ = take(rank), inverse_pivots_ = take(rank);
    hessian = take(get_triangle_size(rank));
    system_ = take(get_triangle_size(rank) + rank);
    indices = reinterpret_cast<int*>(next), is_free_ = indices + rank, free_indices_ = is_free_ + rank;
  }

  template <class Visit>
  __device__ void for_each_coordinate(Visit visit) const {
#pragma unroll 1
    for (int a = get_lane(); a < size; a += kWarpSize) visit(a);
  }

  __device__ T get_hessian(int a, int b) const { return hessian[get_triangle_size(max(a, b)) + min(a, b)]; }

  // Moves x to the minimum, and keeps the gradient current.
  __device__ void solve(const Solver& requested) {
    const bool is_clipped = requested.method == Solver::Method::clipped;
    const Solver solver = is_clipped ? Solver{.lower = -kInfinity} : requested;
    lower_ = solver.lower, upper_ = solver.upper;
    __syncwarp();
    descend(solver);
    if (solver.method == Solver::Method::exact && solver.lasso == 0) pivot(solver.max_sweep_equivalents);
    __syncwarp();
    for (int a = 0; is_clipped && a < size; ++a) move(x, gradient, a, fmax(x[a], T(requested.lower)));
  }

  // The problem, which the caller writes. `size` may be reduced.
  int size;
  T *x, *gradient, *hessian;
  int* indices;  // for the caller's use

 private:
  static constexpr int kVectorCount = 8, kBlockExchangeRetries = 2;
  static constexpr T kEpsilon = std::numeric_limits<T>::epsilon(), kMinNormal = std::numeric_limits<T>::min();

  __device__ void move(T* point, T* point_gradient, int a, T target) const {
    const T change = target - point[a];
    if (change == 0) return;
    __syncwarp();
    if (get_lane() == 0) point[a] = target;
    for_each_coordinate([&](int b) { point_gradient[b] += get_hessian(a, b) * change; });
    __syncwarp();
  }

  __device__ void descend(const Solver& solver) const {
    const T lasso = solver.lasso, threshold = solver.tolerance * size;
    for (int sweep = 0; sweep < solver.sweeps; ++sweep) {
      T relative_changes = 0;
      for (int a = 0; a < size; ++a) {
        const T old = x[a], curvature = get_hessian(a, a), inverse = 1 / fmax(curvature, kMinNormal);
        T next = old - gradient[a] * inverse;
        if (lasso > 0) next -= fmin(fmax(next, -lasso * inverse), lasso * inverse);
        // A coordinate without observed entries has no curvature.
        next = curvature > 0 ? fmin(fmax(next, lower_), upper_) : 0;
        move(x, gradient, a, next);
        if (threshold > 0) relative_changes += fabs(next - old) / (fabs(next) + T(1e-15));
      }
      if (!(relative_changes >= threshold)) break;
    }
  }

  // Exchanges all infeasible coordinates at once while their number falls. That can cycle, so afterwards x
  // moves towards each trial as far as the bounds allow.
  __device__ void pivot(T max_cost) {
    T scale = 0;
    for_each_coordinate([&](int a) { scale += get_hessian(a, a) * x[a] * x[a]; });
    noise_ = sum_lanes(scale) * (4 * size * kEpsilon * kEpsilon);
    free_interior(false);
    bool is_monotone = false;
    T remaining_cost = max_cost;
    for (int min_violations = size + 1, retries = kBlockExchangeRetries;;) {
      const T free_count = solve_free_coordinates();
      int outside_count = 0, releasable_count = 0;
      for_each_coordinate(
          [&](int a) { outside_count += is_outside(a), releasable_count += is_releasable(a); });
      outside_count = __reduce_add_sync(kAllLanes, outside_count);
      const int violations = outside_count + __reduce_add_sync(kAllLanes, releasable_count);
      if (is_monotone || violations == 0) step_towards_trial();
      remaining_cost -=
          (free_count * free_count * (free_count * T(1.0 / 6) + 4) + T(3) * size * size) / (T(size) * size);
      retries = violations < min_violations ? kBlockExchangeRetries : retries - 1;
      min_violations = min(min_violations, violations);
      if (violations == 0 || !(remaining_cost > 0)) return;
      const bool becomes_monotone = !is_monotone && (retries <= 0 || remaining_cost < max_cost / 2);
      becomes_monotone || (is_monotone && outside_count > 0) ? free_interior(is_monotone) : exchange();
      is_monotone |= becomes_monotone;
    }
  }

  __device__ bool is_outside(int a) const { return !(trial_x_[a] >= lower_ && trial_x_[a] <= upper_); }

  __device__ bool is_releasable(int a) const {
    const T value = trial_x_[a], derivative = trial_gradient_[a], curvature = get_hessian(a, a);
    const bool is_feasible_descent =
        (value <= lower_ && derivative < 0) || (value >= upper_ && derivative > 0);
    return is_feasible_descent && !is_free_[a] && curvature > 0 &&
           derivative * derivative > noise_ * curvature;
  }

  // With `keeps_feasible`, a free coordinate on its bound stays free if its trial value is feasible.
  __device__ void free_interior(bool keeps_feasible) const {
    for_each_coordinate([&](int a) {
      is_free_[a] = (x[a] > lower_ && x[a] < upper_) || (keeps_feasible && is_free_[a] && !is_outside(a));
      target_[a] = x[a];
    });
  }

  __device__ void exchange() const {
    for_each_coordinate([&](int a) {
      const bool becomes_bound = is_outside(a), is_free = is_releasable(a) || (!becomes_bound && is_free_[a]);
      target_[a] = becomes_bound ? (trial_x_[a] > upper_ ? upper_ : lower_) : is_free ? x[a] : target_[a];
      is_free_[a] = is_free;
    });
  }

  // Stops where a coordinate meets its bound. Does nothing if rounding makes the step an increase.
  __device__ void step_towards_trial() const {
    const auto get_max_length = [&](int a) {
      return is_outside(a) ? ((trial_x_[a] > upper_ ? upper_ : lower_) - x[a]) / (trial_x_[a] - x[a]) : T(1);
    };
    T length = 1, derivative = 0, curvature = 0;
    for_each_coordinate([&](int a) {
      const T step = trial_x_[a] - x[a];
      length = fmin(length, get_max_length(a));
      derivative += step * gradient[a];
      curvature += step * (trial_gradient_[a] - gradient[a]);
    });
    length = reduce_lanes(length, [](T left, T right) { return fmin(left, right); });
    if (!(sum_lanes(derivative) + length / 2 * sum_lanes(curvature) <= 0)) return;
    for_each_coordinate([&](int a) {
      const T next = get_max_length(a) <= length ? trial_x_[a] : x[a] + length * (trial_x_[a] - x[a]);
      x[a] = fmin(fmax(next, lower_), upper_);
      gradient[a] += length * (trial_gradient_[a] - gradient[a]);
    });
  }

  // Sets the trial to the minimum over the free coordinates, with the others at their targets. Returns the
  // number of free coordinates.
  __device__ int solve_free_coordinates() const {
    const int moved_count = list_indices(size, free_indices_, [&](int a) { return target_[a] != x[a]; });
    for_each_coordinate([&](int a) {
      T derivative = gradient[a];
      for (int n = 0; n < moved_count; ++n) {
        const int b = free_indices_[n];
        derivative += get_hessian(a, b) * (target_[b] - x[b]);
      }
      trial_x_[a] = target_[a], trial_gradient_[a] = derivative;
    });
    __syncwarp();
    const int count = list_indices(size, free_indices_, [&](int a) { return is_free_[a]; });
    eliminate(count);
    const T* const steps = substitute_backward(count);
    for (int n = get_lane(); n < count; n += kWarpSize) trial_x_[free_indices_[n]] += steps[n];
    for_each_coordinate([&](int a) {
      T derivative = trial_gradient_[a];
      for (int n = 0; n < count; ++n) derivative += get_hessian(a, free_indices_[n]) * steps[n];
      trial_gradient_[a] = derivative;
    });
    __syncwarp();
    return count;
  }

  // Row i of the upper-triangular system has the columns from i to `count`, the last being the right-hand
  // side.
  __device__ T* get_system_row(int i, int count) const {
    return system_ + i * count - get_triangle_size(i - 1);
  }

  // A pivot lost to rounding is raised, so the Hessian may be singular.
  __device__ void eliminate(int count) const {
    const int lane = get_lane();
    for (int i = 0; i < count; ++i) {
      for (int above = lane; above < i; above += kWarpSize)
        multipliers_[above] = get_system_row(above, count)[i] * inverse_pivots_[above];
      __syncwarp();
      const int a = free_indices_[i];
      for (int j = i + lane; j <= count; j += kWarpSize) {
        const T initial = j < count ? get_hessian(free_indices_[j], a) : -trial_gradient_[a];
        T value = initial;
        const T* column = system_ + j;
#pragma unroll 4
        for (int above = 0; above < i; column += count - above++) value -= multipliers_[above] * *column;
        get_system_row(i, count)[j] = value;
        if (j == i) inverse_pivots_[i] = 1 / fmax(value, initial * (4 * size * kEpsilon) + kMinNormal);
      }
      __syncwarp();
    }
  }

  __device__ const T* substitute_backward(int count) const {
    T* const solution = multipliers_;
    for (int i = count - 1; i >= 0; --i) {
      const T value = get_system_row(i, count)[count] * inverse_pivots_[i];
      if (get_lane() == 0) solution[i] = value;
      for (int above = get_lane(); above < i; above += kWarpSize) {
        T* const row = get_system_row(above, count);
        row[count] -= row[i] * value;
      }
      __syncwarp();
    }
    return solution;
  }

  T lower_, upper_, noise_;
  T *trial_x_, *trial_gradient_, *target_, *multipliers_, *inverse_pivots_, *system_;
  int *is_free_, *free_indices_;
};

}  // namespace rml::cuda
