#pragma once

#include <string>

#include "cluster/connection.hpp"
#include "core/data.hpp"

namespace rml::cluster {

// A registered kernel as another process can find it.
struct KernelName {
  std::string name;
  size_t option_bytes = 0;
};

// A matrix in column shards. A pass by columns runs within each shard, and the sums of a pass by rows are
// added over the shards. Only a registered kernel by rows needs a second copy, in row shards.
class ClusterData final : public Data {
 public:
  struct Options {
    LayoutOptions layout_options;
    bool is_single_precision;
    std::function<ShardSet()> open_row_shards;
    std::function<KernelName(const RegisteredKernel*)> get_kernel_name;
  };

  // `backend` is the connection's host, or a ClusterBackend on the connection.
  ClusterData(Backend& backend, int64_t row_count, std::shared_ptr<Connection> columns, Options options)
      : Data(backend, {{row_count, columns->size()}, kColumns}),
        columns_(std::move(columns)),
        options_(std::move(options)) {}

  void run(const Pass& pass) override;
  bool has_fused_newton_step() const override { return true; }
  bool has_update_kernel(const KernelConfig&, Axis) const override;
  bool is_single_precision() const override { return options_.is_single_precision; }
  void promote_precision() override { options_.is_single_precision = false; }

 private:
  void send_pass(Connection&, Pass);
  void solve_rows_with_shared_gram(const Pass&);

  const std::shared_ptr<Connection> columns_;
  std::shared_ptr<Connection> rows_;
  Options options_;
};

}  // namespace rml::cluster
