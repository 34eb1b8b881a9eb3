#include "cluster/backend.hpp"

#include "core/data.hpp"
#include "operations/registry.hpp"

namespace rml::cluster {
namespace {

// A matrix in the client's memory, such as a graph.
class ClientData final : public Data {
 public:
  ClientData(Backend& backend, Connection& connection, std::shared_ptr<Data> data)
      : Data(backend, {{data->size(kRows), data->size(kColumns)}, data->preferred_axis()}),
        connection_(connection),
        data_(std::move(data)) {}

  void run(const Pass& pass) override {
    HostCopies copies(connection_);
    data_->run(copies.get(pass));
    copies.upload_written();
  }

  bool has_fused_newton_step() const override { return true; }
  bool is_single_precision() const override { return data_->is_single_precision(); }
  void promote_precision() override { data_->promote_precision(); }

 private:
  Connection& connection_;
  const std::shared_ptr<Data> data_;
};

}  // namespace

std::shared_ptr<Data> ClusterBackend::load(const Input& input, const LayoutOptions& layout_options,
                                           bool is_single_precision) {
  return std::make_shared<ClientData>(*this, *connection_,
                                      host_.load(input, layout_options, is_single_precision));
}

// An array from Python has no meaningful axis, so the size decides unless the matrix is square.
std::shared_ptr<double> ClusterBackend::allocate(Dimension dimension, int columns) {
  const bool is_sharded = dimension.size == connection_->size() &&
                          (dimension.axis == connection_->axis() || dimension.size != other_axis_size_);
  return is_sharded && dimension.size > 1 && columns > 0 ? connection_->allocate(columns)
                                                         : host_.allocate(dimension, columns);
}

bool ClusterBackend::are_resident(std::initializer_list<ArrayView> arrays) const {
  return connection_->is_resident(*arrays.begin()) &&
         std::ranges::all_of(arrays, [&](ArrayView array) { return !array || find(array).id; });
}

void ClusterBackend::copy(ArrayView source, ArrayView destination) {
  if (!find(source).id) return upload(source.data, destination);
  if (!find(destination).id) return download(source, destination.data);
  connection_->get_updates().commands.write(Command::copy, find(source), find(destination));
}

void ClusterBackend::upload(const double* host, ArrayView destination) {
  find(destination).id ? connection_->upload(host, destination) : host_.upload(host, destination);
}

void ClusterBackend::download(ArrayView source, double* host) {
  find(source).id ? connection_->download(source, host) : host_.download(source, host);
}

void ClusterBackend::fill_indices(ArrayView destination) {
  if (!find(destination).id) return host_.fill_indices(destination);
  connection_->get_updates().commands.write(Command::fill_indices, find(destination));
}

void ClusterBackend::read_row(ArrayView source, int64_t row, double* host) {
  sample_rows(source, row, source.rows, host);
}

void ClusterBackend::sample_rows(ArrayView source, int64_t first, int64_t stride, double* host) {
  if (!find(source).id) return host_.sample_rows(source, first, stride, host);
  Replies replies = connection_->run_query(Command::sample_rows, find(source), first, stride);
  for (Reader& reader : replies.readers) {
    const ArrayView samples{host, kRows, reader.read<int64_t>(), source.columns};
    read_rows(reader, samples, host_.pool());
    host += samples.size();
  }
}

RowSums ClusterBackend::map_rows(const RowCall& call) {
  const auto is_resident = [&](const Operand& operand) { return connection_->find(operand.data).id != 0; };
  const auto is_sendable = [&](const Operand& operand) { return !operand.stride || is_resident(operand); };
  if (call.rows != connection_->size() || !std::ranges::any_of(call.operands, is_resident) ||
      !std::ranges::all_of(call.operands, is_sendable))
    return map_rows_on_host(call);

  Writer& commands = connection_->get_updates().commands;
  commands.write(Command::map_rows, call.operation);
  bool has_sums = false;
  visit_operation(call, [&]<class Operation>(const Operation& operation) {
    static_assert(alignof(Operation) <= alignof(std::max_align_t));
    commands.write_span(std::as_bytes(std::span<const Operation>(&operation, 1)));
    has_sums = kRowSumCount<Operation> > 0;
    return RowSums{};
  });
  for (const Operand& operand : call.operands) {
    commands.write(connection_->find(operand.data));
    if (!is_resident(operand)) commands.write_span<double>({operand.data, size_t(operand.size)});
  }
  RowSums totals{};
  if (!has_sums) return totals;
  Replies replies = connection_->run_query(Command::read_row_sums);
  read_rows(replies.readers, {totals.data(), kRows, 1, kMaxRowSums}, {}, host_.pool());
  return totals;
}

// A call does not say which operands it writes, so all are uploaded again.
RowSums ClusterBackend::map_rows_on_host(RowCall call) {
  HostCopies copies(*connection_);
  for (Operand& operand : call.operands)
    operand.data = copies.get({operand.data, kRows, call.rows, operand.size}, true, true).data;
  const RowSums sums = host_.map_rows(call);
  copies.upload_written();
  return sums;
}

void ClusterBackend::reduce_columns(const ColumnReduction& reduction, double* host) {
  const auto& [kind, values, weights, reference] = reduction;
  if (!are_resident({values, weights, reference})) {
    HostCopies copies(*connection_);
    return host_.reduce_columns({kind, copies.get(values), copies.get(weights), copies.get(reference)}, host);
  }
  Replies replies =
      connection_->run_query(Command::reduce_columns, kind, find(values), find(weights), find(reference));
  const int64_t shard_count = std::ssize(replies.readers);
  std::vector<double> buffer(shard_count * values.columns);
  const ArrayView partial{buffer.data(), kRows, shard_count, values.columns};
  for (int64_t shard = 0; shard < shard_count; ++shard)
    read_rows(replies.readers[shard], slice_rows(partial, shard, shard + 1), host_.pool());
  const bool is_extremum = kind == Reduction::max || kind == Reduction::min;
  host_.reduce_columns({is_extremum ? kind : Reduction::sum, partial}, host);
}

void ClusterBackend::compute_gram(ArrayView left, ArrayView right, ArrayView weights, double* host) {
  if (!are_resident({left, right, weights})) {
    HostCopies copies(*connection_);
    return host_.compute_gram(copies.get(left), copies.get(right), copies.get(weights), host);
  }
  Replies replies = connection_->run_query(Command::compute_gram, find(left), find(right), find(weights));
  read_rows(replies.readers, {host, kRows, left.columns, right.columns}, {}, host_.pool());
}

// Along the sharded axis a single term has a fused kernel, so only several terms need resident arrays here.
void ClusterBackend::solve_quadratics(const QuadraticProblems& problems) {
  HostCopies copies(*connection_);
  host_.solve_quadratics({copies.get(problems.linearization), copies.get(problems.x, true, true),
                          copies.get(problems.active_mask), problems.solver, problems.is_single_precision});
  copies.upload_written();
}

}  // namespace rml::cluster
