// Small bounded quadratic problems, one per vector lane. No lane's solution depends on the others.
#pragma once

#include "cpu/simd/simd.hpp"

namespace rml::RML_ISA {

// A symmetric matrix that all lanes share.
template <class T>
struct SharedHessian {
  const T* data;
  int stride;

  RML_INLINE Vec<T> operator()(int a, int b) const { return Vec<T>(data[a * stride + b]); }
  RML_INLINE T operator()(int a, int b, int) const { return data[a * stride + b]; }
};

// A symmetric matrix for each lane.
template <class T>
struct LaneHessian {
  T* data;
  int stride;

  LaneHessian(int rank, Arena& arena)
      : data(allocate<T>(arena, int64_t{rank} * rank * kLanes<T>)), stride(rank) {}

  RML_INLINE Vec<T> operator()(int a, int b) const { return load(data, int64_t{a} * stride + b); }
  RML_INLINE T& operator()(int a, int b, int lane) const {
    return data[(int64_t{a} * stride + b) * kLanes<T> + lane];
  }
  void reset() const { clear(data, int64_t{stride} * stride * kLanes<T>); }

  void mirror_lower_triangle(int size) const {
    for (int a = 0; a < size; ++a) {
      for (int b = 0; b < a; ++b) store(data, int64_t{b} * stride + a, (*this)(a, b));
    }
  }
};

// An element of the Hessian of one row's quadratic penalties.
template <class T>
RML_INLINE double get_penalty_hessian(const KernelArguments<T>& args, int64_t major_index, int a, int b) {
  return rml::get_penalty_hessian(args.penalties, args.config.update.l2, args.rank, major_index, a, b);
}

// A point and the gradient there. Coordinate a of a lane is at [a * kLanes + lane].
template <class T>
struct Point {
  T* x;
  T* gradient;
  int size;

  Point(int rank, Arena& arena)
      : x(allocate<T>(arena, rank * kLanes<T>)), gradient(allocate<T>(arena, rank * kLanes<T>)), size(rank) {}

  void reset() const {
    clear(x, size * kLanes<T>);
    clear(gradient, size * kLanes<T>);
  }

  void assign(const Point& from) {
    size = from.size;
    std::memcpy(x, from.x, size * sizeof(Vec<T>));
    std::memcpy(gradient, from.gradient, size * sizeof(Vec<T>));
  }

  template <class Hessian>
  RML_INLINE void move(const Hessian hessian, int a, Vec<T> target) const {
    const Vec<T> change = target - load(x, a);
    store(x, a, target);
    // With few coordinates, mispredicting this branch costs more than the update.
    if (size > 16 && none(change != T(0))) return;
    T* const gradients = gradient;
    for (int b = 0, count = size; b < count; ++b)
      store(gradients, b, fma(hessian(a, b), change, load(gradients, b)));
  }
};

// out += hessian * x.
template <class T, class Hessian>
void add_product(const Hessian hessian, int size, const T* x, T* out) {
  int a = 0;
  const auto rows = [&]<int Count>() {
    for (; a + Count <= size; a += Count) {
      Vec<T> sum[Count];
      for (int r = 0; r < Count; ++r) sum[r] = load(out, a + r);
      for (int b = 0; b < size; ++b) {
        for (int r = 0; r < Count; ++r) sum[r] = fma(hessian(b, a + r), load(x, b), sum[r]);
      }
      for (int r = 0; r < Count; ++r) store(out, a + r, sum[r]);
    }
  };
  rows.template operator()<8>();
  rows.template operator()<2>();
  rows.template operator()<1>();
}

// Coordinate descent. A lane stops once its coordinates' mean relative change is below the tolerance.
template <class T, class Hessian>
void descend(const Hessian hessian, const Point<T> point, const Solver& solver) {
  const Vec<T> lower(solver.lower), upper(solver.upper), threshold(solver.tolerance * point.size);
  auto running = lower == lower;
  for (int sweep = 0; sweep < solver.sweeps && any(running); ++sweep) {
    Vec<T> changes(0);
    for (int a = 0; a < point.size; ++a) {
      const Vec<T> previous = load(point.x, a), curvature = hessian(a, a);
      const Vec<T> inverse_curvature = T(1) / max(curvature, Vec<T>(kMinNormal<T>));
      Vec<T> minimizer = fnma(load(point.gradient, a), inverse_curvature, previous);
      if (solver.lasso > 0)
        minimizer -=
            min(max(minimizer, T(-solver.lasso) * inverse_curvature), T(solver.lasso) * inverse_curvature);
      minimizer = min(max(minimizer, lower), upper);
      // A coordinate that affects no observed entry is set to 0.
      const Vec<T> next = select(running, where(curvature > T(0), minimizer), previous);
      point.move(hessian, a, next);
      if (solver.tolerance > 0) changes += abs(next - previous) / (abs(next) + T(1e-15));
    }
    running = running && changes >= threshold;
  }
}

}  // namespace rml::RML_ISA
