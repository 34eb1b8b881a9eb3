#include "cuda/passes/least_squares.hpp"

#include "cuda/arrays/reductions.hpp"
#include "cuda/passes/hessians.hpp"
#include "cuda/passes/product.hpp"
#include "cuda/runtime/transfer.hpp"
#include "cuda/solver/solve_rows.cuh"
#include "losses/linearization.hpp"

namespace rml::cuda {
namespace {

// Matrices are packed lower triangles. Null arrays are absent.
template <class T>
struct NormalEquations {
  int rank;
  UpdateOptions options;
  const double *start, *d, *right_sides;
  const double *full_gram, *penalty_gram, *weighted_gram;
  const double *linear_term, *ridge, *gram_weights, *active_mask;
  double *solution, *sums;
  // Of one batch.
  int64_t first_row = 0;
  const double* row_grams = nullptr;
  // Of all rows: nonzero where row_grams is over the observed entries, and not over the missing ones.
  const double* is_direct = nullptr;

  __device__ double get_right_side(int64_t row, int a) const {
    return right_sides[row * rank + a] + (linear_term ? linear_term[row * rank + a] : 0);
  }

  // Element n of the Hessian of the squared error.
  __device__ double get_gram(int64_t batch_row, int n) const {
    if (!row_grams) return full_gram[n];
    const double row_gram = row_grams[batch_row * get_triangle_size(rank) + n];
    const double observed =
        is_direct && is_direct[first_row + batch_row] == 0 ? full_gram[n] - row_gram : row_gram;
    return observed + options.missing_weight * (full_gram[n] - observed);
  }

  __device__ bool load(int64_t batch_row, QuadraticSolver<T>& solver) const {
    const int64_t row = first_row + batch_row;
    const double gram_weight = weighted_gram ? gram_weights[row] : 0;
#pragma unroll 4
    for (int n = get_lane(); n < get_triangle_size(rank); n += kWarpSize)
      solver.hessian[n] = get_gram(batch_row, n) + (penalty_gram ? penalty_gram[n] : 0) +
                          (weighted_gram ? gram_weight * weighted_gram[n] : 0);
    __syncwarp();
    solver.for_each_coordinate([&](int a) {
      solver.hessian[get_triangle_size(a) + a] += options.l2 + (ridge ? ridge[row] : 0);
      solver.x[a] = start[row * rank + a] * d[a];
    });
    __syncwarp();
    solver.for_each_coordinate([&](int a) {
      T gradient = options.l1 - get_right_side(row, a);
      for (int b = 0; b < rank; ++b) gradient += solver.get_hessian(a, b) * solver.x[b];
      solver.gradient[a] = gradient;
    });
    return true;
  }

