// One chunk of a sparse file: a range of columns that is coded independently.
#pragma once

#include "spz/bytes.hpp"

namespace rml::spz {

enum class ValueType : uint8_t { kUint8, kUint16, kUint32, kFloat32, kFloat16, kQuant8, kFloat64 };

inline ValueType parse_value_type(int code) {
  require(code >= 0 && code <= static_cast<int>(ValueType::kFloat64), "the value type is unknown");
  return static_cast<ValueType>(code);
}

inline bool is_integer(ValueType type) { return type <= ValueType::kUint32; }

inline uint32_t get_stored_width(ValueType type) {
  constexpr uint32_t kWidths[] = {1, 2, 4, 4, 2, 1, 8};
  return kWidths[static_cast<size_t>(type)];
}

// In an integer block, this symbol marks a value that is stored in the overflow stream.
constexpr uint8_t kEscape = 255;

// A record of the chunk index, laid out as in the file.
struct ChunkEntry {
  uint32_t first_column, columns, entries;
  uint32_t gap_offset, value_offset, gap_length, value_length;
  uint32_t raw_gap_length, raw_value_length;
  float scale, offset;
  uint32_t padding;
};
static_assert(sizeof(ChunkEntry) == 48);

// The output buffers of a decoded chunk, in compressed-column form.
struct ChunkOutput {
  int64_t* column_ends;  // one per column: `first_entry` plus the entries up to and including that column
  int32_t* rows;         // one per entry
  double* values;        // one per entry
  int64_t first_entry = 0;
};

// Validates all input. Decoded rows are below `row_count`, and ascending unless `permuted`.
void decode_chunk(const ChunkEntry& entry, ValueType type, ByteView gap_stream, ByteView value_stream,
                  uint32_t row_count, bool permuted, const ChunkOutput& out);

// Compressed columns with ascending rows. Values are already of the stored type, or float for quant8.
struct ColumnsView {
  std::span<const int64_t> starts;  // column count + 1 offsets
  const int32_t* rows;
  const void* values;
};

struct EncodedChunk {
  ChunkEntry entry{};  // the first column and the stream offsets are 0 until the caller sets them
  Bytes streams;       // gaps, then values
};

EncodedChunk encode_chunk(const ColumnsView& columns, ValueType type);

}  // namespace rml::spz
