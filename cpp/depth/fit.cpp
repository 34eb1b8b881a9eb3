#include "depth/fit.hpp"

#include "cpu/dispatch.hpp"
#include "cpu/sources/compressed_blocks.hpp"

RML_DECLARE_PER_INSTRUCTION_SET(rml::DepthKernels, depth_kernels)

namespace rml {
namespace {

CompressedBlocks<double> compress_by_gene(const Input& counts, ThreadPool& pool) {
  CompressedBlocks<double> blocks(counts, {Layout::implicit_zero, false, ObservedZeros::all, 1}, pool,
                                  InputArrays::borrowed);
  if (counts.axis == kRows) return blocks;
  return CompressedBlocks<double>(blocks, pool);
}

// A sparse gene may still need a pass over all cells, and signals are polled only between tasks.
std::vector<Block<double>> split_into_tasks(const CompressedBlocks<double>& genes,
                                            const DepthDesign& design) {
  const QuadraturePoints& points = design.rules[0].points;
  const int64_t gene_cost = (points.stride + design.columns * int64_t{design.columns}) * design.varying_count;
  const int max_genes = static_cast<int>(std::max<int64_t>(1, (1 << 17) / gene_cost));
  std::vector<Block<double>> tasks;
  for (Block<double> remaining : genes.blocks()) {
    for (; remaining.count > 0; remaining.count -= max_genes, remaining.first += max_genes) {
      tasks.push_back(remaining);
      tasks.back().count = std::min(max_genes, remaining.count);
      remaining.start += tasks.back().count;
    }
  }
  return tasks;
}

}  // namespace

void fit_depth(const Input& counts, const DepthDesign& design, const DepthFits& fits, ThreadPool& pool) {
  const CompressedBlocks<double> genes = compress_by_gene(counts, pool);
  const std::vector<Block<double>> tasks = split_into_tasks(genes, design);
  std::vector<Scratch> scratch(pool.size());
  pool.run(std::ssize(tasks), [&](int64_t task, int worker) {
    scratch[worker].release_all();
    RML_SELECT_FOR_INSTRUCTION_SET(depth_kernels).fit(design, tasks[task], fits, scratch[worker]);
  });
}

}  // namespace rml