  __device__ void store(int64_t batch_row, const QuadraticSolver<T>& solver) const {
    const int64_t row = first_row + batch_row;
    double value = 0, overlap = 0;
    solver.for_each_coordinate([&](int a) {
      const double x = solution[row * rank + a] = solver.x[a];
      overlap += x * right_sides[row * rank + a];
      value += x * (solver.gradient[a] - options.l1 - options.l2 * x - get_right_side(row, a));
    });
    value = sum_lanes(value), overlap = sum_lanes(overlap);
    if (get_lane() == 0) sums[2 * row] = value / 2, sums[2 * row + 1] = overlap;
  }
};

template <class T>
__global__ void linearize_rows(const NormalEquations<T> equations, int64_t row_count) {
  const int64_t batch_row = get_warp_index(), row = equations.first_row + batch_row;
  if (batch_row >= row_count || (equations.active_mask && equations.active_mask[row] == 0)) return;
  const int rank = equations.rank;
  const Linearization result{equations.sums + row * get_linearization_size(rank), rank};
  for (int n = get_lane(); n < get_triangle_size(rank); n += kWarpSize)
    (&result.hessian(0, 0))[n] = equations.get_gram(batch_row, n);
  __syncwarp();
  const auto get_coefficient = [&](int a) { return equations.start[row * rank + a] * equations.d[a]; };
  double information = 0;
  for (int a = get_lane(); a < rank; a += kWarpSize) {
    double product = 0;
    for (int b = 0; b < rank; ++b) product += result.hessian(max(a, b), min(a, b)) * get_coefficient(b);
    information += get_coefficient(a) * product;
    result.gradient()[a] = product - equations.right_sides[row * rank + a];
  }
  information = sum_lanes(information);
  if (get_lane() == 0) result.information() = information;
}

// Solves the rows, or writes their linearizations if there is no solution array.
template <class T>
void process_rows(Context& context, const NormalEquations<T>& equations, int64_t row_count) {
  if (equations.solution)
    return solve_rows<T>(context, equations, equations.options.solver, equations.rank, row_count);
  launch(context, linearize_rows<T>, make_warp_grid(row_count), equations, row_count);
}

__global__ void pack_triangle(const double* square, int rank, double* triangle) {
  const int a = get_thread_index() / rank, b = get_thread_index() % rank;
  if (a < rank && b <= a) triangle[get_triangle_size(a) + b] = square[a * rank + b];
}

// Where the missing entries hold nearly all of a factor, a difference of Gram matrices is only rounding
// error.
__global__ void mark_cancellations(const double* full_gram, const double* missing_grams, int rank,
                                   int64_t row_count, double* is_marked) {
  constexpr double kMaxMissingFraction = 0.99;
  const int64_t row = get_warp_index();
  if (row >= row_count) return;
  bool cancels = false;
  for (int a = get_lane(); a < rank; a += kWarpSize) {
    const int diagonal = get_triangle_size(a) + a;
    cancels |=
        missing_grams[row * get_triangle_size(rank) + diagonal] > kMaxMissingFraction * full_gram[diagonal];
  }
  cancels = __any_sync(kAllLanes, cancels);
  if (get_lane() == 0) is_marked[row] = cancels;
}

Buffer<double> compute_packed_gram(Context& context, ArrayView factor) {
  const int rank = factor.columns;
  const Buffer<double> square = context.allocate<double>(rank * rank);
  Buffer<double> triangle = context.allocate<double>(get_triangle_size(rank));
  compute_gram(context, factor, factor, {}, square.get());
  launch(context, pack_triangle, make_thread_grid(rank * rank), square.get(), rank, triangle.get());
  return triangle;
}

Buffer<double> upload_triangle(Context& context, std::span<const double> square, int rank) {
  std::vector<double> triangle;
  for (int a = 0; !square.empty() && a < rank; ++a)
    triangle.insert(triangle.end(), square.begin() + a * rank, square.begin() + a * rank + a + 1);
  return upload_values<double>(context, triangle);
}

const double* get_data_or_null(ArrayView array) { return array ? array.data : nullptr; }

// Each row has its own Gram matrix: that of its stored entries, or the full one less that of its missing
// ones.
template <class T>
void process_incomplete_rows(Context& context, ObservedMatrix<T>& observed, const FactorView<T>& fixed,
                             NormalEquations<T> equations) {
  const bool subtracts = observed.matrix().layout != Layout::implicit_missing;
  const DeviceMatrix<T>& pattern = subtracts ? observed.get_missing_entries() : observed.matrix();
  const int rank = fixed.rank, size = get_triangle_size(rank);
  const Buffer<double> is_direct = context.allocate<double>(subtracts ? pattern.row_count() : 0);
  equations.is_direct = is_direct.get();
  for (const Batch& batch :
       pattern.structure->split(size * sizeof(double), 0, context.options().max_batch_bytes)) {
    const Buffer<double> grams = context.allocate<double>(batch.row_count * size);
    const auto accumulate = [&](const Batch& rows, const double* active_mask, bool is_complement) {
      compute_row_sums(context, rows, size, grams.get(), active_mask, [&](const SumsView& sums) {
        accumulate_hessians<T>(
            context, {.pattern = pattern.view(), .factor = fixed, .is_complement = is_complement}, sums);
      });
    };
    accumulate(batch, nullptr, false);
    if (subtracts) {
      launch(context, mark_cancellations, make_warp_grid(batch.row_count), equations.full_gram, grams.get(),
             rank, batch.row_count, is_direct.get() + batch.first_row);
      accumulate(observed.get_dense_structure().get_batch(batch.first_row, batch.first_row + batch.row_count),
                 is_direct.get(), true);
    }
    equations.first_row = batch.first_row, equations.row_grams = grams.get();
    process_rows(context, equations, batch.row_count);
  }
}

}  // namespace

template <class T>
void run_least_squares(Context& context, ObservedMatrix<T>& observed, const Pass& pass) {
  const DeviceMatrix<T>& matrix = observed.matrix();
  const PenaltyArrays& penalties = pass.penalties;
  const ArrayView fixed_factor = pass.model.factor[other(pass.axis)];
  const int rank = pass.model.rank();
  const PaddedFactor<T> fixed(context, fixed_factor);
  const Buffer<double> right_sides = context.allocate<double>(matrix.row_count() * rank);
  multiply(context, matrix, fixed.view(), right_sides.get());
  const Buffer<double> d = upload_values(context, pass.model.d),
                       full_gram = compute_packed_gram(context, fixed_factor),
                       penalty_gram = upload_triangle(context, penalties.gram, rank),
                       weighted_gram = upload_triangle(context, penalties.weighted_gram, rank);
  const NormalEquations<T> equations{
      .rank = rank,
      .options = pass.config.update,
      .start = pass.model.factor[pass.axis].data,
      .d = d.get(),
      .right_sides = right_sides.get(),
      .full_gram = full_gram.get(),
      .penalty_gram = penalty_gram.get(),
      .weighted_gram = weighted_gram.get(),
      .linear_term = get_data_or_null(penalties.linear_term),
      .ridge = get_data_or_null(penalties.ridge),
      .gram_weights = get_data_or_null(penalties.gram_weights),
      .active_mask = get_data_or_null(pass.active_mask),
      .solution = pass.config.op == Op::least_squares ? pass.solution.data : nullptr,
      .sums = pass.sums.data};
  if (pass.active_mask) context.fill_zeros(pass.sums.data, pass.sums.size());
  if (matrix.stores_missing || matrix.layout == Layout::implicit_missing)
    return process_incomplete_rows(context, observed, fixed.view(), equations);
  process_rows(context, equations, matrix.row_count());
}

template void run_least_squares(Context&, ObservedMatrix<float>&, const Pass&);
template void run_least_squares(Context&, ObservedMatrix<double>&, const Pass&);

}  // namespace rml::cuda
