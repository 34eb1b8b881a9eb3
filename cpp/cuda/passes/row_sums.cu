#include "cuda/passes/row_sums.hpp"

#include "cuda/runtime/launch.cuh"

namespace rml::cuda {
namespace {

__global__ void add_slots(const SumsView sums) {
  const int64_t index = get_thread_index() / sums.width, column = get_thread_index() % sums.width;
  if (index >= sums.batch.split_row_count) return;
  const SplitRow split = sums.batch.split_rows[index];
  if (!sums.is_active(split.row)) return;
  const double* const partial =
      sums.partial + (split.first_slot - sums.batch.first_slot) * sums.width + column;
  double sum = 0;
#pragma unroll 8
  for (int64_t slot = 0; slot < split.slot_count; ++slot) sum += partial[slot * sums.width];
  sums.rows[(split.row - sums.batch.first_row) * sums.width + column] = sum;
}

}  // namespace

void add_partial_sums(Context& context, const SumsView& sums) {
  launch(context, add_slots, make_thread_grid(sums.batch.split_row_count * sums.width), sums);
}

}  // namespace rml::cuda
