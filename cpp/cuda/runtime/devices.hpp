#pragma once

#include <cstddef>
#include <string>

namespace rml::cuda {

struct DeviceInfo {
  std::string name;
  size_t total_bytes, free_bytes;
  int major, minor;  // of the compute capability
};

// 0 if there is no usable driver.
int get_device_count();
DeviceInfo get_device_info(int device);
// Throws std::invalid_argument if the device does not exist, or is too old for the kernels.
void check_device(int device);

constexpr int kHostMemory = -1;
// The device whose memory holds the address, or kHostMemory.
int get_pointer_device(const void* pointer);

}  // namespace rml::cuda
