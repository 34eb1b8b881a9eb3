#pragma once

#include <vector>

#include "core/matrix.hpp"
#include "core/pass.hpp"
#include "cpu/expansion/zero_expansion.hpp"
#include "cpu/holdout_groups.hpp"
#include "cpu/kernel_arguments.hpp"
#include "support/memory.hpp"
#include "support/thread_pool.hpp"

namespace rml {

// Runs passes at one precision over whatever blocks a source provides.
template <class T>
class Runner {
 public:
  explicit Runner(ThreadPool& pool) : pool_(pool), scratch_(pool.size()) {}

  // Converts the model to the forms that the pass needs, and zeros the pass's sums.
  void prepare(const Pass& pass, Layout layout, int64_t minor_count);
  void run(const std::vector<Block<T>>& blocks);
  // For a source that distributes the work itself.
  void run(const Block<T>& block, int worker);

 private:
  Parameter<T> convert_parameter(ArrayView parameter, T padding, Buffer<T>& buffer) const;
  void convert_penalties(const PenaltyArrays& penalties);
  Axis mark_nonlinear_zeros(const Pass& pass);
  void split_zeros(const Pass& pass);
  double count_explicit_zeros(int64_t major_count) const;
  void expand_zeros(const Pass& pass);
  void convert_factor(ArrayView factor, bool with_tile, bool with_gram);
  void select_explicit_minors();
  const T* pack_explicit_minors();
  void pack(int64_t begin, int64_t count, const int32_t* minors, T* tile, double* gram, int worker);

  ThreadPool& pool_;
  std::vector<Scratch> scratch_;
  KernelArguments<T> args_{};
  HoldoutGroups<T> holdout_groups_;
  Buffer<T> rows_, tile_, gram_, dispersion_, dropout_, poisson_weight_, score_bias_;
  Buffer<T> closed_form_gradient_, linear_gradient_;
  Buffer<T> explicit_tile_, explicit_dispersion_, explicit_dropout_, explicit_poisson_weight_;
  Buffer<int32_t> explicit_minors_, explicit_positions_;
  std::vector<uint8_t> active_mask_, is_nonlinear_, is_exact_major_;
  ZeroExpansion<T> expansion_;
  Matrix partial_sums_;
  Vector totals_, linear_gradients_;
};

}  // namespace rml
