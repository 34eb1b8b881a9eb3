// The normal equations of a row or column of scaled data. Each class fills one lane of the Hessian's lower
// triangle and of the right-hand sides, and returns the loss term that cannot be derived from them.
#pragma once

#include "cpu/kernels/normal_equations.hpp"
#include "cpu/kernels/terms.hpp"

namespace rml::RML_ISA {

// All observed entries have weight 1, so implicit zeros need no pass.
template <class T>
class UnweightedEquations {
 public:
  UnweightedEquations(const KernelArguments<T>& args, const Block<T>& block, Arena& arena)
      : args_(attach_gram(args, block, arena)),
        block_(scale_block(args, block, arena)),
        equations_(args_, block_, arena) {}

  double fill_lane(int l, const LaneHessian<T>& hessian, T* rhs, int lane) const {
    equations_.write_gram(l, hessian, lane);
    for (int a = 0; a < args_.rank; ++a) rhs[a * kLanes<T> + lane] = equations_.get_right_side(l)[a];
    return 0;
  }

 private:
  // The back end passes the fixed factor's Gram matrix to a registered kernel only if zeros are implicit.
  static KernelArguments<T> attach_gram(KernelArguments<T> args, const Block<T>& block, Arena& arena) {
    if (block.layout != Layout::dense) return args;
    T* const gram = allocate_zeros<T>(arena, args.rank * args.rank);
    RowGram<T>(args.rows, args.minor_count, args.rank, args.padded_rank, arena)(
        args.minor_count, [](int64_t e) { return e; },
        [&](int a, int b, T partial_sum) { gram[a * args.rank + b] += partial_sum; });
    args.gram = gram;
    return args;
  }

  static Block<T> scale_block(const KernelArguments<T>& args, Block<T> block, Arena& arena) {
    const Parameter<T>& scale = args.dispersion;
    if (!scale.per_major && !scale.per_minor) return block;
    const int64_t origin = block.start[0];
    int64_t* const start = allocate<int64_t>(arena, block.count + 1);
    for (int l = 0; l <= block.count; ++l) start[l] = block.start[l] - origin;
    const int32_t* const index = block.index ? block.index + origin : nullptr;
    T* const value = allocate<T>(arena, start[block.count] + 1);
    for (int l = 0; l < block.count; ++l) {
      for (int64_t e = start[l]; e < start[l + 1]; ++e) {
        value[e] =
            block.value[origin + e] * (scale.per_major ? T(scale.per_major[block.first + l])
                                                       : scale.per_minor[index ? index[e] : e - start[l]]);
      }
    }
    block.start = start, block.index = index, block.value = value;
    return block;
  }

  const KernelArguments<T> args_;
  const Block<T> block_;
  const NormalEquations<T> equations_;
};

// Each entry has the Huber weight of its current residual.
template <class T>
class HuberEquations {
 public:
  HuberEquations(const KernelArguments<T>& args, const Block<T>& block, T threshold, Arena& arena)
      : args_(args),
        threshold_(threshold),
        reader_(args, block, 0, arena),
        x_(allocate<T>(arena, args.rank)),
        rhs_(allocate<double>(arena, args.padded_rank)),
        factors_(allocate<int>(arena, args.rank)) {
    for (int a = 0; a < args.rank; ++a) factors_[a] = a;
  }

  double fill_lane(int l, const LaneHessian<T>& hessian, T* rhs, int lane) {
    using V = Vec<T>;
    reader_.restart();
    const MajorVector<T> major_vector = reader_.read(l);
    const Entries<T>& entries = major_vector.entries;
    load_coefficients(args_, major_vector.index, x_);
    project(major_vector.tile, entries.packets, x_, entries.mu);
    T *const weights = entries.curvature, *const weighted = entries.mu;
    double loss = 0;
    accumulate<1, T>(entries.packets, &loss, [&](int64_t p, V* lanes) {
      const V y = load(entries.y, p) * entries.dispersion[p];
      const V abs_residual = where(y == y, abs(y - load(entries.mu, p))),
              clipped = min(abs_residual, V(threshold_));
      const V weight = where(y == y, threshold_ / max(abs_residual, V(threshold_)));
      store(weights, p, weight);
      store(weighted, p, where(y == y, weight * y));
      lanes[0] += clipped * (abs_residual + abs_residual - clipped);
    });
    clear(rhs_, args_.padded_rank);
    add_weighted_sums<1>(major_vector.tile, entries.packets, &weighted, &rhs_);
    for (int a = 0; a < args_.rank; ++a) rhs[a * kLanes<T> + lane] = rhs_[a];
    add_gram(
        major_vector.tile, entries.packets, factors_, args_.rank, [&](int64_t p) { return load(weights, p); },
        [&](int a, int b, T partial_sum) { hessian(a, b, lane) += partial_sum; });
    return loss;
  }

 private:
  const KernelArguments<T>& args_;
  const T threshold_;
  MajorReader<T> reader_;
  T* const x_;
  double* const rhs_;
  int* const factors_;
};

}  // namespace rml::RML_ISA
