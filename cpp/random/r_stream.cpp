#include "random/r_stream.hpp"

#include <bit>
#include <unordered_map>

namespace rml {
namespace {

// Initializes the Mersenne Twister's state as R does.
struct RSeedSequence {
  using result_type = uint32_t;
  uint32_t state;

  template <class Iterator>
  void generate(Iterator begin, Iterator end) {
    for (int discarded = 0; discarded < 51; ++discarded) state = 69069 * state + 1;
    for (; begin != end; ++begin) *begin = state = 69069 * state + 1;
  }
};

}  // namespace

RStream::RStream(uint32_t seed) {
  RSeedSequence seed_sequence{seed};
  generator_.seed(seed_sequence);
}

double RStream::draw_uniform() {
  const auto bits = generator_();
  return bits ? bits * 0x1p-32 : 0.5 / 4294967295.0;
}

int64_t RStream::draw_index(int64_t limit) {
  const int bits = std::bit_width(static_cast<uint64_t>(limit - 1));
  for (;;) {
    uint64_t value = 0;
    for (int digit = 0; digit <= bits / 16; ++digit)
      value = value << 16 | static_cast<uint64_t>(65536 * draw_uniform());
    value &= (uint64_t{1} << bits) - 1;
    if (value < static_cast<uint64_t>(limit)) return static_cast<int64_t>(value);
  }
}

void RStream::sample_without_replacement(int64_t limit, std::span<int64_t> out) {
  // The candidates start as 0..limit-1, and only replacements are stored.
  std::unordered_map<int64_t, int64_t> replaced(out.size());
  const auto get_candidate = [&](int64_t position) {
    const auto match = replaced.find(position);
    return match == replaced.end() ? position : match->second;
  };
  for (int64_t& index : out) {
    const int64_t position = draw_index(limit);
    index = get_candidate(position);
    const int64_t last = get_candidate(--limit);
    replaced[position] = last;
  }
}

}  // namespace rml
