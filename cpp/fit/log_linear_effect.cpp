#include "fit/log_linear_effect.hpp"

#include <stdexcept>

namespace rml {

LogLinearEffect::LogLinearEffect(MappedData& data, Matrix design) : data_(data), design_(std::move(design)) {
  if (size_t(design_.rows()) != data.block_count())
    throw std::invalid_argument("the design must have a row for each block of the data");
}

void LogLinearEffect::apply(const Array& coefficients) const {
  if (coefficients.rows() != data_.size(kRows) || coefficients.columns() != design_.cols())
    throw std::invalid_argument("the coefficients do not match the shapes of the data and the design");
  data_.row_scales.clear();
  for (const auto& covariates : design_.rowwise())
    data_.row_scales.push_back(
        compute_rows(ComputeEffect{}, coefficients, 1, coefficients, Vector(covariates)));
}

void LogLinearEffect::take_step(KernelConfig config, const Model& model, const Array& coefficients) const {
  config.op = Op::linearize;
  const Array x = model.get_scaled_factor(kRows);
  const Array linearization =
      fill_array(data_.backend(), x.dimension(), get_linearization_size(coefficients.columns()), 0);
  for (size_t block = 0; block < data_.block_count(); ++block) {
    const Array sums = data_.compute_block_sums(block, {config, kRows, model});
    map_rows(AddEffectLinearization{}, linearization,
             compute_rows(ComputeMultiplierDerivatives{}, x, kMultiplierDerivatives, sums, x),
             Vector(design_.row(block)));
  }
  const Array target = coefficients;
  data_.backend().solve_quadratics(
      {linearization, target, {}, {.lower = -kMaxCoefficient, .upper = kMaxCoefficient}, false});
  map_rows(StepEffect{}, coefficients, target);
  apply(coefficients);
}

}  // namespace rml
