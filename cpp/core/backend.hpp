// The boundary between the fit loop and the hardware. A back end owns the data and every array whose size
// grows with it. Within an iteration, nothing larger than rank x rank crosses this interface.
//
// Results must not depend on the thread count or on the order in which work is scheduled. A back end and its
// data serve one thread at a time.
#pragma once

#include <memory>

#include "core/layout_options.hpp"
#include "core/pass.hpp"
#include "core/row_call.hpp"

namespace rml {

class Data;

enum class Reduction { sum, abs_sum, square_sum, max, min, nonzero_count };

// Reduces each column of weights * (values - reference) under `sum`. The other sums apply their function
// before the weight; `max` and `min` take no weights.
struct ColumnReduction {
  Reduction kind;
  ArrayView values;
  ArrayView weights{};    // one column
  ArrayView reference{};  // of the shape of `values`
};

// For each active row, replaces x by the z that minimizes g'(z - x) + (z - x)' H (z - x) / 2 under `solver`.
// A coordinate on its lower bound with g >= 0 stays there.
struct QuadraticProblems {
  ArrayView linearization;  // g and H, in the layout of Op::linearize
  ArrayView x;
  ArrayView active_mask;
  Solver solver;
  bool is_single_precision;
};

class Backend : public std::enable_shared_from_this<Backend> {
 public:
  virtual ~Backend() = default;

  virtual const char* get_name() const = 0;
  // Whether its arrays are plain host memory, so that they can be shared without a copy.
  virtual bool uses_host_memory() const = 0;
  // `input` must outlive the result.
  virtual std::shared_ptr<Data> load(const Input& input, const LayoutOptions&, bool is_single_precision) = 0;

  // Uninitialized. The memory may outlive the back end.
  virtual std::shared_ptr<double> allocate(Dimension, int columns) = 0;
  virtual void copy(ArrayView source, ArrayView destination) = 0;
  // For set-up and results only.
  virtual void upload(const double* host, ArrayView destination) = 0;
  virtual void download(ArrayView source, double* host) = 0;
  // Sets each row of an array of one column to its index.
  virtual void fill_indices(ArrayView destination);

  virtual void read_row(ArrayView source, int64_t row, double* host) = 0;
  // Reads the rows first, first + stride, ... of `source`, up to its end.
  virtual void sample_rows(ArrayView source, int64_t first, int64_t stride, double* host);
  // Returns the sums that the operation adds to, over all rows.
  virtual RowSums map_rows(const RowCall&) = 0;
  // Writes one value for each column.
  virtual void reduce_columns(const ColumnReduction&, double* host) = 0;
  // Writes left' diag(weights) right, row-major. Absent weights are 1.
  virtual void compute_gram(ArrayView left, ArrayView right, ArrayView weights, double* host) = 0;
  virtual void solve_quadratics(const QuadraticProblems&) = 0;

  // Of uploads and downloads, counted by Array.
  int64_t transfer_count = 0;
};

}  // namespace rml
