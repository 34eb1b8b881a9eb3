#include "core/data.hpp"

#include <stdexcept>

namespace rml {
namespace {

bool has_shape(ArrayView array, int64_t rows, int columns) {
  return array.rows == rows && array.columns == columns;
}

}  // namespace

Array Data::compute_sums(Pass pass) {
  Array sums(backend(), dimension(pass.axis), get_sum_count(pass.config, pass.model.rank()));
  pass.sums = sums;
  run(pass);
  return sums;
}

const DataSums& Data::get_data_sums(const KernelConfig& config, Axis axis) {
  DataSums& sums = cache_[{config.op, axis, is_single_precision(), config.has_non_integers, config.holdout}];
  if (sums.per_major) return sums;
  Array per_major = compute_sums({config, axis});
  backend().reduce_columns({Reduction::sum, per_major}, sums.totals.data());
  sums.per_major = std::move(per_major);
  return sums;
}

void check_model_shapes(const ModelView& model, const Data& data) {
  bool is_valid = model.rank() > 0;
  for (const Axis axis : {kRows, kColumns})
    is_valid &= has_shape(model.factor[axis], data.size(axis), model.rank());
  for (const ArrayView parameter : {model.dispersion, model.dropout, model.poisson_weight})
    is_valid &= !parameter || has_shape(parameter, data.size(parameter.axis), 1);
  if (model.dispersion && model.poisson_weight)
    is_valid &= model.dispersion.axis == model.poisson_weight.axis;
  if (!is_valid) throw std::invalid_argument("the model's arrays do not match the shape of the data");
}

void check_shapes(const Pass& pass, const Data& data) {
  if (needs_means(pass.config.op)) check_model_shapes(pass.model, data);
  const PenaltyArrays& penalties = pass.penalties;
  const int rank = pass.model.rank();
  const int64_t major_count = data.size(pass.axis);
  bool is_valid = pass.sums.rows == major_count;
  for (const ArrayView array : {penalties.linear_term, pass.trial, pass.solution})
    is_valid &= !array || has_shape(array, major_count, rank);
  for (const ArrayView array : {penalties.ridge, penalties.gram_weights, pass.active_mask})
    is_valid &= !array || has_shape(array, major_count, 1);
  for (const auto& [values, size] :
       {std::pair{penalties.gram, rank * rank},
        {penalties.weighted_gram, rank * rank},
        {penalties.dirichlet_rates, rank},
        {penalties.score_bias, kBiasDispersions.node_count * kBiasMeans.node_count}})
    is_valid &= values.empty() || std::ssize(values) == size;
  is_valid &= pass.config.op != Op::step_excess || bool(pass.trial);
  is_valid &= penalties.weighted_gram.empty() || bool(penalties.gram_weights);
  if (!is_valid) throw std::invalid_argument("the pass's arrays do not match the shape of the data");
}

}  // namespace rml
