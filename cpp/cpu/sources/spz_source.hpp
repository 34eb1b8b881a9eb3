#pragma once

#include <functional>
#include <memory>
#include <variant>

#include "cpu/runner.hpp"
#include "cpu/sources/block_cache.hpp"
#include "cpu/sources/block_source.hpp"
#include "cpu/sources/compressed_blocks.hpp"
#include "spz/section.hpp"

namespace rml {

// Concatenated, their columns are the major indices of one axis.
using Sections = std::vector<std::shared_ptr<spz::Section>>;

// A temporary file, and the number of bytes that a BlockCache may write to it.
struct CacheFile {
  std::shared_ptr<spz::File> file;  // null if there is none
  uint64_t capacity;
};

// Data on disk. A thread decodes a chunk, runs the kernel on its blocks, and takes the next. Decoding costs
// more than most kernels, so later passes read the blocks from a cache, as far as its capacity allows.
class SpzSource final : public BlockSource {
 public:
  // `get_sections` is called for an axis when that is first used.
  SpzSource(CpuBackend& backend, const Extent& extent, std::function<Sections(Axis)> get_sections,
            CacheFile cache_file, const LayoutOptions& layout_options, bool is_single_precision);

  void run(const Pass& pass) override;
  bool is_single_precision() const override { return state_.index() == 0; }
  void promote_precision() override;

 private:
  struct Chunk {
    std::shared_ptr<const spz::Section> section;
    size_t index;  // in the section
    int64_t first_major;
  };

  struct DecodeBuffers {
    Buffer<int64_t> start;
    Buffer<int32_t> index;
    Buffer<double> value;
  };

  template <class T>
  struct TypedState {
    explicit TypedState(const SpzSource& source);
    Runner<T> runner;
    std::vector<CompressedBlocks<T>> blocks;  // of each worker
    std::optional<BlockCache<T>> cache;
    std::vector<std::vector<CachedBlock>> cached_blocks[2];  // by axis and chunk; empty if it is not cached
  };

  template <class T>
  void run(const Pass& pass, TypedState<T>& state);
  template <class T>
  std::vector<CachedBlock> run_chunk(const Pass& pass, const Chunk& chunk, TypedState<T>& state, int worker);
  const std::vector<Chunk>& get_chunks(Axis axis);
  Input decode_chunk(const Chunk& chunk, Axis axis, DecodeBuffers& buffers) const;

  const std::function<Sections(Axis)> get_sections_;
  const CacheFile cache_file_;
  const LayoutOptions layout_options_;
  std::vector<Chunk> chunks_[2];
  std::vector<DecodeBuffers> buffers_;  // of each worker
  std::variant<TypedState<float>, TypedState<double>> state_;
};

}  // namespace rml
