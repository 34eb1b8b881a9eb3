#include "cluster/data.hpp"

#include "cpu/eigen_map.hpp"

namespace rml::cluster {
namespace {

RowSelection list_active_rows(ArrayView active_mask) {
  if (!active_mask) return std::nullopt;
  std::vector<int64_t> rows;
  for (int64_t row = 0; row < active_mask.rows; ++row) {
    if (active_mask.data[row] != 0) rows.push_back(row);
  }
  return std::ssize(rows) == active_mask.rows ? RowSelection() : rows;
}

}  // namespace

// By rows, only least squares on complete data has one: all rows share a Gram matrix.
bool ClusterData::has_update_kernel(const KernelConfig& config, Axis axis) const {
  const LayoutOptions& layout = options_.layout_options;
  return axis == kColumns || (config.op == Op::least_squares && config.holdout.part == Holdout::Part::all &&
                              layout.layout != Layout::implicit_missing && !layout.stores_missing);
}

void ClusterData::run(const Pass& pass) {
  check_shapes(pass, *this);
  if (pass.axis == kColumns) return send_pass(*columns_, pass);
  if (pass.registered_kernel && !rows_) {
    const auto host = std::static_pointer_cast<CpuBackend>(columns_->host().shared_from_this());
    rows_ = std::make_shared<Connection>(options_.open_row_shards(), host);
  }
  // Once they exist, the row shards save the column shards a second layout.
  if (rows_) {
    HostCopies copies(*columns_);
    send_pass(*rows_, copies.get(pass));
    return copies.upload_written();
  }
  if (pass.config.op != Op::least_squares && pass.config.op != Op::newton_step)
    return send_pass(*columns_, pass);
  if (!has_update_kernel(pass.config, kRows))
    throw std::logic_error("this update by rows does not add over column shards; use update_factor()");
  solve_rows_with_shared_gram(pass);
}

// Shard::run_pass() reads what this writes.
void ClusterData::send_pass(Connection& connection, Pass pass) {
  if (pass.config.op == Op::product) pass.model.factor[pass.axis] = {};  // not read
  const bool is_summed = pass.axis != connection.axis();
  const bool is_update = !is_summed && pass.totals.empty() && connection.is_resident(pass.sums) &&
                         (!pass.solution || connection.is_resident(pass.solution));
  HostCopies copies(connection);
  for_each_array(pass, [&](ArrayView& array, Axis axis, ArrayRole role) {
    const bool is_output = role == ArrayRole::output;
    if (is_output ? !is_update : axis != connection.axis()) array = copies.get(array, !is_output, is_output);
  });

  Message query = connection.create_message();
  Message& message = is_update ? connection.get_updates() : query;
  Writer& commands = message.commands;
  ThreadPool& pool = connection.host().pool();
  commands.write(Command::run_pass, PassHeader{pass.config, pass.axis, options_.layout_options,
                                               options_.is_single_precision, pass.totals.size()});
  const KernelName kernel =
      pass.registered_kernel ? options_.get_kernel_name(pass.registered_kernel) : KernelName();
  commands.write_span<char>(kernel.name);
  commands.write_span(Bytes(static_cast<const std::byte*>(pass.kernel_options), kernel.option_bytes));
  for (const auto* values : get_spans(pass)) commands.write_span(*values);
  // The later rounds of a line search have few active rows.
  const RowSelection active_rows = is_summed ? list_active_rows(pass.active_mask) : std::nullopt, all_rows;
  commands.write(active_rows.has_value());
  if (active_rows) commands.write_span<int64_t>(*active_rows);

  for_each_array(pass, [&](ArrayView array, Axis axis, ArrayRole role) {
    const ResidentArray resident{connection.find(array.data).id, array.columns};
    commands.write(ArrayHeader{resident, {axis, array ? array.rows : 0}});
    if (!array || resident.id || role == ArrayRole::output) return;
    // The kernels round the fixed factor to their precision.
    const bool allows_rounding = role == ArrayRole::fixed_factor && options_.is_single_precision;
    if (axis == connection.axis()) return connection.write_slices(message, array, allows_rounding);
    write_rows(commands, array, role == ArrayRole::per_major ? active_rows : all_rows, allows_rounding, pool);
  });
  if (is_update) return;

  Replies replies = connection.run_query(std::move(query));
  for (const ArrayView output : {pass.sums, pass.solution}) {
    if (!output) continue;
    is_summed ? read_rows(replies.readers, output, active_rows, pool)
              : connection.read_slices(replies, output);
  }
  std::ranges::fill(pass.totals, 0);
  for (Reader& reader : replies.readers) {
    for (int64_t& total : pass.totals) total += reader.read<int64_t>();
  }
  copies.upload_written();
}

// The normal equations become the penalties of the CPU's kernel, on a matrix of one empty column.
void ClusterData::solve_rows_with_shared_gram(const Pass& original) {
  const int rank = original.model.rank();
  const int64_t row_count = size(kRows);
  const ArrayView fixed = original.model.factor[kColumns];
  Matrix right_sides(row_count, rank), gram(rank, rank), zeros = Matrix::Zero(1, rank);
  Vector unused_sums(row_count);
  Pass product{.config = original.config,
               .axis = kRows,
               .model = {{{}, fixed}, original.model.d, {}, {}, {}},
               .sums = {unused_sums.data(), kRows, row_count, 1},
               .solution = {right_sides.data(), kRows, row_count, rank}};
  product.config.op = Op::product;
  send_pass(*columns_, product);
  backend().compute_gram(fixed, fixed, {}, gram.data());

  HostCopies copies(*columns_);
  Pass pass = original;
  pass.model = {{pass.model.factor[kRows], {zeros.data(), kColumns, 1, rank}}, pass.model.d, {}, {}, {}};
  pass = copies.get(pass);
  PenaltyArrays& penalties = pass.penalties;
  if (!penalties.gram.empty()) gram += Matrix::Map(penalties.gram.data(), rank, rank);
  Matrix linear_term = right_sides;
  if (penalties.linear_term) linear_term += map_matrix(penalties.linear_term);
  penalties.gram = {gram.data(), size_t(gram.size())};
  penalties.linear_term = {linear_term.data(), kRows, row_count, rank};

  const std::vector<int64_t> starts(row_count + 1);
  const int32_t index = 0;
  const float value = 0;
  columns_->host()
      .load({kRows, row_count, 1, starts.data(), &index, &value},
            {Layout::implicit_zero, false, ObservedZeros::all, 1}, options_.is_single_precision)
      ->run(pass);
  map_matrix(pass.sums).col(1) = map_matrix(pass.solution).cwiseProduct(right_sides).rowwise().sum();
  copies.upload_written();
}

}  // namespace rml::cluster
