#pragma once

#include "fit/model.hpp"

namespace rml {

enum class Norm { l1, l2, none };

Vector get_column_norms(const Array& factor, Norm norm);

// The reciprocals of the positive values, and 0 for the others.
inline Vector invert_positive(const Vector& values) {
  return (values.array() > 0).select(values.cwiseInverse(), 0);
}

// Makes `solution`, which has d folded in, the model's factor on `axis`, and moves its column norms to d.
// A column of zeros gets d = 0 and, with `retains_directions`, its last direction, from which the other
// half-step can recover it.
void normalize_factor(Model& model, Axis axis, const Array& solution, Norm norm, bool retains_directions);

// The maximum relative change of a factor, in the L1 norm.
double get_factor_change(const Model& before, const Model& after);

// The model with `fraction` of its mean replaced by a constant, so that no count is impossible.
Model add_background_mean(const Model& model, double background, double fraction);

}  // namespace rml
