#pragma once

#include <optional>
#include <variant>

#include "cpu/runner.hpp"
#include "cpu/sources/block_source.hpp"
#include "cpu/sources/compressed_blocks.hpp"

namespace rml {

// Data held in memory. Each axis is laid out when first used; the input must outlive the source.
class MemorySource final : public BlockSource {
 public:
  MemorySource(CpuBackend& backend, const Input& input, const LayoutOptions& layout_options,
               bool is_single_precision);

  void run(const Pass& pass) override;
  bool is_single_precision() const override { return state_.index() == 0; }
  void promote_precision() override { state_.emplace<TypedState<double>>(pool_); }

 private:
  template <class T>
  struct TypedState {
    explicit TypedState(ThreadPool& pool) : runner(pool) {}
    Runner<T> runner;
    std::optional<CompressedBlocks<T>> blocks[2];  // by major axis
  };

  template <class T>
  void run_by_partition(Runner<T>& runner);

  const Input input_;
  const LayoutOptions layout_options_;
  std::variant<TypedState<float>, TypedState<double>> state_;
};

}  // namespace rml
