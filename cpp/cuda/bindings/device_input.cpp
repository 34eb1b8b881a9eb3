// A matrix that is already in device memory, from any library that implements __cuda_array_interface__.
#include "cuda/bindings/bindings.hpp"

#include <pybind11/stl.h>

#include "core/data.hpp"
#include "cuda/runtime/devices.hpp"
#include "cuda/storage/value_stats.hpp"

namespace rml::cuda {
namespace {

namespace py = pybind11;

struct DeviceArray {
  const void* data;
  int64_t size;
  std::string type;

  explicit DeviceArray(const py::object& array) {
    const py::dict interface = array.attr("__cuda_array_interface__");
    const auto shape = interface["shape"].cast<std::vector<int64_t>>();
    if (shape.size() != 1 || (interface.contains("strides") && !interface["strides"].is_none()))
      throw py::type_error("a device array must be one-dimensional and contiguous");
    data = reinterpret_cast<const void*>(interface["data"].cast<std::pair<uintptr_t, bool>>().first);
    size = shape[0];
    type = interface["typestr"].cast<std::string>();
  }

  template <class Narrow, class Wide>
  std::variant<const Narrow*, const Wide*> get_typed_data(const std::string& kind) const {
    if (type == "<" + kind + "4") return static_cast<const Narrow*>(data);
    if (type == "<" + kind + "8") return static_cast<const Wide*>(data);
    throw py::type_error("a device array has the dtype " + type + ", and not <" + kind + "4 or <" + kind +
                         "8");
  }

  int get_device() const {
    const int device = data ? get_pointer_device(data) : 0;
    if (device == kHostMemory) throw py::value_error("a device array points to host memory");
    return device;
  }
};

// Unlike _cpu.Input, only a CUDA back end can load it.
class DeviceInput {
 public:
  DeviceInput(Axis axis, int64_t major_count, int64_t minor_count, py::object value,
              std::optional<bindings::NumpyArray<int64_t>> start, py::object index)
      : arrays_(py::make_tuple(value, start, index)) {
    const DeviceArray values(value);
    input_ = {axis, major_count, minor_count, nullptr, {}, values.get_typed_data<float, double>("f")};
    device = values.get_device();
    if (major_count < 0 || minor_count < 0 ||
        (start ? start->size() != major_count + 1 : values.size != major_count * minor_count))
      throw py::value_error("the matrix's arrays do not match its shape");
    if (start) {
      const DeviceArray indices(index);
      input_.start = start->data();
      input_.index = indices.get_typed_data<int32_t, int64_t>("i");
      check_indptr(input_, std::min(values.size, indices.size));
      if (indices.size > 0 && values.size > 0 && indices.get_device() != device)
        throw py::value_error("the sparse matrix's indices and data are on different devices");
    }
    stats = compute_stats({});
  }

  ValueStats compute_stats(const Holdout& holdout) const {
    const py::gil_scoped_release release;
    const DeviceGuard guard(device);
    RML_CUDA_CALL(cudaDeviceSynchronize);  // the arrays' producer has its own stream
    return compute_value_stats(*std::make_shared<Context>(get_context_options(device, 0)), input_, holdout);
  }

  std::shared_ptr<Data> load(Backend& backend, const LayoutOptions& options, bool is_single_precision) const {
    if (backend.get_name() != std::string(kBackendName))
      throw py::value_error("a matrix in device memory needs the CUDA back end, and not '" +
                            std::string(backend.get_name()) + "'");
    if (!stats.is_canonical) throw py::value_error("the indices must be sorted and distinct");
    return backend.load(input_, options, is_single_precision);
  }

  int device;
  ValueStats stats;

 private:
  py::tuple arrays_;
  Input input_;
};

}  // namespace

void bind_device_input(py::module_ module) {
  using namespace pybind11::literals;
  py::class_<DeviceInput>(module, "DeviceInput")
      .def(py::init<Axis, int64_t, int64_t, py::object, std::optional<bindings::NumpyArray<int64_t>>,
                    py::object>(),
           py::kw_only(), "axis"_a, "major_count"_a, "minor_count"_a, "value"_a, "start"_a, "index"_a)
      .def_readonly("device", &DeviceInput::device)
      .def_readonly("stats", &DeviceInput::stats)
      .def("compute_training_stats", &DeviceInput::compute_stats, "holdout"_a)
      .def("load", &DeviceInput::load, "backend"_a, "layout_options"_a, "is_single_precision"_a,
           py::keep_alive<0, 1>());
}

}  // namespace rml::cuda
