#pragma once

#include "core/backend.hpp"
#include "support/thread_pool.hpp"

namespace rml {

// Holds its arrays in host memory. Its data is any BlockSource.
class CpuBackend final : public Backend {
 public:
  // See ThreadPool.
  explicit CpuBackend(int threads, std::function<void()> poll = {}) : pool_(threads, std::move(poll)) {}

  const char* get_name() const override { return "cpu"; }
  bool uses_host_memory() const override { return true; }
  std::shared_ptr<Data> load(const Input& input, const LayoutOptions&, bool is_single_precision) override;

  std::shared_ptr<double> allocate(Dimension, int columns) override;
  void copy(ArrayView source, ArrayView destination) override;
  void upload(const double* host, ArrayView destination) override;
  void download(ArrayView source, double* host) override;

  void read_row(ArrayView source, int64_t row, double* host) override;
  RowSums map_rows(const RowCall&) override;
  void reduce_columns(const ColumnReduction&, double* host) override;
  void compute_gram(ArrayView left, ArrayView right, ArrayView weights, double* host) override;
  void solve_quadratics(const QuadraticProblems&) override;

  ThreadPool& pool() { return pool_; }

 private:
  void copy_rows(const double* source, double* destination, ArrayView shape);

  ThreadPool pool_;
};

}  // namespace rml
