#include "cpu/backend.hpp"

#include "cpu/dispatch.hpp"
#include "cpu/eigen_map.hpp"
#include "cpu/flush_subnormals.hpp"
#include "cpu/slices.hpp"
#include "cpu/sources/memory_source.hpp"
#include "operations/registry.hpp"
#include "support/memory.hpp"

namespace rml {
namespace {

// Folds each column of a range of rows into `result` with accumulate(partial result, value, weight).
template <class Accumulate>
void reduce_rows(const ColumnReduction& reduction, int64_t begin, int64_t end, double* __restrict result,
                 Accumulate accumulate) {
  const int columns = reduction.values.columns;
  for (int64_t row = begin; row < end; ++row) {
    const double* __restrict values = reduction.values.data + row * columns;
    const double weight = reduction.weights ? reduction.weights.data[row] : 1;
    if (reduction.reference) {
      const double* __restrict reference = reduction.reference.data + row * columns;
      for (int a = 0; a < columns; ++a) result[a] = accumulate(result[a], values[a] - reference[a], weight);
    } else {
      for (int a = 0; a < columns; ++a) result[a] = accumulate(result[a], values[a], weight);
    }
  }
}

template <class Use>
void visit_reduction(Reduction kind, Use use) {
  switch (kind) {
    case Reduction::sum:
      return use(0, [](double sum, double value, double weight) { return sum + weight * value; });
    case Reduction::abs_sum:
      return use(0, [](double sum, double value, double weight) { return sum + weight * std::abs(value); });
    case Reduction::square_sum:
      return use(0, [](double sum, double value, double weight) { return sum + weight * value * value; });
    case Reduction::nonzero_count:
      return use(0, [](double sum, double value, double weight) { return sum + (value != 0 ? weight : 0); });
    case Reduction::max:
      return use(-kInfinity, [](double max, double value, double) { return std::max(max, value); });
    case Reduction::min:
      return use(kInfinity, [](double min, double value, double) { return std::min(min, value); });
  }
}

}  // namespace

std::shared_ptr<Data> CpuBackend::load(const Input& input, const LayoutOptions& layout_options,
                                       bool is_single_precision) {
  return std::make_shared<MemorySource>(*this, input, layout_options, is_single_precision);
}

std::shared_ptr<double> CpuBackend::allocate(Dimension dimension, int columns) {
  const auto buffer = std::make_shared<Buffer<double>>();
  return {buffer, buffer->resize(std::max<int64_t>(dimension.size * columns, 1))};
}

void CpuBackend::copy_rows(const double* source, double* destination, ArrayView shape) {
  Slices(shape.rows, shape.columns).run(pool_, [&](int64_t, int64_t begin, int64_t count, int) {
    std::copy_n(source + begin * shape.columns, count * shape.columns, destination + begin * shape.columns);
  });
}

void CpuBackend::copy(ArrayView source, ArrayView destination) {
  copy_rows(source.data, destination.data, source);
}
void CpuBackend::upload(const double* host, ArrayView destination) {
  copy_rows(host, destination.data, destination);
}
void CpuBackend::download(ArrayView source, double* host) { std::copy_n(source.data, source.size(), host); }

void CpuBackend::read_row(ArrayView source, int64_t row, double* host) {
  std::copy_n(source.data + row * source.columns, source.columns, host);
}

RowSums CpuBackend::map_rows(const RowCall& call) {
  int width = 1;
  for (const Operand& operand : call.operands)
    width = std::max(width, operand.is_constant ? 0 : operand.size);
  const Slices slices(call.rows, std::max(width, 4));
  return visit_operation(call, [&]<class Operation>(const Operation& shared) {
    std::vector<RowSums> partial_sums(kRowSumCount<Operation> > 0 ? slices.count() : 0);
    slices.run(pool_, [&](int64_t slice, int64_t begin, int64_t count, int) {
      // The compiler can keep local copies in registers, since no store aliases them.
      const Operation operation = shared;
      Operand operands[kOperandCount<Operation>];
      std::copy_n(call.operands, kOperandCount<Operation>, operands);
      RowSums sums{};
      for (int64_t row = begin; row < begin + count; ++row)
        apply_to_row(operation, operands, row, sums.data());
      if (kRowSumCount<Operation> > 0) partial_sums[slice] = sums;
    });
    RowSums totals{};
    for (const RowSums& sums : partial_sums)
      std::ranges::transform(totals, sums, totals.begin(), std::plus());
    return totals;
  });
}

void CpuBackend::reduce_columns(const ColumnReduction& reduction, double* host) {
  const int columns = reduction.values.columns;
  if (columns == 0) return;
  const Slices slices(reduction.values.rows, columns);
  // The padding keeps two threads from writing to one cache line.
  Matrix partial(slices.count(), columns + 8);
  visit_reduction(reduction.kind, [&](double identity, auto accumulate) {
    partial.setConstant(identity);
    slices.run(pool_, [&](int64_t slice, int64_t begin, int64_t count, int) {
      reduce_rows(reduction, begin, begin + count, &partial(slice, 0), accumulate);
    });
  });
  const auto block = partial.leftCols(columns);
  const auto parts = block.colwise();
  Eigen::Map<Eigen::RowVectorXd> result(host, columns);
  if (reduction.kind == Reduction::max) {
    result = parts.maxCoeff();
  } else if (reduction.kind == Reduction::min) {
    result = parts.minCoeff();
  } else {
    result = parts.sum();
  }
}

void CpuBackend::compute_gram(ArrayView left, ArrayView right, ArrayView weights, double* host) {
  const Slices slices(left.rows, left.columns);
  std::vector<Matrix> partial(slices.count());
  slices.run(pool_, [&](int64_t slice, int64_t begin, int64_t count, int) {
    Matrix right_rows = map_matrix(right).middleRows(begin, count);
    if (weights) right_rows.array().colwise() *= map_values(weights).segment(begin, count);
    partial[slice].noalias() = map_matrix(left).middleRows(begin, count).transpose() * right_rows;
  });
  Eigen::Map<Matrix> result(host, left.columns, right.columns);
  result.setZero();
  for (const Matrix& part : partial) result += part;
}

void CpuBackend::solve_quadratics(const QuadraticProblems& problems) {
  const auto solve =
      problems.is_single_precision ? kernels<float>().solve_quadratics : kernels<double>().solve_quadratics;
  const double* const active_mask = problems.active_mask ? problems.active_mask.data : nullptr;
  std::vector<Scratch> scratch(pool_.size());
  Slices(problems.x.rows, problems.linearization.columns)
      .run(pool_, [&](int64_t, int64_t begin, int64_t count, int worker) {
        [[maybe_unused]] const FlushSubnormals flush;
        scratch[worker].release_all();
        solve({problems.x.columns, begin, begin + count, problems.linearization.data, active_mask,
               problems.x.data, problems.solver},
              scratch[worker]);
      });
}

}  // namespace rml
