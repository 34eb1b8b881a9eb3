#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <vector>

namespace rml::spz {

static_assert(std::endian::native == std::endian::little, "fields are copied without byte swapping");

using Bytes = std::vector<uint8_t>;
using ByteView = std::span<const uint8_t>;

// The bytes violate the format.
struct FormatError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool condition, const char* message) {
  if (!condition) throw FormatError(message);
}

// Reads fields sequentially from untrusted bytes, with bounds checks.
class ByteReader {
 public:
  ByteReader() = default;
  explicit ByteReader(ByteView bytes) : remaining_(bytes) {}

  size_t remaining() const { return remaining_.size(); }

  ByteView read_bytes(size_t length) {
    require(length <= remaining_.size(), "a field extends past the end of its stream");
    const ByteView front = remaining_.first(length);
    remaining_ = remaining_.subspan(length);
    return front;
  }

  template <class T>
  T read_value() {
    T value;
    std::memcpy(&value, read_bytes(sizeof(T)).data(), sizeof(T));
    return value;
  }

  // Reads a byte string with a 32-bit length prefix.
  ByteView read_sized() { return read_bytes(read_value<uint32_t>()); }

  uint32_t read_varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 35; shift += 7) {
      const uint8_t byte = read_value<uint8_t>();
      value |= uint64_t{byte & 0x7fu} << shift;
      if (byte < 0x80 && value <= UINT32_MAX) return static_cast<uint32_t>(value);
      if (byte < 0x80) break;
    }
    throw FormatError("a varint has more than 32 bits");
  }

 private:
  ByteView remaining_;
};

template <class T>
void write_value(Bytes& out, T value) {
  out.resize(out.size() + sizeof(T));
  std::memcpy(out.data() + out.size() - sizeof(T), &value, sizeof(T));
}

inline void write_bytes(Bytes& out, ByteView bytes) { out.insert(out.end(), bytes.begin(), bytes.end()); }

inline void write_sized(Bytes& out, ByteView bytes) {
  write_value(out, static_cast<uint32_t>(bytes.size()));
  write_bytes(out, bytes);
}

inline void write_varint(Bytes& out, uint32_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<uint8_t>(value | 0x80));
  out.push_back(static_cast<uint8_t>(value));
}

}  // namespace rml::spz
