// The entropy coder: static rANS with 14-bit frequencies, a 32-bit state and byte-wise renormalization.
//
// A stream is a serial dependency chain. For instruction-level parallelism, the encoder and decoder take
// several streams of equal length and interleave them in pairs.
#pragma once

#include <array>

#include "spz/bytes.hpp"

namespace rml::spz {

constexpr int kFrequencyBits = 14;
constexpr uint32_t kFrequencyTotal = 1u << kFrequencyBits;

struct FrequencyTable {
  uint16_t size = 0;
  std::array<uint16_t, 256> frequency{};

  // Returns the smallest table for `symbols`, which must not be empty.
  static FrequencyTable from_symbols(ByteView symbols);
  static FrequencyTable read(ByteReader& in);
  static FrequencyTable read_sized(ByteReader& in);
  void write(Bytes& out) const;
  // Writes all 256 symbols, as R does for tables of raw bytes.
  void write_full(Bytes& out) const;
  void write_full_sized(Bytes& out) const;
};

struct EncodedStream {
  FrequencyTable table;
  Bytes payload;
};

// Each run must have the same, non-zero length.
std::vector<EncodedStream> encode_streams(std::span<const Bytes> runs);

class StreamDecoder {
 public:
  static constexpr size_t kTile = 2048;

  StreamDecoder(const FrequencyTable& table, ByteView payload);

  // Decodes the next `count` <= kTile symbols of each stream into its tile.
  static void advance(std::span<StreamDecoder> streams, size_t count);
  const uint8_t* tile() const { return tile_.data(); }
  // Checks that the stream ended in the encoder's initial state.
  void finish() const;

 private:
  struct Range {
    uint32_t start, frequency;
  };
  void step(uint32_t& state, const uint8_t*& next, size_t position);
  void save_state(uint32_t state, const uint8_t* next);

  std::array<uint8_t, kFrequencyTotal> symbol_of_slot_;
  std::array<Range, 256> ranges_;
  std::array<uint8_t, kTile> tile_;
  Bytes padded_;  // a full tile may read past the payload, so that bounds are checked once per tile
  size_t length_;
  size_t consumed_ = 4;
  uint32_t state_ = 0;
};

// A dense file's panel: a length-prefixed table, then the payload.
Bytes encode_panel(ByteView symbols);
void decode_panel(ByteView panel, std::span<uint8_t> symbols);

}  // namespace rml::spz
