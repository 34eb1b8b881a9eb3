// The extension module _cuda. _cpu binds Backend, Data and the option types that it uses.
#include <pybind11/stl.h>

#include "cuda/bindings/bindings.hpp"
#include "cuda/runtime/devices.hpp"

PYBIND11_MODULE(_cuda, module) {
  namespace py = pybind11;
  using namespace pybind11::literals;
  using namespace rml::cuda;
  module.doc() = "The CUDA back end of rcppml_py.";
  module.def("get_device_count", get_device_count, py::call_guard<py::gil_scoped_release>());
  module.def("get_device_info", [] {
    py::list devices;
    for (int device = 0, count = get_device_count(); device < count; ++device) {
      const DeviceInfo info = get_device_info(device);
      devices.append(py::dict("name"_a = info.name, "total_bytes"_a = info.total_bytes,
                              "free_bytes"_a = info.free_bytes,
                              "compute_capability"_a = py::make_tuple(info.major, info.minor)));
    }
    return devices;
  });
  module.def(
      "create_backend",
      [](int device, int threads) { return create_backend(get_context_options(device, threads)); },
      "device"_a = 0, "threads"_a = 0, py::call_guard<py::gil_scoped_release>());
  bind_device_buffer(module);
  bind_device_input(module);
}
