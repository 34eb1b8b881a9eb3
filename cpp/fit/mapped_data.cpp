#include "fit/mapped_data.hpp"

#include <deque>
#include <stdexcept>

#include "core/input.hpp"
#include "fit/arrays.hpp"
#include "fit/split_update.hpp"

namespace rml {
namespace {

bool updates_factor(const Pass& pass) {
  return pass.config.op == Op::least_squares || pass.config.op == Op::newton_step;
}

// With an index, the operand that lets a row operation address every row.
ArrayView to_indexed_operand(ArrayView array, ArrayView index) {
  if (array && index) array.rows = 1;
  return array;
}

}  // namespace

MappedData::MappedData(std::vector<ColumnBlock> blocks, int64_t column_count)
    : Data(blocks.at(0).data->backend(),
           {{blocks[0].data->size(kRows), column_count}, blocks[0].data->preferred_axis()}),
      blocks_(std::move(blocks)) {
  for (ColumnBlock& block : blocks_) {
    Array& columns = block.columns = block.columns.share_with(backend());
    const bool has_valid_columns = columns ? columns.rows() == block.data->size(kColumns) &&
                                                 reduce_columns(Reduction::min, columns)[0] >= 0 &&
                                                 reduce_columns(Reduction::max, columns)[0] < column_count
                                           : block.data->size(kColumns) == column_count;
    if (!has_valid_columns || block.data->size(kRows) != size(kRows))
      throw std::invalid_argument("a block does not match the shape of the matrix");
  }
}

void MappedData::promote_precision() {
  for (const ColumnBlock& block : blocks_) {
    if (block.data->is_single_precision()) block.data->promote_precision();
  }
}

bool MappedData::can_forward_update(Axis axis) const {
  if (blocks_.size() > 1 || offset[kRows]) return false;
  return axis == kRows ? row_scales.empty() : !blocks_[0].columns && !column_scale;
}

void MappedData::run(const Pass& pass) {
  check_shapes(pass, *this);
  if (updates_factor(pass) && !can_forward_update(pass.axis)) return run_split(pass);
  if (!can_forward_update(pass.axis)) {
    for (const ArrayView output : {pass.sums, pass.solution}) {
      if (output) map_rows(Fill{0}, borrow_array(backend(), output));
    }
  }
  for (size_t block = 0; block < blocks_.size(); ++block) run_block(block, pass);
}

Array MappedData::compute_block_sums(size_t block, Pass pass) {
  Array sums = fill_array(backend(), dimension(pass.axis), get_sum_count(pass.config, pass.model.rank()), 0);
  pass.sums = sums;
  run_block(block, pass);
  return sums;
}

void MappedData::run_split(const Pass& pass) {
  const Term term{*this, pass.config, pass.axis, pass.model};
  const Array losses = run_split_update({&term, 1}, pass.config.update, pass.penalties,
                                        borrow_array(backend(), pass.solution));
  map_rows(SelectColumns{}, borrow_array(backend(), pass.sums), losses);
}

void MappedData::run_block(size_t block, const Pass& pass) {
  Data& data = *blocks_[block].data;
  const Axis major = pass.axis;
  const bool has_mean = needs_means(pass.config.op) && pass.config.op != Op::product;
  const auto if_mean = [&](ArrayView array) { return has_mean ? array : ArrayView(); };
  const ArrayView indices[2] = {{}, blocks_[block].columns};
  const ArrayView scales[2] = {row_scales.empty() ? ArrayView() : if_mean(row_scales.at(block)),
                               if_mean(column_scale)};
  std::deque<Array> temporaries;
  const auto gather = [&](Axis axis, ArrayView values, std::span<const double> d = {},
                          ArrayView appended = {}, ArrayView scale = {}) -> ArrayView {
    const ArrayView index = indices[axis];
    if (!values || !(index || appended || scale || !d.empty())) return values;
    const Array& result =
        temporaries.emplace_back(backend(), data.dimension(axis), values.columns + appended.columns);
    map_rows(GatherRows{}, result, index, to_indexed_operand(values, index), d,
             to_indexed_operand(appended, index), to_indexed_operand(scale, index));
    return result;
  };

  Pass inner = pass;
  for (size_t earlier = 0; earlier < block; ++earlier)
    inner.config.holdout =
        offset_holdout(inner.config.holdout, kColumns, blocks_[earlier].data->size(kColumns));
  if (score_bias.size() > 0 && pass.config.huber_threshold > 0 && pass.config.op != Op::huber)
    inner.penalties.score_bias = to_span(score_bias);
  // The offset's columns have no d, so it is folded into the major factor.
  const bool has_offset = has_mean && offset[kRows];
  const Vector ones = Vector::Ones(pass.model.rank() + (has_offset ? offset[kRows].columns() : 0));
  if (has_offset) inner.model.d = to_span(ones);
  for (const Axis axis : {kRows, kColumns}) {
    const auto d = has_offset && axis == major ? pass.model.d : std::span<const double>();
    inner.model.factor[axis] = gather(axis, pass.model.factor[axis], d, if_mean(offset[axis]), scales[axis]);
  }
  for (ArrayView* parameter : {&inner.model.dispersion, &inner.model.dropout, &inner.model.poisson_weight})
    *parameter = gather(parameter->axis, *parameter);
  inner.active_mask = gather(major, pass.active_mask);
  inner.trial = gather(major, pass.trial, {}, if_mean(offset[major]), scales[major]);
  if (can_forward_update(major)) return data.run(inner);

  const ArrayView index = indices[major];
  const Array solution = pass.solution ? Array(backend(), data.dimension(major), pass.model.rank()) : Array();
  inner.solution = solution;
  const Array sums = data.compute_sums(inner);
  map_rows(ScatterSums{}, solution, index, to_indexed_operand(pass.solution, index));
  if (pass.config.op != Op::linearize)
    return map_rows(ScatterSums{}, sums, index, to_indexed_operand(pass.sums, index));
  map_rows(ScatterLinearization{inner.model.rank(), pass.model.rank()}, sums, index,
           to_indexed_operand(pass.sums, index), to_indexed_operand(scales[major], index));
}

}  // namespace rml
