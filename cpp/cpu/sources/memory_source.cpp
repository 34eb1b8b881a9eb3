#include "cpu/sources/memory_source.hpp"

namespace rml {

MemorySource::MemorySource(CpuBackend& backend, const Input& input, const LayoutOptions& layout_options,
                           bool is_single_precision)
    : BlockSource(backend, input.axis == kRows ? Extent{{input.major_count, input.minor_count}, kRows}
                                               : Extent{{input.minor_count, input.major_count}, kColumns}),
      input_(input),
      layout_options_(layout_options),
      state_(std::in_place_index<0>, pool_) {
  if (!is_single_precision) promote_precision();
}

template <class T>
void MemorySource::run_by_partition(Runner<T>& runner) {
  std::vector<CompressedBlocks<T>> buffers(pool_.size());
  pool_.run(input_.partition_count(), [&](int64_t partition, int worker) {
    const int64_t first = input_.get_partition_start(partition),
                  end = input_.get_partition_start(partition + 1);
    for (const auto& block : buffers[worker].read_partition(input_.slice(first, end), layout_options_, first))
      runner.run(block, worker);
  });
}

void MemorySource::run(const Pass& pass) {
  check_shapes(pass, *this);
  std::visit(
      [&](auto& state) {
        auto &native = state.blocks[input_.axis], &required = state.blocks[pass.axis];
        state.runner.prepare(pass, layout_options_.layout, size(other(pass.axis)));
        if (is_score(pass) && !native && pass.axis == input_.axis) return run_by_partition(state.runner);
        if (!native) native.emplace(input_, layout_options_, pool_, InputArrays::borrowed);
        if (!required) required.emplace(*native, pool_);
        state.runner.run(required->blocks());
      },
      state_);
}

}  // namespace rml
