#include "cuda/arrays/map_rows.hpp"

#include "cuda/arrays/reductions.hpp"
#include "cuda/runtime/transfer.hpp"
#include "cuda/runtime/warp.cuh"
#include "operations/registry.hpp"

namespace rml::cuda {
namespace {

struct Operands {
  Operand values[kMaxOperands];
};

// One thread for each row. Each warp writes its sums to one row of `partial_sums`.
template <class Operation>
__global__ void apply_operation(const Operation operation, const Operands operands, int64_t row_count,
                                double* partial_sums) {
  double sums[kMaxRowSums] = {};
  if (const int64_t row = get_thread_index(); row < row_count)
    apply_to_row(operation, operands.values, row, sums);
  if constexpr (kRowSumCount<Operation> > 0) {
    for (int n = 0; n < kRowSumCount<Operation>; ++n) {
      const double sum = sum_lanes(sums[n]);
      if (get_lane() == 0) partial_sums[get_warp_index() * kRowSumCount<Operation> + n] = sum;
    }
  }
}

// Uploads the constants in one transfer, and points `operands` to them.
Buffer<double> upload_constants(Context& context, const RowCall& call, Operands& operands) {
  std::vector<double> constants;
  for (const Operand& operand : call.operands) {
    if (operand.is_constant) constants.insert(constants.end(), operand.data, operand.data + operand.size);
  }
  Buffer<double> buffer = upload_values<double>(context, constants);
  double* next = buffer.get();
  for (int n = 0; n < kMaxOperands; ++n) {
    Operand& operand = operands.values[n] = call.operands[n];
    if (operand.is_constant) operand.data = std::exchange(next, next + operand.size);
  }
  return buffer;
}

}  // namespace

RowSums map_rows(Context& context, const RowCall& call) {
  Operands operands;
  const Buffer<double> constants = upload_constants(context, call, operands);
  // Blocks of one warp distribute a few thousand rows over all the multiprocessors.
  const int64_t warp_count = divide_up(call.rows, kWarpSize);
  return visit_operation(call, [&]<class Operation>(const Operation& operation) {
    constexpr int sum_count = kRowSumCount<Operation>;
    const Buffer<double> partial_sums = context.allocate<double>(warp_count * sum_count);
    launch(context, apply_operation<Operation>, {unsigned(warp_count), kWarpSize}, operation, operands,
           call.rows, partial_sums.get());
    RowSums sums{};
    if (sum_count > 0)
      reduce_columns_to_host(context, {Reduction::sum, {partial_sums.get(), kRows, warp_count, sum_count}},
                             sums.data());
    return sums;
  });
}

}  // namespace rml::cuda
