#pragma once

#include "fit/mapped_data.hpp"
#include "fit/model.hpp"

namespace rml {

// Multiplies the mean of entry (i, j) by exp(coefficients[i] . z[j]), where the covariates z are constant
// within each block of the data: a batch effect. The coefficients have a row for each row of the data.
class LogLinearEffect {
 public:
  static constexpr double kMaxCoefficient = 10;  // reached by a row without counts in some block

  // `design` has the covariates of each block, and each of its columns has a range of 1.
  LogLinearEffect(MappedData& data, Matrix design);

  // Makes the data's passes include the effect.
  void apply(const Array& coefficients) const;
  // One damped Newton step of the loss of `config`, which needs one pass. The coefficients must be applied,
  // and stay so. The step is short, but not evaluated.
  void take_step(KernelConfig config, const Model& model, const Array& coefficients) const;

 private:
  MappedData& data_;
  const Matrix design_;
};

}  // namespace rml
