#pragma once

#ifdef RML_X86
#include <xmmintrin.h>
#endif

namespace rml {

// Coefficients decay towards 0, and x86 processors are very slow on subnormal numbers.
class FlushSubnormals {
#ifdef RML_X86
 public:
  FlushSubnormals() { _mm_setcsr(saved_ | kFlushToZero | kSubnormalsAreZero); }
  ~FlushSubnormals() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned kFlushToZero = 0x8000, kSubnormalsAreZero = 0x40;
  const unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace rml
