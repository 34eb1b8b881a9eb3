// A section of a sparse file: the matrix (forward) or its transpose, as an index and a sequence of chunks.
#pragma once

#include <memory>

#include "spz/chunk.hpp"
#include "spz/file.hpp"
#include "support/thread_pool.hpp"

namespace rml::spz {

// The header fields that describe a section.
struct SectionLayout {
  uint32_t rows = 0, columns = 0, chunk_columns = 1;
  uint64_t entries = 0;
  int value_type = 0;
  uint64_t data_begin = 0, data_end = 0;  // file offsets of the chunk data
  // Maps stored row indices to output row indices. Empty unless the file's rows are permuted.
  std::vector<int32_t> row_map;
};

class Section {
 public:
  // Validates the index against the layout, so that chunk() is safe for sizing buffers.
  Section(std::shared_ptr<const File> file, ByteView index, SectionLayout layout);

  const SectionLayout& layout() const { return layout_; }
  size_t chunk_count() const { return index_.size(); }
  const ChunkEntry& chunk(size_t c) const { return index_.at(c); }

  // Reads and decodes chunk c, with rows ascending. Thread-safe.
  void decode(size_t c, const ChunkOutput& out) const;

  // Decodes `chunks` in parallel into consecutive ranges of `out`.
  void decode(std::span<const int64_t> chunks, ChunkOutput out, ThreadPool& pool) const;

 private:
  void check_index() const;

  std::shared_ptr<const File> file_;
  SectionLayout layout_;
  ValueType type_;
  std::vector<ChunkEntry> index_;
};

// The offsets of newly encoded chunks within their section.
struct ChunkOffsets {
  uint32_t chunk_columns, first_column;
  uint64_t first_byte;
};

std::vector<EncodedChunk> encode_chunks(const ColumnsView& columns, ValueType type, ChunkOffsets offsets,
                                        ThreadPool& pool);

}  // namespace rml::spz
