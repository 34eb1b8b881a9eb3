#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "core/layout_options.hpp"
#include "cpu/kernel_arguments.hpp"
#include "cpu/sources/unpacking.hpp"
#include "spz/file.hpp"
#include "support/memory.hpp"

namespace rml {

// A block in the cache's file.
struct CachedBlock {
  uint64_t offset;
  int64_t first;
  int count;
  uint32_t entry_count, run_count, patch_count;
  int index_bits;
  bool has_raw_values;  // instead of codes
};

// Laid-out blocks in a temporary file, which are read many times faster than a .spz chunk is decoded.
// A sparse count takes about 2 bytes. The encoding is lossless, so a result does not depend on what is
// cached.
template <class T>
class BlockCache {
 public:
  // Uses at most the first `capacity` bytes of `file`.
  BlockCache(spz::File& file, uint64_t capacity, const LayoutOptions& layout_options, int worker_count);

  bool is_full() const { return is_full_; }
  // Returns nothing if the capacity is exceeded or the write fails.
  std::optional<CachedBlock> write(const Block<T>& block, int worker);
  // The result is valid until the worker's next call.
  Block<T> read(const CachedBlock& cached, int worker);

 private:
  // A value that its code does not reproduce.
  struct Patch {
    T value;
    uint32_t position;
  };
  // The byte offsets of the arrays in a block's record, which begins with its raw values.
  struct RecordOffsets {
    RecordOffsets(const CachedBlock& cached, Layout layout);
    size_t starts, patches, runs, words, end;
  };
  struct alignas(64) WorkerBuffers {
    Buffer<uint8_t> record;
    Buffer<uint16_t> words;
    Buffer<int32_t> index;
    Buffer<T> value;
    std::vector<IndexRun> runs;
    std::vector<Patch> patches;
  };

  CachedBlock encode(const Block<T>& block, WorkerBuffers& buffers) const;
  T* unpack_values(const uint16_t* words, const CachedBlock& cached, WorkerBuffers& buffers) const;

  spz::File& file_;
  const uint64_t capacity_;
  const LayoutOptions layout_options_;
  std::vector<WorkerBuffers> buffers_;
  std::atomic<uint64_t> size_{0};
  std::atomic<bool> is_full_{false};
};

}  // namespace rml
