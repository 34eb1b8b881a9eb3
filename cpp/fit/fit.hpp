#pragma once

#include "fit/fit_options.hpp"

namespace rml {

struct FitResult {
  Trace trace;
  double residual_scale = 0, robust_dispersion = 0;
  std::array<PriorTerms, 2> prior{};  // on each factor with d folded in
  DropoutPrior dropout_prior{};
  std::optional<double> optimality_residual{};
};

// Fits in the default mode. The model moves to the data's back end, and stays there.
FitResult fit_model(Data& data, Model& model, const FitOptions& options, const Observer& observe);

}  // namespace rml
