// The kernels' view of a zero expansion; see zero_expansion.hpp. The *primary* axis is the one whose indices
// each have a polynomial in the mean.
#pragma once

#include <cstdint>

namespace rml {

// Interpolation on [0, 1] at a number of Chebyshev nodes.
struct InterpolationRule {
  const double* nodes;  // padded to a multiple of kMaxLanes with copies of the last
  const double* basis;  // [node * kMaxNodeCount + degree]: the coefficients of the Lagrange polynomials
};

// The monomials in a factor's row, by degree. Those of one degree are ordered by their last variable.
struct MonomialLayout {
  const int32_t* offsets;        // of each degree; multiples of kMaxLanes
  const int32_t* prefix_counts;  // [degree * rank + a]: the monomials of that degree in the variables up to a
  const double* multinomials;    // each monomial's coefficient in a power of a sum; 0 for padding
};

struct ExpansionAxis {
  const uint8_t* node_counts;  // in the mean; 0 for an index that is summed exactly
  const double* factor;
  const double* factor_scales;  // bring a row into [0, 1], after a primary row is divided by its max_means
  const double* max_means;      // null on the secondary axis
  const double *dispersion, *dropout, *poisson_weight;  // null unless they are along this axis
};

template <class T>
struct ExpansionArguments {
  ExpansionAxis major, minor;
  int max_node_count;
  int dropout_node_count;  // for a dropout along the secondary axis; 1 if there is none
  double max_dropout;      // the range of those nodes
  bool is_gradient;        // or else the op's sums are expanded
  int term_count;          // the functions of the mean that are expanded
  int minor_term_count;  // those that have their own power sums: all if the minor axis is primary, or else 1
  const InterpolationRule* rules;  // by node count
  MonomialLayout monomials;
  // For each dropout node and minor term, a tile with a row for each monomial: the weighted sum over the
  // minor indices of that monomial times the factor's row.
  const T* power_sums;
  int64_t tile_size;
};

}  // namespace rml
