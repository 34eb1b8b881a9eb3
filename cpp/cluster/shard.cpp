#include "cluster/shard.hpp"

#include <numeric>

#include "cpu/eigen_map.hpp"

namespace rml::cluster {

ShardPanels::ShardPanels(std::vector<Input> inputs, Axis axis, int64_t offset, int threads)
    : inputs_(std::move(inputs)),
      axis_(axis),
      offset_(offset),
      backend_(std::make_shared<CpuBackend>(threads)) {
  for (const Input& input : inputs_)
    bounds_.push_back(size() + (input.axis == axis ? input.major_count : input.minor_count));
}

void ShardPanels::update_layouts(const PassHeader& header, std::shared_ptr<Layouts>& layouts) {
  const auto matches = [&](const std::shared_ptr<Layouts>& candidate) {
    return candidate && candidate->options == header.layout_options &&
           candidate->is_single_precision == header.is_single_precision;
  };
  if (matches(layouts)) return;
  layouts.reset();
  if (!matches(last_layouts_)) {
    last_layouts_.reset();
    Layouts loaded{header.layout_options, header.is_single_precision, {}};
    for (const Input& input : inputs_)
      loaded.panels.push_back(backend_->load(input, loaded.options, loaded.is_single_precision));
    last_layouts_ = std::make_shared<Layouts>(std::move(loaded));
  }
  layouts = last_layouts_;
}

ArrayView ShardSession::get_array(ResidentArray resident) {
  if (!resident.id) return {};
  Array& array = arrays_[resident.id];
  if (!array) array = Array(backend_, {panels_.axis(), panels_.size()}, int(resident.columns));
  return array;
}

ArrayView ShardSession::allocate_scratch(Dimension dimension, int columns) {
  void* const memory = panels_.scratch().allocate(dimension.size * columns * sizeof(double));
  return {static_cast<double*>(memory), dimension.axis, dimension.size, columns};
}

Writer ShardSession::execute(Reader commands, Reader slices) {
  Writer reply;
  const auto read_array = [&] { return get_array(commands.read<ResidentArray>()); };
  const auto write_reply = [&](ArrayView values) { write_rows(reply, values, {}, false, backend_.pool()); };
  while (!commands.is_empty()) {
    panels_.scratch().release_all();
    switch (commands.read<Command>()) {
      case Command::release:
        arrays_.erase(commands.read<uint64_t>());
        break;
      case Command::copy: {
        const ArrayView source = read_array();
        backend_.copy(source, read_array());
        break;
      }
      case Command::upload:
        read_rows(slices, read_array(), backend_.pool());
        break;
      case Command::fill_indices: {
        const ArrayView indices = read_array();
        std::iota(indices.data, indices.data + indices.rows, double(panels_.offset()));
        break;
      }
      case Command::map_rows:
        map_rows(commands);
        break;
      case Command::run_pass:
        run_pass(commands, slices, reply);
        break;
      case Command::download:
        write_reply(read_array());
        break;
      case Command::sample_rows: {
        const ArrayView source = read_array();
        const int64_t first = commands.read<int64_t>() - panels_.offset(), stride = commands.read<int64_t>();
        RowSelection rows(std::in_place);
        for (int64_t row = first; row < source.rows; row += stride) {
          if (row >= 0) rows->push_back(row);
        }
        reply.write(static_cast<int64_t>(rows->size()));
        write_rows(reply, source, rows, false, backend_.pool());
        break;
      }
      case Command::read_row_sums:
        write_reply({row_sums_.data(), kRows, 1, kMaxRowSums});
        break;
      case Command::reduce_columns: {
        const ColumnReduction reduction{commands.read<Reduction>(), read_array(), read_array(), read_array()};
        const ArrayView result = allocate_scratch({kRows, 1}, reduction.values.columns);
        backend_.reduce_columns(reduction, result.data);
        write_reply(result);
        break;
      }
      case Command::compute_gram: {
        const ArrayView left = read_array(), right = read_array(), weights = read_array();
        const ArrayView result = allocate_scratch({kRows, left.columns}, right.columns);
        backend_.compute_gram(left, right, weights, result.data);
        write_reply(result);
        break;
      }
      default:
        throw std::invalid_argument("a message from the client has an unknown command");
    }
  }
  return reply;
}

void ShardSession::map_rows(Reader& commands) {
  const int operation = commands.read<int>();
  const auto parameters = commands.read_vector<std::byte>();
  RowCall call{operation, parameters.data(), panels_.size(), {}};
  std::vector<double> constants[kMaxOperands];
  for (int index = 0; index < kMaxOperands; ++index) {
    if (const ArrayView array = get_array(commands.read<ResidentArray>())) {
      call.operands[index] = {array.data, array.columns, array.columns};
    } else if (auto& values = constants[index] = commands.read_vector<double>(); !values.empty()) {
      call.operands[index] = {values.data(), 0, int(values.size()), true};
    }
  }
  row_sums_ = backend_.map_rows(call);
}

// Reads what ClusterData::send_pass() writes.
void ShardSession::run_pass(Reader& commands, Reader& slices, Writer& reply) {
  const auto header = commands.read<PassHeader>();
  const auto kernel_name = commands.read_vector<char>();
  const auto kernel_options = commands.read_vector<std::byte>();
  std::vector<int64_t> totals(header.total_count);
  Pass pass{.config = header.config, .axis = header.axis, .totals = totals};
  if (!kernel_name.empty()) pass.registered_kernel = find_kernel_({kernel_name.begin(), kernel_name.end()});
  pass.kernel_options = kernel_options.data();
  std::vector<std::vector<double>> constants;
  for (auto* values : get_spans(pass)) *values = constants.emplace_back(commands.read_vector<double>());
  RowSelection active_rows;
  if (commands.read<bool>()) active_rows = commands.read_vector<int64_t>();

  ThreadPool& pool = backend_.pool();
  std::vector<ArrayView> returned;
  for_each_array(pass, [&](ArrayView& array, Axis, ArrayRole role) {
    const auto [resident, dimension] = commands.read<ArrayHeader>();
    array = get_array(resident);
    if (array || dimension.size == 0) return;
    const bool is_sliced = dimension.axis == panels_.axis();
    array = allocate_scratch({dimension.axis, is_sliced ? panels_.size() : dimension.size},
                             int(resident.columns));
    if (role == ArrayRole::output) return returned.push_back(array);
    if (role == ArrayRole::per_major && !is_sliced)
      return read_rows({&commands, 1}, array, active_rows, pool);
    read_rows(is_sliced ? slices : commands, array, pool);
  });

  panels_.update_layouts(header, layouts_);
  run_on_panels(pass);
  for (const ArrayView output : returned)
    write_rows(reply, output, active_rows, header.allows_rounded_outputs(), pool);
  for (const int64_t total : totals) reply.write(total);
}

void ShardSession::run_on_panels(const Pass& full) {
  const Axis axis = panels_.axis();
  const bool adds_panels = full.axis != axis && layouts_->panels.size() > 1;
  const auto allocate_partial = [&](ArrayView output) {
    return adds_panels && output ? allocate_scratch({output.axis, output.rows}, output.columns) : ArrayView();
  };
  const ArrayView partial_sums = allocate_partial(full.sums),
                  partial_solution = allocate_partial(full.solution);
  std::vector<int64_t> partial_totals(full.totals.size());
  for (size_t index = 0; index < layouts_->panels.size(); ++index) {
    const int64_t begin = panels_.bounds()[index], end = panels_.bounds()[index + 1];
    Pass pass = full;
    for_each_array(pass, [&](ArrayView& array, Axis array_axis, ArrayRole) {
      if (array && array_axis == axis) array = slice_rows(array, begin, end);
    });
    const bool is_partial = adds_panels && index > 0;
    if (is_partial) pass.sums = partial_sums, pass.solution = partial_solution;
    if (pass.config.op == Op::product) pass.model.factor[pass.axis] = pass.solution;
    pass.config.holdout = offset_holdout(pass.config.holdout, axis, panels_.offset() + begin);
    pass.totals = partial_totals;
    layouts_->panels[index]->run(pass);

    std::ranges::transform(full.totals, partial_totals, full.totals.begin(), std::plus());
    for (const auto& outputs : {std::pair{full.sums, partial_sums}, {full.solution, partial_solution}}) {
      if (!is_partial || !outputs.first) continue;
      Slices(outputs.first.rows, outputs.first.columns)
          .run(backend_.pool(), [&](int64_t, int64_t first, int64_t count, int) {
            map_matrix(outputs.first).middleRows(first, count) +=
                map_matrix(outputs.second).middleRows(first, count);
          });
    }
  }
}

}  // namespace rml::cluster
