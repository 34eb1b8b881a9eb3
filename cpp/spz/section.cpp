#include "spz/section.hpp"

#include <algorithm>
#include <utility>

namespace rml::spz {
namespace {

void map_and_sort_rows(std::span<const int32_t> row_map, uint32_t columns, const ChunkOutput& out) {
  std::vector<std::pair<int32_t, double>> column;
  int64_t position = 0;
  for (const int64_t end : std::span(out.column_ends, columns)) {
    column.clear();
    for (int64_t i = position; i < end - out.first_entry; ++i)
      column.emplace_back(row_map[out.rows[i]], out.values[i]);
    std::sort(column.begin(), column.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    int32_t previous = -1;
    for (const auto& [row, value] : column) {
      require(row > previous, "a column has a duplicate row index");
      out.rows[position] = previous = row;
      out.values[position++] = value;
    }
  }
}

}  // namespace

Section::Section(std::shared_ptr<const File> file, ByteView index, SectionLayout layout)
    : file_(std::move(file)), layout_(std::move(layout)), type_(parse_value_type(layout_.value_type)) {
  require(layout_.rows <= INT32_MAX && layout_.columns <= INT32_MAX, "the matrix is too large");
  require(layout_.data_begin <= layout_.data_end && layout_.data_end <= file_->size(),
          "the chunk data lies outside the file");
  require(layout_.row_map.empty() || layout_.row_map.size() == layout_.rows,
          "the length of the row permutation does not match the row count");
  index_.reserve(index.size() / sizeof(ChunkEntry));
  for (ByteReader in(index); in.remaining() > 0;) index_.push_back(in.read_value<ChunkEntry>());
  check_index();
}

void Section::check_index() const {
  const uint64_t length = layout_.data_end - layout_.data_begin;
  uint64_t column = 0, entries = 0;
  for (const ChunkEntry& entry : index_) {
    const uint64_t width = std::min<uint64_t>(layout_.chunk_columns, layout_.columns - column);
    require(entry.first_column == column && entry.columns == width && width > 0,
            "a chunk's column range does not match chunk_cols");
    require(entry.entries <= width * layout_.rows, "a chunk's entry count exceeds rows * columns");
    if (entry.entries > 0) {
      require(uint64_t{entry.gap_offset} + entry.gap_length <= length &&
                  uint64_t{entry.value_offset} + entry.value_length <= length,
              "a chunk lies outside its section");
      require(entry.gap_length > width, "a chunk is too short for its columns");
    }
    column += width;
    entries += entry.entries;
  }
  require(column == layout_.columns && entries == layout_.entries,
          "the chunk index disagrees with the header");
}

void Section::decode(size_t c, const ChunkOutput& out) const {
  const ChunkEntry& entry = chunk(c);
  Bytes gaps, values;
  // R writes malformed streams for a chunk without entries.
  if (entry.entries > 0) {
    gaps = file_->read(layout_.data_begin + entry.gap_offset, entry.gap_length);
    values = file_->read(layout_.data_begin + entry.value_offset, entry.value_length);
  }
  const bool permuted = !layout_.row_map.empty();
  decode_chunk(entry, type_, gaps, values, layout_.rows, permuted, out);
  if (permuted) map_and_sort_rows(layout_.row_map, entry.columns, out);
}

void Section::decode(std::span<const int64_t> chunks, ChunkOutput out, ThreadPool& pool) const {
  std::vector<ChunkOutput> outputs;
  for (const int64_t c : chunks) {
    outputs.push_back(out);
    const ChunkEntry& entry = chunk(c);
    out = {out.column_ends + entry.columns, out.rows + entry.entries, out.values + entry.entries,
           out.first_entry + entry.entries};
  }
  pool.run(std::ssize(chunks), [&](int64_t task, int) { decode(chunks[task], outputs[task]); });
}

std::vector<EncodedChunk> encode_chunks(const ColumnsView& columns, ValueType type, ChunkOffsets offsets,
                                        ThreadPool& pool) {
  const size_t count = columns.starts.size() - 1, width = offsets.chunk_columns;
  std::vector<EncodedChunk> chunks((count + width - 1) / width);
  pool.run(std::ssize(chunks), [&](int64_t c, int) {
    const auto starts = columns.starts.subspan(c * width, std::min<size_t>(width, count - c * width) + 1);
    chunks[c] = encode_chunk({starts, columns.rows, columns.values}, type);
  });
  for (auto& [entry, streams] : chunks) {
    if (offsets.first_byte + streams.size() > UINT32_MAX) {
      throw std::range_error("a .spz section holds at most 4 GiB of coded data; split the matrix over files");
    }
    entry.first_column = offsets.first_column;
    entry.gap_offset = static_cast<uint32_t>(offsets.first_byte);
    entry.value_offset = entry.gap_offset + entry.gap_length;
    offsets.first_column += entry.columns;
    offsets.first_byte += streams.size();
  }
  return chunks;
}

}  // namespace rml::spz
