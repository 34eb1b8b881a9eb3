#pragma once

#include "core/kernel_config.hpp"
#include "core/layout.hpp"
#include "cuda/storage/structure.hpp"

namespace rml::cuda {

// What kernels see of a DeviceMatrix.
template <class T>
struct MatrixView {
  const int64_t* start;
  const int32_t* index;  // ascending within a row; null if dense
  const T* value;
  int64_t minor_count;
};

// A matrix in device memory, stored along one axis. Copies share the memory.
template <class T>
struct DeviceMatrix {
  Axis axis;
  Layout layout;
  bool stores_missing;
  int64_t minor_count;
  std::shared_ptr<const Structure> structure;
  Buffer<int32_t> index{};
  Buffer<T> value{};

  bool is_dense() const { return layout == Layout::dense; }
  int64_t row_count() const { return structure->row_count(); }
  MatrixView<T> view() const { return {structure->device_start(), index.get(), value.get(), minor_count}; }

  // Never null for a sparse matrix, even without entries.
  void allocate_entries(Context& context) {
    if (!is_dense()) index = context.allocate<int32_t>(structure->entry_count() + 1);
    value = context.allocate<T>(structure->entry_count() + 1);
  }
};

}  // namespace rml::cuda
