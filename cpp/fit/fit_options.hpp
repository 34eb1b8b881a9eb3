#pragma once

#include "fit/constraints.hpp"
#include "fit/dispersion.hpp"
#include "fit/dropout.hpp"
#include "fit/factor_prior.hpp"

namespace rml {

// The table of KernelArguments::score_bias, for a Huber threshold and the squared Pearson residuals' mean.
using TabulateBias = std::function<Matrix(double threshold, double dispersion)>;

// In the units of the data that the back end holds.
struct FitOptions {
  LossConfig loss;
  LoopOptions loop;
  Norm norm = Norm::l1;
  std::array<UpdateOptions, 2> updates;  // of the factor on each axis
  std::optional<ConstraintOptions> constraints;
  std::optional<Penalties> fixed_penalties;  // in a one-sided fit
  std::array<bool, 2> may_zero_factors{};    // by a penalty
  std::array<bool, 2> estimates_prior{};
  PriorTerms fixed_prior;  // in a one-sided fit
  // Under squared error, the data less offset[kRows] * offset[kColumns]' is fitted.
  std::array<Array, 2> offset;
  double offset_square_change = 0;  // what that adds to the data's sum of squares
  DispersionOptions dispersion;
  std::optional<Axis> dropout_axis;
  int dropout_steps = 1;
  DropoutPrior dropout_prior;  // the start, unless the fit is one-sided
  double huber_delta = 0;      // 0 means not robust
  std::optional<double> fixed_residual_scale;
  TabulateBias tabulate_bias;
  double robust_dispersion = 0;  // with a fixed residual scale
  bool reports_optimality = false;
  bool starts_from_poisson = false;
  std::optional<uint64_t> alternative_start_seed;  // of an anchor start, which competes with the caller's
  bool is_warm_start = false;                      // the model comes from a fit of the same data
  bool may_promote_precision = true;

  bool has_custom_update() const { return constraints || fixed_penalties; }
};

}  // namespace rml
