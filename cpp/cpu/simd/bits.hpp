// Sets of minor indices, with one bit per index.
#pragma once

#include <bit>

#include "cpu/simd/simd.hpp"

namespace rml::RML_ISA {

RML_INLINE bool has_bit(const uint64_t* bits, int64_t index) { return bits[index >> 6] >> (index & 63) & 1; }

// For each value of a byte, the indices and the count of its set bits.
struct ByteTable {
  alignas(32) int32_t indices[256][8] = {};
  uint8_t count[256] = {};

  constexpr ByteTable() {
    for (int byte = 0; byte < 256; ++byte) {
      for (int bit = 0; bit < 8; ++bit) {
        if (byte >> bit & 1) indices[byte][count[byte]++] = bit;
      }
    }
  }
};

// Writes the positions of the set bits, and up to kMaxLanes unspecified values after them. Returns their
// count. A loop over the bits would have an unpredictable branch.
inline int64_t list_set_bits(const uint64_t* bits, int64_t words, int32_t* positions) {
  int32_t* out = positions;
#ifdef __AVX512F__
  Vec<int32_t> indices(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  for (int64_t w = 0; w < words; ++w) {
    uint64_t word = bits[w];
    for (int n = 0; n < 4; ++n, word >>= 16, indices += 16) {
      // Merging into a live register avoids a false dependency on some processors.
      _mm512_storeu_si512(out, _mm512_mask_compress_epi32(indices, static_cast<uint16_t>(word), indices));
      out += std::popcount(word & 0xFFFF);
    }
  }
#else
  using Indices = RowVec<int32_t>;
  static constexpr ByteTable byte_table;
  Indices first(0);
  for (int64_t w = 0; w < words; ++w) {
    uint64_t word = bits[w];
#pragma GCC unroll 8
    for (int n = 0; n < 8; ++n, word >>= 8, first += 8) {
      for (size_t offset = 0; offset < 8; offset += Indices::size)
        (Indices::load_aligned(byte_table.indices[word & 255] + offset) + first)
            .store_unaligned(out + offset);
      out += byte_table.count[word & 255];
    }
  }
#endif
  return out - positions;
}

}  // namespace rml::RML_ISA
