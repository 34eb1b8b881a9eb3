#pragma once

#include <memory>
#include <span>
#include <vector>

#include "clustering/kernel_arguments.hpp"
#include "core/input.hpp"

namespace rml::clustering {

using ColumnIndices = std::vector<int32_t>;
using Pairs = std::vector<Pair>;

// A finite matrix in column-major storage, divided by a power of two so that squared norms cannot overflow.
class Columns {
 public:
  Columns(const Input& input, const ValueStats& stats, ThreadPool& pool);

  int64_t rows() const { return rows_; }
  int64_t padded_rows() const { return (rows_ + kMaxLanes - 1) / kMaxLanes * kMaxLanes; }
  int64_t count() const { return std::ssize(columns_); }
  double squared_norm(int32_t column) const { return squared_norms_[column]; }
  // The cost of one pass over a column, in stored values.
  int64_t estimate_cost(int32_t column) const { return columns_[column].count + 16; }
  int64_t estimate_cost(std::span<const int32_t> members) const;

  Pair dot(int32_t column, const Pair* rows) const { return kernels_.dot(columns_[column], rows); }
  void add(int32_t column, Pair weights, Pair* rows) const { kernels_.add(columns_[column], weights, rows); }
  // Writes the mean of `members` on the scale of the input, or zeros if `members` is empty.
  void compute_mean(std::span<const int32_t> members, double* mean) const;

 private:
  template <class T>
  void read_columns(const Input& input, bool is_dense, ThreadPool& pool);

  int64_t rows_;
  double data_scale_ = 1;
  ColumnKernels kernels_;
  std::shared_ptr<void> storage_;
  std::vector<Column> columns_;
  std::vector<double> squared_norms_;
};

}  // namespace rml::clustering
