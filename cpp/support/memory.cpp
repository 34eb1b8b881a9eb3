#include "support/memory.hpp"

#include <algorithm>
#include <new>

#include "support/thread_pool.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace rml {
namespace {

constexpr size_t kCacheLine = 64, kPage = 4096, kHugePage = size_t{1} << 21, kMinChunkSize = size_t{1} << 16;

}  // namespace

Memory::Memory(size_t bytes) : size_(bytes) {
  const size_t alignment = bytes >= 2 * kHugePage ? kHugePage : kCacheLine;
  data_ = {static_cast<std::byte*>(::operator new(bytes, std::align_val_t{alignment})),
           AlignedDeleter{alignment}};
#ifdef __linux__
  if (alignment == kHugePage) madvise(data(), bytes, MADV_HUGEPAGE);
#endif
}

void Memory::prefault(ThreadPool& pool) {
  if (pool.size() == 1 || data_.get_deleter().alignment != kHugePage) return;
  pool.run(static_cast<int64_t>(size_ / kHugePage), [&](size_t huge_page, int) {
    for (size_t offset = 0; offset < kHugePage; offset += kPage) data()[huge_page * kHugePage + offset] = {};
  });
}

void Memory::AlignedDeleter::operator()(std::byte* data) const {
  ::operator delete(data, std::align_val_t{alignment});
}

void* Scratch::allocate(size_t bytes) {
  bytes = (bytes + kCacheLine - 1) / kCacheLine * kCacheLine;
  if (chunks_.empty() || used_bytes_ + bytes > chunks_.back().size()) {
    chunks_.emplace_back(std::max(bytes, kMinChunkSize));
    used_bytes_ = 0;
  }
  used_bytes_ += bytes;
  return chunks_.back().data() + used_bytes_ - bytes;
}

// Merges the chunks, so that later blocks need no allocation.
void Scratch::release_all() {
  used_bytes_ = 0;
  if (chunks_.size() < 2) return;
  size_t total = 0;
  for (const Memory& chunk : chunks_) total += chunk.size();
  chunks_.clear();
  chunks_.emplace_back(total);
}

}  // namespace rml
