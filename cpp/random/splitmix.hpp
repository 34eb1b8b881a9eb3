// SplitMix64, which RcppML uses both as a stream and as a hash.
#pragma once

#include <cstdint>

namespace rml {

constexpr uint64_t kSplitMixStep = 0x9E3779B97F4A7C15;

constexpr struct {
  int shift;
  uint64_t multiplier;
} kSplitMixRounds[2] = {{30, 0xBF58476D1CE4E5B9}, {27, 0x94D049BB133111EB}};

// All but the last step, for a scalar or a SIMD vector. As a constexpr function, it is also device code.
template <class Word>
static constexpr Word splitmix_rounds(Word state) {
  constexpr auto first = kSplitMixRounds[0], second = kSplitMixRounds[1];
  state = (state ^ (state >> first.shift)) * first.multiplier;
  return (state ^ (state >> second.shift)) * second.multiplier;
}

static inline uint64_t splitmix(uint64_t state) {
  const uint64_t mixed = splitmix_rounds(state);
  return mixed ^ (mixed >> 31);
}

}  // namespace rml
