// Sums terms over points into a value, a gradient and a Hessian.
#pragma once

#include "depth/kernel_arguments.hpp"
#include "depth/terms.hpp"

namespace rml::RML_ISA::depth {

struct Sums {
  Sums(int columns, Arena& arena)
      : columns(columns),
        gradient(allocate<double>(arena, int64_t{columns} * (columns + 2))),
        mixed(gradient + columns),
        hessian(mixed + columns) {}

  void reset() {
    loss_jet = {};
    clear(gradient, int64_t{columns} * (columns + 2));
  }

  double* row(int column) const { return hessian + int64_t{column} * columns; }

  int columns;
  Jet<double> loss_jet{};              // the loss and its derivatives in alpha
  double *gradient, *mixed, *hessian;  // the Hessian's lower triangle
};

// The constant columns enter once per run, so the cost per point does not depend on the level count.
class TermAccumulator {
 public:
  explicit TermAccumulator(const DepthDesign& design)
      : design_(design), constant_count_(design.columns - design.varying_count) {}

  template <class TermFunction>
  void add(const QuadraturePoints& points, const double* beta, TermFunction compute_terms, Sums& sums) {
    for (int64_t run = 0; run < points.run_count; ++run) {
      begin_ = design_.group_start[points.group[run]], end_ = design_.group_start[points.group[run] + 1];
      double base = 0;
      for (int64_t e = begin_; e < end_; ++e) base += design_.group_value[e] * beta[design_.group_column[e]];
      for (int64_t first = points.start[run]; first < points.start[run + 1]; first += kSegment) {
        const int size = static_cast<int>(min_value<int64_t>(kSegment, points.start[run + 1] - first));
        values_ = points.values + first, stride_ = points.stride, packets_ = count_packets<double>(size);
        compute_means(base, beta + constant_count_);
        add_constant_columns(points.weight + first, size, compute_terms, sums);
        add_varying_columns<TermFunction::kHasDispersion>(sums);
      }
    }
  }

 private:
  static constexpr int kSegment = 256;  // points whose terms fit in the L1 cache
  static constexpr double kLaneIndices[] = {0, 1, 2, 3, 4, 5, 6, 7};

  V load_column(int column, int64_t packet) const { return load(values_ + column * stride_, packet); }

  void compute_means(double base, const double* coefficients) {
    for (int64_t p = 0; p < packets_; ++p) {
      V log_mean(base);
      for (int k = 0; k < design_.varying_count; ++k)
        log_mean = fma(load_column(k, p), V(coefficients[k]), log_mean);
      log_mean_[p] = log_mean;
      mean_[p] = compute_mean(log_mean);
    }
  }

  template <class TermFunction>
  void add_constant_columns(const double* weights, int size, TermFunction compute_terms, Sums& sums) {
    Jet<V> loss{V(0), V(0), V(0)};
    V first(0), second(0), mixed(0), lane = load(kLaneIndices);
    for (int64_t p = 0; p < packets_; ++p, lane += V(kWidth)) {
      const Terms terms = compute_terms(where(lane < V(size), load(weights, p)), log_mean_[p], mean_[p]);
      loss.value += terms.loss_jet.value;
      first += first_[p] = terms.first;
      second += second_[p] = terms.second;
      if constexpr (TermFunction::kHasDispersion) {
        loss.first += terms.loss_jet.first, loss.second += terms.loss_jet.second;
        mixed += mixed_[p] = terms.mixed;
      }
    }
    sums.loss_jet.value += reduce_add(loss.value);
    sums.loss_jet.first += reduce_add(loss.first);
    sums.loss_jet.second += reduce_add(loss.second);
    add_group_columns(reduce_add(first), sums.gradient, end_);
    add_group_columns(reduce_add(mixed), sums.mixed, end_);
    const double curvature = reduce_add(second);
    for (int64_t e = begin_; e < end_; ++e)
      add_group_columns(curvature * design_.group_value[e], sums.row(design_.group_column[e]), e + 1);
  }

  template <bool HasDispersion>
  void add_varying_columns(Sums& sums) const {
    for (int k = 0; k < design_.varying_count; ++k) {
      V first(0), second(0), mixed(0), square(0);
      for (int64_t p = 0; p < packets_; ++p) {
        const V x = load_column(k, p), weighted_x = second_[p] * x;
        first = fma(first_[p], x, first), second += weighted_x, square = fma(weighted_x, x, square);
        if constexpr (HasDispersion) mixed = fma(mixed_[p], x, mixed);
      }
      double* row = sums.row(constant_count_ + k);
      sums.gradient[constant_count_ + k] += reduce_add(first);
      sums.mixed[constant_count_ + k] += reduce_add(mixed);
      add_group_columns(reduce_add(second), row, end_);
      row[constant_count_ + k] += reduce_add(square);
      for (int l = 0; l < k; ++l) {
        V product(0);
        for (int64_t p = 0; p < packets_; ++p)
          product = fma(second_[p] * load_column(k, p), load_column(l, p), product);
        row[constant_count_ + l] += reduce_add(product);
      }
    }
  }

  // Adds a multiple of the group's constant columns to `target`, for the non-zeros before `end`.
  void add_group_columns(double multiple, double* target, int64_t end) const {
    for (int64_t e = begin_; e < end; ++e)
      target[design_.group_column[e]] += multiple * design_.group_value[e];
  }

  const DepthDesign& design_;
  const int constant_count_;
  int64_t begin_ = 0, end_ = 0, stride_ = 0, packets_ = 0;
  const double* values_ = nullptr;
  V log_mean_[kSegment / kWidth], mean_[kSegment / kWidth];
  V first_[kSegment / kWidth], second_[kSegment / kWidth], mixed_[kSegment / kWidth];
};

}  // namespace rml::RML_ISA::depth
