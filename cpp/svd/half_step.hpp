// The least-squares half-step of an SVD with missing values, weights or penalties. Each SIMD lane solves one
// row or column.
#pragma once

#include "cpu/kernels/pivoting.hpp"
#include "svd/equations.hpp"
#include "svd/kernel_options.hpp"

namespace rml::RML_ISA {

template <class T>
class SvdHalfStep {
 public:
  SvdHalfStep(const KernelArguments<T>& args, const Block<T>& block, Arena& arena)
      : args_(args),
        block_(block),
        options_(*static_cast<const svd::HalfStep*>(args.options)),
        solved_count_(options_.solved),
        updated_count_(solved_count_ + options_.fits_offset),
        hessian_(args.rank, arena),
        solver_(solved_count_, arena),
        point_(args.rank, arena),
        rhs_(allocate<T>(arena, args.rank * lanes)) {
    point_.size = solved_count_;
    if (options_.huber_threshold > 0) {
      run(HuberEquations<T>(args, block, options_.huber_threshold, arena));
    } else {
      run(UnweightedEquations<T>(args, block, arena));
    }
  }

 private:
  using V = Vec<T>;
  static constexpr int lanes = kLanes<T>;

  template <class Equations>
  void run(Equations&& equations) {
    for (int first = 0; first < block_.count; first += lanes) {
      first_major_ = block_.first + first, lane_count_ = min_value(lanes, block_.count - first);
      hessian_.reset();
      clear(rhs_, args_.rank * lanes);
      clear(point_.x, args_.rank * lanes);
      for (int lane = 0; lane < lane_count_; ++lane) {
        args_.major_sums[first_major_ + lane] = equations.fill_lane(first + lane, hessian_, rhs_, lane);
        for (int a = 0; a < args_.rank; ++a)
          point_.x[a * lanes + lane] =
              args_.updated_factor[(first_major_ + lane) * args_.rank + a] * args_.scale[a];
      }
      hessian_.mirror_lower_triangle(args_.rank);
      subtract_fixed_terms();
      if (options_.only_multiplies) {
        std::memcpy(point_.x, rhs_, updated_count_ * sizeof(V));
      } else {
        update_coefficients();
      }
      for (int lane = 0; lane < lane_count_; ++lane) {
        for (int a = 0; a < args_.rank; ++a)
          args_.solution[(first_major_ + lane) * args_.rank + a] = point_.x[a * lanes + lane];
      }
    }
  }

  void update_coefficients() {
    if (options_.huber_threshold == 0) add_squared_error();
    if (options_.fits_offset) eliminate_offset();
    add_penalties();
    solve();
    if (options_.fits_offset) recover_offset();
  }

  void subtract_fixed_terms() const {
    for (int a = 0; a < updated_count_; ++a) {
      for (int b = updated_count_; b < args_.rank; ++b)
        store(rhs_, a, fnma(hessian_(a, b), load(point_.x, b), load(rhs_, a)));
    }
  }

  void add_squared_error() const {
    for (int a = 0; a < updated_count_; ++a) store(point_.gradient, a, T(-2) * load(rhs_, a));
    add_product(hessian_, updated_count_, point_.x, point_.gradient);
    for (int lane = 0; lane < lane_count_; ++lane) {
      for (int a = 0; a < updated_count_; ++a)
        args_.major_sums[first_major_ + lane] +=
            point_.x[a * lanes + lane] * point_.gradient[a * lanes + lane];
    }
  }

  V compute_offset_reciprocal() const {
    return where(hessian_(solved_count_, solved_count_) > T(0),
                 T(1) / hessian_(solved_count_, solved_count_));
  }

  void eliminate_offset() const {
    for (int a = 0; a < solved_count_; ++a) {
      const V multiplier = hessian_(a, solved_count_) * compute_offset_reciprocal();
      store(rhs_, a, fnma(multiplier, load(rhs_, solved_count_), load(rhs_, a)));
      for (int b = 0; b < solved_count_; ++b)
        store(hessian_.data, a * args_.rank + b,
              fnma(multiplier, hessian_(solved_count_, b), hessian_(a, b)));
    }
  }

  void recover_offset() const {
    V offset_rhs = load(rhs_, solved_count_);
    for (int a = 0; a < solved_count_; ++a)
      offset_rhs = fnma(hessian_(solved_count_, a), load(point_.x, a), offset_rhs);
    store(point_.x, solved_count_, offset_rhs * compute_offset_reciprocal());
  }

  void add_penalties() const {
    const PenaltyView& penalties = args_.penalties;
    for (int lane = 0; lane < lane_count_; ++lane) {
      for (int a = 0; a < solved_count_; ++a) {
        for (int b = 0; b < solved_count_; ++b)
          hessian_(a, b, lane) += get_penalty_hessian(args_, first_major_ + lane, a, b);
        if (penalties.linear_term)
          rhs_[a * lanes + lane] += penalties.linear_term[(first_major_ + lane) * args_.rank + a];
      }
    }
  }

  void solve() {
    const UpdateOptions& update_options = args_.config.update;
    for (int a = 0; a < solved_count_; ++a) store(point_.gradient, a, T(update_options.l1) - load(rhs_, a));
    add_product(hessian_, solved_count_, point_.x, point_.gradient);
    solver_.solve(hessian_, point_, update_options.solver);
  }

  const KernelArguments<T>& args_;
  const Block<T>& block_;
  const svd::HalfStep options_;
  const int solved_count_, updated_count_;
  const LaneHessian<T> hessian_;
  QuadraticSolver<T> solver_;
  Point<T> point_;
  T* const rhs_;
  int64_t first_major_ = 0;  // of the first lane
  int lane_count_ = 0;       // of the lanes in use
};

}  // namespace rml::RML_ISA
