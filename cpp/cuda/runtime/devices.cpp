#include "cuda/runtime/devices.hpp"

#include "cuda/runtime/error.hpp"

namespace rml::cuda {

int get_device_count() {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess) return count;
  cudaGetLastError();
  return 0;
}

DeviceInfo get_device_info(int device) {
  const DeviceGuard guard(device);
  cudaDeviceProp properties;
  RML_CUDA_CALL(cudaGetDeviceProperties, &properties, device);
  DeviceInfo info{properties.name, 0, 0, properties.major, properties.minor};
  RML_CUDA_CALL(cudaMemGetInfo, &info.free_bytes, &info.total_bytes);
  return info;
}

void check_device(int device) {
  constexpr int kMinMajor = 8;  // for TF32 and FP64 matrix instructions
  int count = 0, major = 0;
  RML_CUDA_CALL(cudaGetDeviceCount, &count);
  const std::string name = "CUDA device " + std::to_string(device);
  if (device < 0 || device >= count)
    throw std::invalid_argument(name + " does not exist: the device count is " + std::to_string(count));
  RML_CUDA_CALL(cudaDeviceGetAttribute, &major, cudaDevAttrComputeCapabilityMajor, device);
  if (major < kMinMajor) {
    throw std::invalid_argument(name + " has compute capability " + std::to_string(major) +
                                ".x, and 8.0 or later is required");
  }
}

int get_pointer_device(const void* pointer) {
  cudaPointerAttributes attributes;
  RML_CUDA_CALL(cudaPointerGetAttributes, &attributes, pointer);
  const bool is_on_device =
      attributes.type == cudaMemoryTypeDevice || attributes.type == cudaMemoryTypeManaged;
  return is_on_device ? attributes.device : kHostMemory;
}

}  // namespace rml::cuda
