// The parts of a Newton step as separate kernels, for an objective that sums over several terms.
#pragma once

#include "cpu/kernels/normal_equations.hpp"
#include "cpu/kernels/pivoting.hpp"
#include "cpu/kernels/zero_gradients.hpp"
#include "losses/linearization.hpp"

namespace rml::RML_ISA {

template <class T>
Linearization get_linearization(const KernelArguments<T>& args, int64_t major_index) {
  return {args.major_sums + major_index * get_linearization_size(args.rank), args.rank};
}

// Op::linearize under squared error, where the zeros cost one Gram matrix.
template <class T>
void linearize_squared_error(const KernelArguments<T>& args, const Block<T>& block, Arena& arena) {
  const int rank = args.rank;
  const NormalEquations<T> equations(args, block, arena);
  const LaneHessian<T> hessian(rank, arena);
  T* const x = allocate<T>(arena, rank);
  for (int l = 0; l < block.count; ++l) {
    const int lane = l % kLanes<T>;
    if (lane == 0) hessian.reset();
    if (!is_active(args, block.first + l)) continue;
    equations.write_hessian(l, hessian, lane);
    load_coefficients(args, block.first + l, x);
    const Linearization result = get_linearization(args, block.first + l);
    for (int a = 0; a < rank; ++a) {
      for (int b = 0; b <= a; ++b) result.hessian(a, b) = hessian(a, b, lane);
    }
    for (int a = 0; a < rank; ++a) {
      const double product = result.multiply_hessian_row(a, x);
      result.information() += x[a] * product;
      result.gradient()[a] = product - equations.get_right_side(l)[a];
    }
  }
}

// Op::linearize.
template <class T>
void linearize(const KernelArguments<T>& args, const Block<T>& block, const StepTerms<T>& terms,
               Arena& arena) {
  const int rank = args.rank;
  int* const coordinates = allocate<int>(arena, rank);
  double* const ones = allocate<double>(arena, rank);
  for (int a = 0; a < rank; ++a) coordinates[a] = a, ones[a] = 1;
  KernelArguments<T> zero_args = args;
  if (args.trial) zero_args.updated_factor = args.trial, zero_args.scale = ones;
  double* const gradients = sum_zero_gradients(zero_args, block, terms, arena);

  MajorReader<T> reader(args, block, 0, arena);
  T* const x = allocate<T>(arena, rank);
  T* const entry_gradients = allocate<T>(arena, reader.get_max_packets() * kLanes<T>);
  for (int l = 0; l < block.count; ++l) {
    if (!is_active(args, block.first + l)) continue;
    reader.restart();
    const MajorVector<T> vector = reader.read(l);
    const Entries<T>& entries = vector.entries;
    const Linearization result = get_linearization(args, vector.index);
    load_coefficients(args, vector.index, x);
    project(vector.tile, entries.packets, x, entries.mu);
    terms.set_robust_terms(entries, args.score_bias);
    result.information() = terms.linearize(entries, get_linear_scale(args, vector.index), entry_gradients);
    double* const gradient = gradients + int64_t{l} * args.padded_rank;
    add_weighted_sums<1>(vector.tile, entries.packets, &entry_gradients, &gradient);
    std::memcpy(result.gradient(), gradient, rank * sizeof(double));
    add_gram(
        vector.tile, entries.packets, coordinates, rank,
        [&](int64_t p) { return load(entries.curvature, p); },
        [&](int a, int b, T partial_sum) { result.hessian(a, b) += partial_sum; });
  }
}

// Op::step_excess.
template <class T>
void sum_step_excess(const KernelArguments<T>& args, const Block<T>& block, const StepTerms<T>& terms,
                     Arena& arena) {
  MajorReader<T> reader(args, block, 0, arena);
  T* const x = allocate_zeros<T>(arena, args.padded_rank);
  T* const trial_means = allocate<T>(arena, reader.get_max_packets() * kLanes<T>);
  for (int l = 0; l < block.count; ++l) {
    const int64_t major_index = block.first + l;
    if (!is_active(args, major_index)) continue;
    reader.restart();
    load_coefficients(args, major_index, x);
    const Entries<T> entries = reader.read_at(l, x);
    terms.set_robust_terms(entries, args.score_bias);
    for (int a = 0; a < args.rank; ++a) x[a] = args.trial[major_index * args.rank + a];
    reader.compute_means(l, x, trial_means);
    terms.add_step_excess(entries, trial_means, args.major_sums + major_index * kStepExcessSums);
  }
}

// Solves one problem per lane, over the coordinates that can move.
template <class T>
void solve_quadratics(const QuadraticBatch& batch, Arena& arena) {
  constexpr int lanes = kLanes<T>;
  const int rank = batch.rank;
  const LaneHessian<T> hessian(rank, arena);
  Point<T> point(rank, arena);
  QuadraticSolver<T> solver(rank, arena);
  int* const coordinates = allocate<int>(arena, lanes * rank);
  int sizes[lanes];
  double* rows[lanes];

  const auto load_problem = [&](int lane, int64_t row) {
    const Linearization model{batch.linearization + row * get_linearization_size(rank), rank};
    const double* const x = rows[lane] = batch.x + row * rank;
    int* const active = coordinates + lane * rank;
    int size = 0;
    for (int a = 0; a < rank; ++a) {
      if (T(x[a]) > batch.solver.lower || model.gradient()[a] < 0) active[size++] = a;
    }
    for (int i = 0; i < size; ++i) {
      point.x[i * lanes + lane] = x[active[i]];
      point.gradient[i * lanes + lane] = model.gradient()[active[i]];
      for (int j = 0; j <= i; ++j) hessian(i, j, lane) = model.hessian(active[i], active[j]);
    }
    point.size = max_value(point.size, sizes[lane] = size);
  };

  for (int64_t row = batch.begin; row < batch.end;) {
    hessian.reset();
    point.size = rank;
    point.reset();
    point.size = 0;
    int count = 0;
    for (; row < batch.end && count < lanes; ++row) {
      if (!batch.active_mask || batch.active_mask[row] != 0) load_problem(count++, row);
    }
    hessian.mirror_lower_triangle(point.size);
    solver.solve(hessian, point, batch.solver);
    for (int lane = 0; lane < count; ++lane) {
      for (int i = 0; i < sizes[lane]; ++i)
        rows[lane][coordinates[lane * rank + i]] = point.x[i * lanes + lane];
    }
  }
}

}  // namespace rml::RML_ISA
