#pragma once

#include "core/backend.hpp"

namespace rml {

// An array that a back end holds, with value semantics. A default-constructed one is absent.
class Array {
 public:
  Array() = default;
  // Uninitialized.
  Array(Backend& backend, Dimension dimension, int columns)
      : Array(backend, dimension, columns, backend.allocate(dimension, columns)) {}
  Array(Backend& backend, Dimension dimension, int columns, std::shared_ptr<double> memory)
      : backend_(backend.shared_from_this()),
        memory_(std::move(memory)),
        view_{memory_.get(), dimension.axis, dimension.size, columns} {}
  Array(const Array& other) { *this = other; }
  Array(Array&& other) noexcept { swap(other); }
  Array& operator=(const Array& other);
  Array& operator=(Array&& other) noexcept;

  static Array upload(Backend& backend, Dimension dimension, int columns, const double* host);
  void download(double* host) const;
  // The same values on `backend`. Between back ends that use host memory, the result shares this memory.
  Array share_with(Backend& backend) const;
  // Keeps the memory if the shape is the same. The values are unspecified.
  Array& resize(Backend& backend, Dimension dimension, int columns);
  Array& resize_like(const Array& other) {
    return resize(other.backend(), other.dimension(), other.columns());
  }
  void set_axis(Axis axis) { view_.axis = axis; }

  Backend& backend() const { return *backend_; }
  const std::shared_ptr<double>& memory() const { return memory_; }
  Dimension dimension() const { return {view_.axis, view_.rows}; }
  Axis axis() const { return view_.axis; }
  int64_t rows() const { return view_.rows; }
  int columns() const { return view_.columns; }
  explicit operator bool() const { return bool(view_); }
  operator ArrayView() const { return view_; }

 private:
  void swap(Array& other) noexcept;

  std::shared_ptr<Backend> backend_;
  std::shared_ptr<double> memory_;
  ArrayView view_;
};

}  // namespace rml
