#include <algorithm>
#include <cmath>

#include "spz/chunk.hpp"
#include "spz/rans.hpp"

namespace rml::spz {
namespace {

// A chunk as symbol sequences for the entropy coder: the gaps, then the values.
struct Symbols {
  std::vector<Bytes> runs;
  Bytes counts, gap_overflow, value_overflow;
};

uint8_t to_symbol(uint32_t value, Bytes& overflow) {
  if (value < kEscape) [[likely]] {
    return static_cast<uint8_t>(value);
  }
  write_varint(overflow, value);
  return kEscape;
}

void add_gaps(const ColumnsView& columns, size_t entries, Symbols& symbols) {
  uint8_t* out = symbols.runs.emplace_back(entries).data();
  for (size_t column = 0; column + 1 < columns.starts.size(); ++column) {
    const std::span rows(columns.rows + columns.starts[column], columns.rows + columns.starts[column + 1]);
    write_varint(symbols.counts, static_cast<uint32_t>(rows.size()));
    uint32_t next_row = 0;
    for (const int32_t row : rows) {
      *out++ = to_symbol(static_cast<uint32_t>(row) - next_row, symbols.gap_overflow);
      next_row = static_cast<uint32_t>(row) + 1;
    }
  }
}

template <class T>
void add_integers(std::span<const T> values, Symbols& symbols) {
  uint8_t* out = symbols.runs.emplace_back(values.size()).data();
  for (const T value : values) *out++ = to_symbol(value, symbols.value_overflow);
}

template <class T>
void add_planes(std::span<const T> values, Symbols& symbols) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
  for (size_t b = 0; b < sizeof(T); ++b) {
    uint8_t* plane = symbols.runs.emplace_back(values.size()).data();
    for (size_t i = 0; i < values.size(); ++i) plane[i] = bytes[i * sizeof(T) + b];
  }
}

void add_quantized(std::span<const float> values, Symbols& symbols, ChunkEntry& entry) {
  const auto [low, high] = std::ranges::minmax(values);
  const float step = (high - low) / 255, scale = step > 0 ? step : 1;
  if (!std::isfinite(low + scale * 255))
    throw std::range_error("the range of the values overflows the scale of quant8");
  uint8_t* out = symbols.runs.emplace_back(values.size()).data();
  for (const float value : values)
    *out++ = static_cast<uint8_t>(std::min(255.f, (value - low) / scale + 0.5f));
  entry.scale = scale;
  entry.offset = low;
}

template <class T>
std::span<const T> get_values(const ColumnsView& columns) {
  const T* data = static_cast<const T*>(columns.values);
  return {data + columns.starts.front(), data + columns.starts.back()};
}

void add_values(const ColumnsView& columns, ValueType type, Symbols& symbols, ChunkEntry& entry) {
  switch (type) {
    case ValueType::kUint8:
      return add_integers(get_values<uint8_t>(columns), symbols);
    case ValueType::kUint16:
      return add_integers(get_values<uint16_t>(columns), symbols);
    case ValueType::kUint32:
      return add_integers(get_values<uint32_t>(columns), symbols);
    case ValueType::kFloat16:
      return add_planes(get_values<uint16_t>(columns), symbols);
    case ValueType::kFloat32:
      return add_planes(get_values<float>(columns), symbols);
    case ValueType::kFloat64:
      return add_planes(get_values<double>(columns), symbols);
    case ValueType::kQuant8:
      return add_quantized(get_values<float>(columns), symbols, entry);
  }
}

void write_integer_block(Bytes& out, const EncodedStream& stream, ByteView overflow) {
  stream.table.write(out);
  write_sized(out, stream.payload);
  write_sized(out, overflow);
}

void write_values(Bytes& out, ValueType type, std::span<const EncodedStream> streams, ByteView overflow) {
  if (is_integer(type)) {
    write_integer_block(out, streams[0], overflow);
  } else if (type == ValueType::kQuant8) {
    streams[0].table.write_full(out);
    write_sized(out, streams[0].payload);
  } else {
    write_value(out, static_cast<uint8_t>(streams.size()));
    for (const EncodedStream& plane : streams) {
      plane.table.write_full_sized(out);
      write_sized(out, plane.payload);
    }
  }
}

}  // namespace

EncodedChunk encode_chunk(const ColumnsView& columns, ValueType type) {
  const int64_t entries = columns.starts.back() - columns.starts.front();
  if (entries > UINT32_MAX)
    throw std::range_error("a chunk must have fewer than 2^32 entries; reduce chunk_cols");
  EncodedChunk chunk;
  ChunkEntry& entry = chunk.entry;
  entry.columns = static_cast<uint32_t>(columns.starts.size() - 1);
  entry.entries = static_cast<uint32_t>(entries);
  entry.raw_gap_length = 4 * entry.entries;
  entry.raw_value_length = get_stored_width(type) * entry.entries;
  entry.scale = type == ValueType::kQuant8 ? 1.f : 0.f;
  if (entries == 0) return chunk;

  Symbols symbols;
  add_gaps(columns, entry.entries, symbols);
  add_values(columns, type, symbols, entry);
  const std::vector<EncodedStream> streams = encode_streams(symbols.runs);
  write_sized(chunk.streams, symbols.counts);
  write_integer_block(chunk.streams, streams[0], symbols.gap_overflow);
  entry.gap_length = static_cast<uint32_t>(chunk.streams.size());
  write_values(chunk.streams, type, std::span(streams).subspan(1), symbols.value_overflow);
  entry.value_length = static_cast<uint32_t>(chunk.streams.size() - entry.gap_length);
  return chunk;
}

}  // namespace rml::spz
