// Runs the solver on one problem for each row. `Problems` has two members:
//
//   bool load(row, solver)   writes the problem, and returns whether it is to be solved
//   void store(row, solver)  writes the result
#pragma once

#include "cuda/solver/quadratic_solver.cuh"

namespace rml::cuda {

template <class T, class Problems, bool UsesSharedMemory>
__global__ void solve_problems(const Problems problems, const Solver options, int rank, int64_t row_count,
                               char* global_workspace) {
  extern __shared__ __align__(16) char shared_workspace[];
  const size_t bytes = QuadraticSolver<T>::get_workspace_bytes(rank);
  char* const workspace = UsesSharedMemory ? shared_workspace + threadIdx.x / kWarpSize * unsigned(bytes)
                                           : global_workspace + get_warp_index() * bytes;
  for (int64_t row = get_warp_index(); row < row_count; row += get_thread_count() / kWarpSize) {
    QuadraticSolver<T> solver(workspace, rank);
    if (problems.load(row, solver)) {
      solver.solve(options);
      problems.store(row, solver);
    }
    __syncwarp();
  }
}

template <class T, class Problems>
void solve_rows(Context& context, const Problems& problems, const Solver& options, int rank,
                int64_t row_count) {
  const int64_t bytes = QuadraticSolver<T>::get_workspace_bytes(rank);
  if (bytes <= context.max_shared_bytes()) {
    // A multiprocessor holds at most 32 blocks, so small problems share one.
    constexpr int64_t kMaxBytesToShare = 6 << 10;
    const int warp_count = bytes <= kMaxBytesToShare ? 2 : 1;
    const auto kernel = solve_problems<T, Problems, true>;
    RML_CUDA_CALL(cudaFuncSetAttribute, kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                  context.max_shared_bytes());
    const Grid grid{unsigned(divide_up(row_count, warp_count)), warp_count * kWarpSize,
                    size_t(warp_count * bytes)};
    return launch(context, kernel, grid, problems, options, rank, row_count, nullptr);
  }
  const int64_t warp_count = std::min(row_count, divide_up(context.options().max_batch_bytes, bytes));
  const Buffer<char> workspace = context.allocate<char>(warp_count * bytes);
  launch(context, solve_problems<T, Problems, false>, {unsigned(warp_count), kWarpSize}, problems, options,
         rank, row_count, workspace.get());
}

}  // namespace rml::cuda
