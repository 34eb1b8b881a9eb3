#pragma once

#include <cuda_runtime_api.h>

#include <new>
#include <stdexcept>
#include <string>
#include <utility>

namespace rml::cuda {

// A std::bad_alloc, so that Python sees a MemoryError.
class OutOfDeviceMemory : public std::bad_alloc {
 public:
  explicit OutOfDeviceMemory(std::string message) : message_(std::move(message)) {}
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  std::string message_;
};

inline void check_status(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // resets the error, which the next kernel launch would report again
  throw std::runtime_error(std::string(call) + " failed with " + cudaGetErrorName(status) + ": " +
                           cudaGetErrorString(status));
}

// Makes a device current, and restores the one that other libraries on this thread selected.
class DeviceGuard {
 public:
  explicit DeviceGuard(int device) : device_(device) {
    check_status(cudaGetDevice(&previous_), "cudaGetDevice");
    if (previous_ != device_) check_status(cudaSetDevice(device_), "cudaSetDevice");
  }
  ~DeviceGuard() {
    if (previous_ != device_) cudaSetDevice(previous_);
  }
  DeviceGuard(const DeviceGuard&) = delete;
  DeviceGuard& operator=(const DeviceGuard&) = delete;

 private:
  int device_, previous_ = 0;
};

}  // namespace rml::cuda

#define RML_CUDA_CALL(function, ...) ::rml::cuda::check_status(function(__VA_ARGS__), #function)
