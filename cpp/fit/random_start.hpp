// Starting values that are computed where the back end holds them.
#pragma once

#include "fit/arrays.hpp"

namespace rml {

inline Array list_indices(Backend& backend, Dimension dimension) {
  Array indices(backend, dimension, 1);
  backend.fill_indices(indices);
  return indices;
}

inline Array draw_uniforms(Backend& backend, Dimension dimension, int columns, DrawUniforms draw) {
  const Array indices = list_indices(backend, dimension);
  return compute_rows(draw, indices, columns, indices);
}

// A mean of 0 at a positive entry has no gradient. Returns the floor.
inline double raise_to_floor(const Array& factor) {
  const double floor = 1e-6 * sum_columns(factor).mean() / factor.rows();
  map_rows(Clamp{floor, kInfinity}, factor);
  return floor;
}

}  // namespace rml
