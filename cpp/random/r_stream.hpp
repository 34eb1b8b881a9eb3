#pragma once

#include <cstdint>
#include <random>
#include <span>

namespace rml {

// R's default random stream after set.seed(seed).
class RStream {
 public:
  explicit RStream(uint32_t seed);

  double draw_uniform();
  int64_t draw_index(int64_t limit);
  // R's sample(limit, count) - 1.
  void sample_without_replacement(int64_t limit, std::span<int64_t> out);

 private:
  std::mt19937 generator_;
};

}  // namespace rml
