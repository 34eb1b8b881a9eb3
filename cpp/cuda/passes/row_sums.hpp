#pragma once

#include "cuda/storage/structure.hpp"

namespace rml::cuda {

// Where the segments of a batch write their sums. Kernels leave inactive rows unchanged.
struct SumsView {
  Batch batch;
  int width;
  double* rows;               // of the batch
  double* partial;            // for the segments of split rows
  const double* active_mask;  // of all rows; null if all are active

  __host__ __device__ bool is_active(int64_t row) const { return !active_mask || active_mask[row] != 0; }
  __host__ __device__ double* get_destination(const Segment& segment) const {
    return segment.slot < 0 ? rows + (segment.row - batch.first_row) * width
                            : partial + (segment.slot - batch.first_slot) * width;
  }
};

void add_partial_sums(Context& context, const SumsView& sums);

// Calls write(view), which launches kernels that write all `width` sums of each active segment. Then adds up
// the segments of each row, in order.
template <class Write>
void compute_row_sums(Context& context, const Batch& batch, int width, double* rows,
                      const double* active_mask, Write write) {
  const Buffer<double> partial = context.allocate<double>(batch.slot_count * width);
  const SumsView sums{batch, width, rows, partial.get(), active_mask};
  write(sums);
  add_partial_sums(context, sums);
}

}  // namespace rml::cuda
