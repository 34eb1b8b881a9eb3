#pragma once

#include <cstddef>

namespace rml {

// Scratch memory that a worker reuses across blocks.
class Arena {
 public:
  virtual void* allocate(size_t bytes) = 0;  // SIMD-aligned, and valid until the block ends

 protected:
  ~Arena() = default;
};

}  // namespace rml
