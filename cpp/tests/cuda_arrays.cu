#include "fit/arrays.hpp"
#include "tests/cuda_support.cuh"

namespace rml::cuda_tests {
namespace {

HostArray to_column(const double* values, int64_t count) {
  return {kRows, count, 1, {values, values + count}};
}

// Random positive definite problems, in the layout of Op::linearize. The last coordinate of row 0 is
// unobserved.
HostArray draw_linearization(Suite& suite, int64_t row_count, int rank) {
  HostArray result = suite.draw_array({kRows, row_count}, 1 + rank + rank * (rank + 1) / 2, -1, 1);
  for (int64_t row = 0; row < row_count; ++row) {
    const HostArray values = suite.draw_array({kRows, 3 * rank}, rank, -0.7, 1);
    Matrix design = Eigen::Map<const Matrix>(values.values.data(), 3 * rank, rank);
    if (row == 0) design.col(rank - 1).setZero(), result.values[rank] = 0;
    const Matrix hessian = design.transpose() * design;
    double* next = result.values.data() + row * result.columns + 1;
    for (int a = 0; a < rank; ++a) *next++ *= rank;
    for (int a = 0; a < rank; ++a) next = std::copy_n(&hessian(a, 0), a + 1, next);
  }
  return result;
}

}  // namespace

void test_arrays(Suite& suite) {
  for (const auto& [rows, columns] :
       {std::pair{1, 1}, {33, 3}, {1000, 20}, {700, 70}, {90000, 9}, {40, 400}}) {
    const std::string shape = std::to_string(rows) + " x " + std::to_string(columns);
    const HostArray values = suite.draw_array({kRows, rows}, columns, -1, 2, 0.2),
                    other = suite.draw_array({kRows, rows}, columns, -1, 1),
                    weights = suite.draw_array({kRows, rows}, 1, 0, 1),
                    narrow = suite.draw_array({kRows, rows}, 5, 0, 1);
    suite.compare("copy", shape, 0, [&](Backend& backend) {
      const Array original = values.upload(backend);
      return download_array(Array(original));
    });
    suite.compare("read_row", shape, 0, [&](Backend& backend) {
      return to_column(read_row(values.upload(backend), rows / 2).data(), columns);
    });
    for (int variant = 0; variant < 12; ++variant) {
      const auto kind = static_cast<Reduction>(variant / 2);
      const bool is_plain = variant % 2 == 0 || kind == Reduction::max || kind == Reduction::min;
      suite.compare(
          "reduce_columns", shape + ", variant " + std::to_string(variant), 1e-12, [&](Backend& backend) {
            const Array weight = is_plain ? Array() : weights.upload(backend),
                        reference = is_plain ? Array() : other.upload(backend);
            return to_column(reduce_columns(kind, values.upload(backend), weight, reference).data(), columns);
          });
    }
    for (const HostArray* right : {&other, &narrow}) {
      suite.compare("compute_gram", shape, 1e-12, [&](Backend& backend) {
        const Array weight = right == &narrow ? weights.upload(backend) : Array();
        return to_column(compute_gram(values.upload(backend), right->upload(backend), weight).data(),
                         columns * right->columns);
      });
    }
    const Matrix matrix = Matrix::Random(columns, 7);
    suite.compare("map_rows", shape + ", constants", 1e-12, [&](Backend& backend) {
      return download_array(transform(values.upload(backend), matrix));
    });
    suite.compare("map_rows", shape + ", sums", 1e-12, [&](Backend& backend) {
      const Array array = values.upload(backend);
      return HostArray{kRows, 1, 1, {map_rows(SumProducts{}, array, array)}};
    });
  }
}

void test_quadratics(Suite& suite) {
  // The largest rank does not fit in shared memory.
  for (const int rank : {1, 2, 7, 32, 45, 100, 260}) {
    const int64_t rows = rank > 50 ? 8 : 150;
    const HostArray linearization = draw_linearization(suite, rows, rank),
                    start = suite.draw_array({kRows, rows}, rank, 0, 0.3, 0.3),
                    mask = suite.draw_array({kRows, rows}, 1, 1, 1, 0.2);
    for (const bool is_single : {true, false}) {
      for (const auto& [name, solver] : kSolvers) {
        suite.compare(
            name_group("solve_quadratics", is_single), name + (", rank " + std::to_string(rank)),
            is_single ? 1e-3 : 1e-9, [&](Backend& backend) {
              const Array x = start.upload(backend);
              backend.solve_quadratics({linearization.upload(backend), x,
                                        rank % 2 ? mask.upload(backend) : Array(), solver, is_single});
              HostArray result = download_array(x);
              return to_column(result.values.data(), result.values.size());
            });
      }
    }
  }
}

}  // namespace rml::cuda_tests
