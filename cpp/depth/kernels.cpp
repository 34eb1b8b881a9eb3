// Compiled once for each instruction set.
#include "depth/gene_fit.hpp"
#include "depth/scores.hpp"

namespace rml::RML_ISA {
namespace depth {

static void fit_block(const DepthDesign& design, const Block<double>& block, const DepthFits& fits,
                      Arena& arena) {
  int64_t max_nonzeros = 0;
  for (int l = 0; l < block.count; ++l)
    max_nonzeros = max_value(max_nonzeros, block.start[l + 1] - block.start[l]);
  GeneFit fit(design, fits, max_nonzeros, arena);
  for (int l = 0; l < block.count; ++l) {
    const int64_t begin = block.start[l];
    fit.run(block.first + l, block.index + begin, block.value + begin, block.start[l + 1] - begin);
  }
}

}  // namespace depth

extern const DepthKernels depth_kernels{depth::fit_block, depth::score_gene};

}  // namespace rml::RML_ISA
