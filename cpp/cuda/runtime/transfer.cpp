#include "cuda/runtime/transfer.hpp"

#include <algorithm>
#include <cstring>

#include "support/thread_pool.hpp"

namespace rml::cuda {
namespace {

constexpr size_t kChunkBytes = PinnedBuffer::kBytes;

// A pinned buffer, and the event that marks the end of its last transfer.
class StagingBuffer {
 public:
  StagingBuffer() { RML_CUDA_CALL(cudaEventCreateWithFlags, &event_, cudaEventDisableTiming); }
  ~StagingBuffer() {
    cudaEventSynchronize(event_);
    cudaEventDestroy(event_);
  }

  void* wait_for_data() const {
    RML_CUDA_CALL(cudaEventSynchronize, event_);
    return buffer_.data();
  }

  void start_copy(void* destination, const void* source, size_t bytes, cudaMemcpyKind kind,
                  cudaStream_t stream) {
    RML_CUDA_CALL(cudaMemcpyAsync, destination, source, bytes, kind, stream);
    RML_CUDA_CALL(cudaEventRecord, event_, stream);
  }

 private:
  PinnedBuffer buffer_;
  cudaEvent_t event_;
};

// Calls transfer(offset, size, buffer) for each chunk. A thread alternates between two buffers.
template <class Transfer>
void for_each_chunk(Context& context, size_t bytes, Transfer transfer) {
  struct Worker {
    std::optional<StagingBuffer> buffers[2];
    int next = 0;
  };
  constexpr int kMinChunksPerThread = 2;
  const int64_t chunk_count = divide_up(bytes, kChunkBytes);
  ThreadPool pool(int(std::min<int64_t>(context.options().thread_count, chunk_count / kMinChunksPerThread)),
                  context.options().poll);
  std::vector<Worker> workers(pool.size());
  pool.run(chunk_count, [&](int64_t chunk, int index) {
    // New threads start on device 0, and a DeviceGuard would initialize that device when it restores it.
    RML_CUDA_CALL(cudaSetDevice, context.device());
    Worker& worker = workers[index];
    std::optional<StagingBuffer>& buffer = worker.buffers[worker.next ^= 1];
    if (!buffer) buffer.emplace();
    const size_t offset = chunk * kChunkBytes;
    transfer(offset, std::min(kChunkBytes, bytes - offset), *buffer);
  });
}

}  // namespace

void upload_chunks(Context& context, void* destination, size_t bytes, const ChunkWriter& write_chunk) {
  for_each_chunk(context, bytes, [&](size_t offset, size_t size, StagingBuffer& buffer) {
    void* const staging = buffer.wait_for_data();
    write_chunk(offset, size, staging);
    buffer.start_copy(static_cast<char*>(destination) + offset, staging, size, cudaMemcpyHostToDevice,
                      context.stream());
  });
}

void upload_bytes(Context& context, const void* host, void* destination, size_t bytes) {
  if (bytes == 0) return;
  // The driver copies small pageable arrays to its own staging memory before it returns.
  if (bytes <= kChunkBytes)
    return RML_CUDA_CALL(cudaMemcpyAsync, destination, host, bytes, cudaMemcpyHostToDevice, context.stream());
  upload_chunks(context, destination, bytes, [host](size_t offset, size_t size, void* staging) {
    std::memcpy(staging, static_cast<const char*>(host) + offset, size);
  });
}

void download_bytes(Context& context, const void* source, void* host, size_t bytes) {
  if (bytes == 0) return;
  if (bytes <= kChunkBytes) {
    void* const staging = context.get_result_buffer();
    RML_CUDA_CALL(cudaMemcpyAsync, staging, source, bytes, cudaMemcpyDeviceToHost, context.stream());
    context.synchronize();
    std::memcpy(host, staging, bytes);
    return;
  }
  context.synchronize();
  for_each_chunk(context, bytes, [&](size_t offset, size_t size, StagingBuffer& buffer) {
    buffer.start_copy(buffer.wait_for_data(), static_cast<const char*>(source) + offset, size,
                      cudaMemcpyDeviceToHost, context.stream());
    std::memcpy(static_cast<char*>(host) + offset, buffer.wait_for_data(), size);
  });
}

}  // namespace rml::cuda
