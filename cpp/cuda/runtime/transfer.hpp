// Copies between pageable host memory and the device. Large ones are staged by several host threads.
#pragma once

#include <vector>

#include "cuda/runtime/context.hpp"

namespace rml::cuda {

// Writes the bytes from `offset` to `offset + size` of an upload to `staging`. Runs on several threads.
using ChunkWriter = std::function<void(size_t offset, size_t size, void* staging)>;

// Chunks begin at multiples of PinnedBuffer::kBytes.
void upload_chunks(Context& context, void* destination, size_t bytes, const ChunkWriter& write_chunk);
// `host` may be reused as soon as this returns.
void upload_bytes(Context& context, const void* host, void* destination, size_t bytes);
void download_bytes(Context& context, const void* source, void* host, size_t bytes);

template <class T>
Buffer<T> upload_values(Context& context, std::span<const T> values) {
  Buffer<T> buffer = context.allocate<T>(values.size());
  upload_bytes(context, values.data(), buffer.get(), values.size_bytes());
  return buffer;
}

template <class T>
std::vector<T> download_values(Context& context, const T* source, int64_t count) {
  std::vector<T> values(count);
  download_bytes(context, source, values.data(), count * sizeof(T));
  return values;
}

}  // namespace rml::cuda
