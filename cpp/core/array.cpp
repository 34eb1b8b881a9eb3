#include "core/array.hpp"

#include <utility>
#include <vector>

namespace rml {

void Array::swap(Array& other) noexcept {
  std::swap(backend_, other.backend_);
  std::swap(memory_, other.memory_);
  std::swap(view_, other.view_);
}

Array& Array::operator=(Array&& other) noexcept {
  Array moved(std::move(other));
  swap(moved);
  return *this;
}

Array& Array::operator=(const Array& other) {
  if (this == &other) return *this;
  if (!other) return *this = Array();
  resize_like(other).backend().copy(other, *this);
  return *this;
}

Array& Array::resize(Backend& backend, Dimension dimension, int columns) {
  const bool is_reusable = backend_.get() == &backend && memory_.use_count() == 1 &&
                           rows() == dimension.size && view_.columns == columns;
  if (!is_reusable) *this = Array(backend, dimension, columns);
  set_axis(dimension.axis);
  return *this;
}

Array Array::upload(Backend& backend, Dimension dimension, int columns, const double* host) {
  Array result(backend, dimension, columns);
  ++backend.transfer_count;
  if (result) backend.upload(host, result);
  return result;
}

void Array::download(double* host) const {
  if (!*this) return;
  ++backend_->transfer_count;
  backend_->download(*this, host);
}

Array Array::share_with(Backend& backend) const {
  if (!*this) return {};
  if (backend_.get() == &backend || (backend_->uses_host_memory() && backend.uses_host_memory()))
    return {backend, dimension(), columns(), memory_};
  if (backend_->uses_host_memory()) return upload(backend, dimension(), columns(), view_.data);
  std::vector<double> host(view_.size());
  download(host.data());
  return upload(backend, dimension(), columns(), host.data());
}

}  // namespace rml
