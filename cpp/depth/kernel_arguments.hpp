// The interface to the depth models' SIMD kernels. As in cpu/kernel_arguments.hpp, no inline code.
#pragma once

#include "cpu/kernel_arguments.hpp"

namespace rml {

// Weighted points of the design, in runs that each belong to one group of cells.
struct QuadraturePoints {
  int64_t run_count;
  const int64_t* start;  // run_count + 1 offsets
  const int32_t* group;  // of each run
  int64_t stride;        // at least kMaxLanes beyond the last point
  const double* weight;
  const double* values;  // varying_count x stride
};

// A sum over `points` equals the sum over all cells if the absolute derivative of the log mean with respect
// to log depth is at most `max_steepness`.
struct QuadratureRule {
  QuadraturePoints points;
  double max_steepness;
};

// The columns are those that are constant within each group, ending with the intercept, and then those that
// vary from cell to cell, ending with the log depth.
struct DepthDesign {
  int columns, varying_count;
  bool is_offset;  // the last coefficient is fixed at 1

  // The constant columns' non-zeros, group by group and ascending.
  const int64_t* group_start;
  const int32_t* group_column;
  const double* group_value;

  int64_t cells, group_count;
  const int32_t* group_of_cell;
  const double* cell_values;    // cells x varying_count
  const QuadratureRule* rules;  // the last has one point per cell, and is exact at any steepness

  const double* max_abs;    // the maximum absolute value of each column
  const double* steepness;  // the maximum absolute derivative of each column in log depth
  const double* origin;     // the row whose log mean is reported as the intercept
  double total_depth;       // the sum of exp(last column)

  int level_count;
  const double* level_direction;  // level_count x columns: coefficients of each level's indicator
};

// Each array has a row for every gene.
struct DepthFits {
  const double* fixed_alpha;  // null if alpha is estimated
  double *coefficients, *standard_errors;
  double *alpha, *log_likelihood, *total;
  int64_t* nonzeros;
  bool *converged, *has_empty_level;
};

enum class DepthScore { log_pmf, deviance };

struct DepthKernels {
  // The block's major axis is genes. Its layout is implicit_zero, without missing values.
  void (*fit)(const DepthDesign&, const Block<double>&, const DepthFits&, Arena&);
  void (*score_gene)(DepthScore, int64_t cells, const double* counts, const double* log_means, double alpha,
                     double* scores);
};

}  // namespace rml
