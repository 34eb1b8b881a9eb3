// The row operations of fit/mapped_data.cpp. With an `index`, the other side's operands are whole arrays
// (with a stride of 0), and the index selects their row.
#pragma once

#include "losses/linearization.hpp"
#include "operations/row.hpp"

namespace rml {

RML_HD_INLINE Row select_row(Row values, Row index) {
  return index && values ? Row{values.data + int64_t(*index) * values.size, values.size} : values;
}

// result = scale * (values * d, offset). Absent scales are 1.
struct GatherRows {
  RML_HOST_DEVICE void operator()(Row result, Row index, Row all_values, Row d, Row all_offsets,
                                  Row all_scales) const {
    const Row values = select_row(all_values, index), offset = select_row(all_offsets, index);
    const double scale = all_scales ? *select_row(all_scales, index) : 1;
    for (int a = 0; a < values.size; ++a) result[a] = scale * values[a] * (d ? d[a] : 1);
    for (int a = 0; a < offset.size; ++a) result[values.size + a] = scale * offset[a];
  }
};

struct ScatterSums {
  RML_HOST_DEVICE void operator()(Row sums, Row index, Row all_totals) const {
    const Row total = select_row(all_totals, index);
    for (int a = 0; a < sums.size; ++a) total[a] += sums[a];
  }
};

// Adds a linearization in the coefficients of GatherRows to one in its `values * d`.
struct ScatterLinearization {
  int gathered_rank, rank;

  RML_HOST_DEVICE void operator()(Row sums, Row index, Row all_totals, Row all_scales) const {
    const Linearization source{sums.data, gathered_rank}, total{select_row(all_totals, index).data, rank};
    const double scale = all_scales ? *select_row(all_scales, index) : 1, square = scale * scale;
    total.information() += source.information();
    for (int a = 0; a < rank; ++a) total.gradient()[a] += scale * source.gradient()[a];
    const double* const hessian = &source.hessian(0, 0);
    double* const total_hessian = &total.hessian(0, 0);
    for (int n = 0; n < rank * (rank + 1) / 2; ++n) total_hessian[n] += square * hessian[n];
  }
};

// Copies `values` to the columns from `first` on.
struct AssignColumns {
  int first;

  RML_HOST_DEVICE void operator()(Row result, Row values) const {
    for (int a = 0; a < values.size; ++a) result[first + a] = values[a];
  }
};

}  // namespace rml
