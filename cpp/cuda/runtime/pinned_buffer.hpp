#pragma once

#include <cstddef>

namespace rml::cuda {

// Page-locked host memory. Pinning takes longer than a transfer, so the process reuses released buffers.
class PinnedBuffer {
 public:
  static constexpr size_t kBytes = size_t{1} << 20;

  PinnedBuffer();
  // No transfer to or from the buffer may be pending.
  ~PinnedBuffer();
  PinnedBuffer(const PinnedBuffer&) = delete;
  PinnedBuffer& operator=(const PinnedBuffer&) = delete;

  void* data() const { return data_; }

 private:
  void* data_ = nullptr;
};

}  // namespace rml::cuda
