#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "cuda/runtime/error.hpp"
#include "cuda/runtime/pinned_buffer.hpp"

namespace rml::cuda {

// Device memory. It is released in stream order, so it may go out of scope while kernels still use it.
template <class T>
using Buffer = std::shared_ptr<T>;

constexpr int64_t divide_up(int64_t count, int64_t divisor) { return (count + divisor - 1) / divisor; }
constexpr int64_t round_up(int64_t count, int64_t multiple) { return divide_up(count, multiple) * multiple; }

struct ContextOptions {
  int device = 0;
  int thread_count = 1;  // of the host, for transfers
  // Runs on the calling thread every few hundredths of a second of waiting, and may throw to cancel the work.
  std::function<void()> poll{};
  // Passes whose temporary arrays would be larger run in batches of rows.
  int64_t max_batch_bytes = int64_t{1} << 30;
};

// One stream on one device, with its memory pool. Callers make the device current with a DeviceGuard.
class Context : public std::enable_shared_from_this<Context> {
 public:
  explicit Context(ContextOptions options);
  ~Context();

  const ContextOptions& options() const { return options_; }
  int device() const { return options_.device; }
  cudaStream_t stream() const { return stream_.get(); }
  int multiprocessor_count() const { return multiprocessor_count_; }
  int max_shared_bytes() const { return max_shared_bytes_; }

  // Uninitialized, and null if `count` is 0.
  template <class T>
  Buffer<T> allocate(int64_t count) {
    return std::static_pointer_cast<T>(allocate_bytes(count * sizeof(T)));
  }

  template <class T>
  void fill_zeros(T* values, int64_t count) {
    if (count > 0) RML_CUDA_CALL(cudaMemsetAsync, values, 0, count * sizeof(T), stream());
  }

  // Waits for the stream.
  void synchronize();
  // For results that a kernel writes directly to the host.
  void* get_result_buffer() const { return result_buffer_->data(); }

 private:
  Buffer<void> allocate_bytes(size_t bytes);

  const ContextOptions options_;
  int multiprocessor_count_ = 0, max_shared_bytes_ = 0;
  std::optional<PinnedBuffer> result_buffer_;
  std::unique_ptr<CUmemPoolHandle_st, decltype(&cudaMemPoolDestroy)> pool_{nullptr, cudaMemPoolDestroy};
  std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> stream_{nullptr, cudaStreamDestroy};
  std::chrono::steady_clock::time_point last_poll_ = std::chrono::steady_clock::now();
};

}  // namespace rml::cuda
