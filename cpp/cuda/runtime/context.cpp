#include "cuda/runtime/context.hpp"

#include <limits>
#include <thread>

#include "cuda/runtime/devices.hpp"

namespace rml::cuda {

Context::Context(ContextOptions options) : options_(std::move(options)) {
  check_device(device());
  const DeviceGuard guard(device());
  RML_CUDA_CALL(cudaDeviceGetAttribute, &multiprocessor_count_, cudaDevAttrMultiProcessorCount, device());
  RML_CUDA_CALL(cudaDeviceGetAttribute, &max_shared_bytes_, cudaDevAttrMaxSharedMemoryPerBlockOptin,
                device());
  result_buffer_.emplace();

  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device();
  cudaMemPool_t pool;
  RML_CUDA_CALL(cudaMemPoolCreate, &pool, &properties);
  pool_.reset(pool);
  // By default the pool returns its free memory to the driver at every synchronization.
  uint64_t threshold = std::numeric_limits<uint64_t>::max();
  RML_CUDA_CALL(cudaMemPoolSetAttribute, pool, cudaMemPoolAttrReleaseThreshold, &threshold);

  cudaStream_t stream;
  RML_CUDA_CALL(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking);
  stream_.reset(stream);
}

// After a cancellation, kernels may still be writing to the result buffer.
Context::~Context() {
  cudaStreamSynchronize(stream());
  cudaMemPoolTrimTo(pool_.get(), 0);
}

Buffer<void> Context::allocate_bytes(size_t bytes) {
  if (bytes == 0) return nullptr;
  void* memory = nullptr;
  cudaError_t status = cudaMallocFromPoolAsync(&memory, bytes, pool_.get(), stream());
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    synchronize();
    RML_CUDA_CALL(cudaMemPoolTrimTo, pool_.get(), 0);
    status = cudaMallocFromPoolAsync(&memory, bytes, pool_.get(), stream());
  }
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    RML_CUDA_CALL(cudaMemPoolTrimTo, pool_.get(), 0);
    const DeviceInfo info = get_device_info(device());
    throw OutOfDeviceMemory("out of memory on CUDA device " + std::to_string(device()) + ": " +
                            std::to_string(bytes) + " bytes were requested, and " +
                            std::to_string(info.free_bytes) + " of " + std::to_string(info.total_bytes) +
                            " bytes are free");
  }
  check_status(status, "cudaMallocFromPoolAsync");
  // A deleter cannot throw. Its only failures are sticky errors, which the next call reports.
  return {memory,
          [context = shared_from_this()](void* released) { cudaFreeAsync(released, context->stream()); }};
}

void Context::synchronize() {
  using Clock = std::chrono::steady_clock;
  constexpr auto kPollInterval = std::chrono::milliseconds(40), kSpinTime = std::chrono::milliseconds(5);
  for (const Clock::time_point start = Clock::now();;) {
    const Clock::time_point now = Clock::now();
    if (options_.poll && now - last_poll_ >= kPollInterval) {
      last_poll_ = now;
      options_.poll();
    }
    const cudaError_t status = cudaStreamQuery(stream());
    if (status != cudaErrorNotReady) return check_status(status, "a CUDA kernel or transfer");
    cudaGetLastError();  // or the next launch could report cudaErrorNotReady
    if (now - start > kSpinTime) std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

}  // namespace rml::cuda
