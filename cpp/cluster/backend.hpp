#pragma once

#include "cluster/connection.hpp"

namespace rml::cluster {

// Keeps the arrays along the sharded axis on the shards, and all others in host memory. An operation that
// mixes the two kinds row by row runs on the host.
class ClusterBackend final : public Backend {
 public:
  ClusterBackend(std::shared_ptr<Connection> connection, int64_t other_axis_size)
      : connection_(std::move(connection)), host_(connection_->host()), other_axis_size_(other_axis_size) {}

  const char* get_name() const override { return "cluster"; }
  bool uses_host_memory() const override { return false; }
  // The matrix stays on the client.
  std::shared_ptr<Data> load(const Input& input, const LayoutOptions&, bool is_single_precision) override;

  std::shared_ptr<double> allocate(Dimension, int columns) override;
  void copy(ArrayView source, ArrayView destination) override;
  void upload(const double* host, ArrayView destination) override;
  void download(ArrayView source, double* host) override;
  void fill_indices(ArrayView destination) override;

  void read_row(ArrayView source, int64_t row, double* host) override;
  void sample_rows(ArrayView source, int64_t first, int64_t stride, double* host) override;
  RowSums map_rows(const RowCall&) override;
  void reduce_columns(const ColumnReduction&, double* host) override;
  void compute_gram(ArrayView left, ArrayView right, ArrayView weights, double* host) override;
  void solve_quadratics(const QuadraticProblems&) override;

 private:
  bool are_resident(std::initializer_list<ArrayView> arrays) const;
  ResidentArray find(ArrayView array) const { return connection_->find(array.data); }
  RowSums map_rows_on_host(RowCall);

  const std::shared_ptr<Connection> connection_;
  CpuBackend& host_;
  const int64_t other_axis_size_;
};

}  // namespace rml::cluster
