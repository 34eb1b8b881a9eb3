// A vector in device memory, for matrices that outlive one call without CuPy.
#include "cuda/bindings/bindings.hpp"
#include "cuda/runtime/transfer.hpp"

namespace rml::cuda {
namespace {

namespace py = pybind11;

class DeviceBuffer {
 public:
  DeviceBuffer(const py::array& array, int device) : dtype_(array.dtype()), size_(array.size()) {
    if (array.ndim() != 1 || (dtype_.kind() != 'f' && dtype_.kind() != 'i'))
      throw py::type_error("array must be one-dimensional, with a floating-point or signed integer dtype");
    const py::array contiguous = py::array::ensure(array, py::array::c_style);
    if (!contiguous) throw std::bad_alloc();
    const std::span bytes(static_cast<const char*>(contiguous.data()), contiguous.nbytes());
    const py::gil_scoped_release release;
    context_ = std::make_shared<Context>(get_context_options(device, 0));
    const DeviceGuard guard(device);
    // An empty vector needs an address too, which identifies its device.
    memory_ = context_->allocate<char>(bytes.size() + 1);
    upload_bytes(*context_, bytes.data(), memory_.get(), bytes.size());
    context_->synchronize();
  }

  py::dict get_array_interface() const {
    using namespace pybind11::literals;
    return py::dict("version"_a = 3, "shape"_a = py::make_tuple(size_), "typestr"_a = dtype_.attr("str"),
                    "data"_a = py::make_tuple(reinterpret_cast<uintptr_t>(memory_.get()), true));
  }

  // Threads may share the buffer, but not a context.
  py::array download() const {
    py::array result(dtype_, size_);
    void* const host = result.mutable_data();
    const size_t bytes = result.nbytes();
    bindings::without_gil([&] {
      const DeviceGuard guard(context_->device());
      Context context(context_->options());
      download_bytes(context, memory_.get(), host, bytes);
    });
    return result;
  }

 private:
  py::dtype dtype_;
  py::ssize_t size_;
  std::shared_ptr<Context> context_;
  Buffer<char> memory_;
};

}  // namespace

void bind_device_buffer(py::module_ module) {
  using namespace pybind11::literals;
  py::class_<DeviceBuffer>(module, "DeviceBuffer")
      .def(py::init<const py::array&, int>(), "array"_a, "device"_a = 0)
      .def_property_readonly("__cuda_array_interface__", &DeviceBuffer::get_array_interface)
      .def("get", &DeviceBuffer::download);
}

}  // namespace rml::cuda
