#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "support/arena.hpp"

namespace rml {

class ThreadPool;

// Uninitialized, SIMD-aligned memory. Large buffers request huge pages, which reduces the cost of first-touch
// page faults several times.
class Memory {
 public:
  Memory() = default;
  explicit Memory(size_t bytes);

  std::byte* data() const { return data_.get(); }
  size_t size() const { return size_; }
  // Touches each huge page on one thread. Threads that fault on the same page would each clear a copy of it.
  void prefault(ThreadPool& pool);

 private:
  struct AlignedDeleter {
    size_t alignment;
    void operator()(std::byte* data) const;
  };

  std::unique_ptr<std::byte, AlignedDeleter> data_{nullptr, AlignedDeleter{0}};
  size_t size_ = 0;
};

template <class T>
class Buffer {
 public:
  // Growing discards the contents.
  T* resize(size_t count) {
    if (count * sizeof(T) > memory_.size()) memory_ = Memory(count * sizeof(T));
    return data();
  }

  // For a buffer that several threads fill.
  T* resize(size_t count, ThreadPool& pool) {
    if (count * sizeof(T) > memory_.size()) (memory_ = Memory(count * sizeof(T))).prefault(pool);
    return data();
  }

  T* data() const { return reinterpret_cast<T*>(memory_.data()); }

 private:
  Memory memory_;
};

class Scratch final : public Arena {
 public:
  void* allocate(size_t bytes) override;
  void release_all();

 private:
  std::vector<Memory> chunks_;
  size_t used_bytes_ = 0;  // of the last chunk
};

}  // namespace rml
