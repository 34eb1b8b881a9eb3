#include <algorithm>
#include <cmath>

#include "spz/chunk.hpp"
#include "spz/rans.hpp"

namespace rml::spz {
namespace {

double decode_float16(uint16_t bits) {
  const uint32_t abs_bits = (bits & 0x7fffu) << 13;
  // Read as a float, the bits have an exponent that is 112 too low.
  const double value = (bits & 0x7c00) == 0x7c00 ? std::bit_cast<float>(abs_bits | 0x7f800000u)
                       : (bits & 0x7c00) == 0    ? (bits & 0x3ff) * 0x1p-24
                                                 : std::bit_cast<float>(abs_bits) * 0x1p112;
  return bits & 0x8000 ? -value : value;
}

template <class T>
void expand_integers(const uint8_t* symbols, size_t count, ByteReader& overflow, T* out) {
  std::copy_n(symbols, count, out);
  const uint8_t* const end = symbols + count;
  for (const uint8_t* cursor = symbols; cursor < end; ++cursor) {
    cursor = static_cast<const uint8_t*>(std::memchr(cursor, kEscape, static_cast<size_t>(end - cursor)));
    if (!cursor) break;
    out[cursor - symbols] = static_cast<T>(overflow.read_varint());
  }
}

template <class Bits, class Convert>
void join_planes(const StreamDecoder* planes, size_t count, double* out, Convert convert) {
  for (size_t i = 0; i < count; ++i) {
    Bits bits = 0;
    for (size_t b = 0; b < sizeof(Bits); ++b) bits |= static_cast<Bits>(Bits{planes[b].tile()[i]} << 8 * b);
    out[i] = convert(bits);
  }
}

// The coded streams of a chunk: the gaps first, then the values or each of their byte planes.
class ChunkStreams {
 public:
  ChunkStreams(const ChunkEntry& entry, ValueType type, ByteReader gaps, ByteReader values)
      : entry_(entry), type_(type) {
    streams_.reserve(1 + get_stored_width(type));
    add(FrequencyTable::read(gaps), gaps);
    gap_overflow_ = ByteReader(gaps.read_sized());
    if (is_integer(type)) {
      add(FrequencyTable::read(values), values);
      value_overflow_ = ByteReader(values.read_sized());
    } else if (type == ValueType::kQuant8) {
      require(std::isfinite(entry.scale) && std::isfinite(entry.offset), "a quant8 scale is not finite");
      add(FrequencyTable::read(values), values);
    } else {
      require(values.read_value<uint8_t>() == get_stored_width(type),
              "the byte planes do not match the value type");
      for (uint32_t b = 0; b < get_stored_width(type); ++b) add(FrequencyTable::read_sized(values), values);
    }
    require(gaps.remaining() == 0 && values.remaining() == 0, "a stream is longer than its content");
  }

  void decode(int32_t* gaps, double* values) {
    for (size_t processed = 0; processed < entry_.entries; processed += StreamDecoder::kTile) {
      const size_t count = std::min(StreamDecoder::kTile, entry_.entries - processed);
      StreamDecoder::advance(streams_, count);
      expand_integers(streams_[0].tile(), count, gap_overflow_, gaps + processed);
      expand_values(count, values + processed);
    }
    for (const StreamDecoder& stream : streams_) stream.finish();
    require(gap_overflow_.remaining() == 0 && value_overflow_.remaining() == 0,
            "an overflow has more values than there are escapes");
  }

 private:
  void add(const FrequencyTable& table, ByteReader& in) { streams_.emplace_back(table, in.read_sized()); }

  void expand_values(size_t count, double* out) {
    const StreamDecoder* planes = &streams_[1];
    switch (type_) {
      case ValueType::kFloat16:
        return join_planes<uint16_t>(planes, count, out, [](auto bits) { return decode_float16(bits); });
      case ValueType::kFloat32:
        return join_planes<uint32_t>(planes, count, out,
                                     [](auto bits) { return std::bit_cast<float>(bits); });
      case ValueType::kFloat64:
        return join_planes<uint64_t>(planes, count, out,
                                     [](auto bits) { return std::bit_cast<double>(bits); });
      case ValueType::kQuant8:
        return join_planes<uint8_t>(planes, count, out,
                                    [scale = entry_.scale, low = entry_.offset](auto code) {
                                      return low + scale * static_cast<float>(code);
                                    });
      default:
        return expand_integers(planes->tile(), count, value_overflow_, out);
    }
  }

  const ChunkEntry entry_;
  const ValueType type_;
  std::vector<StreamDecoder> streams_;
  ByteReader gap_overflow_, value_overflow_;
};

void read_counts(ByteReader counts, const ChunkEntry& entry, const ChunkOutput& out) {
  int64_t total = 0;
  for (uint32_t column = 0; column < entry.columns; ++column) {
    total += counts.read_varint();
    out.column_ends[column] = out.first_entry + total;
  }
  require(total == entry.entries && counts.remaining() == 0, "the column counts disagree with the index");
}

void convert_gaps_to_rows(const ChunkEntry& entry, uint32_t row_count, bool permuted,
                          const ChunkOutput& out) {
  int32_t* cursor = out.rows;
  for (uint32_t column = 0; column < entry.columns; ++column) {
    int32_t* const begin = cursor;
    int32_t* const end = out.rows + (out.column_ends[column] - out.first_entry);
    // The sum is 64 bits wide, so a 32-bit overflow is detected at the column's last row.
    uint64_t next_row = 0;
    for (; cursor < end; ++cursor) {
      next_row += uint64_t{static_cast<uint32_t>(*cursor)} + 1;
      *cursor = static_cast<int32_t>(next_row - 1);
    }
    const auto in_range = [=](int32_t row) { return static_cast<uint32_t>(row) < row_count; };
    require(permuted ? std::all_of(begin, end, in_range) : next_row <= row_count, "a row is out of range");
  }
}

}  // namespace

void decode_chunk(const ChunkEntry& entry, ValueType type, ByteView gap_stream, ByteView value_stream,
                  uint32_t row_count, bool permuted, const ChunkOutput& out) {
  if (entry.entries == 0) {
    std::fill_n(out.column_ends, entry.columns, out.first_entry);
    return;
  }
  ByteReader gaps(gap_stream);
  read_counts(ByteReader(gaps.read_sized()), entry, out);
  ChunkStreams(entry, type, gaps, ByteReader(value_stream)).decode(out.rows, out.values);
  convert_gaps_to_rows(entry, row_count, permuted, out);
}

}  // namespace rml::spz
