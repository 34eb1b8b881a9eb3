// The back ends, and the data that they hold.
#include "bindings/backend.hpp"

#include "cpu/dispatch.hpp"
#include "cpu/sources/spz_source.hpp"

namespace rml::bindings {

namespace {

// The result keeps the input alive, also when only C++ refers to it.
std::shared_ptr<Data> load_input(Backend& backend, const HeldInput& held, const LayoutOptions& layout_options,
                                 bool is_single_precision) {
  std::shared_ptr<Data> data =
      without_gil([&] { return backend.load(held.checked(), layout_options, is_single_precision); });
  Data* const pointer = data.get();
  return {pointer, [data = std::move(data),
                    owner = py::cast(&held, py::return_value_policy::reference)](Data*) mutable {
            py::gil_scoped_acquire gil;
            data.reset();
            owner = py::object();
          }};
}

}  // namespace

void bind_backend(py::module_ module) {
  using namespace pybind11::literals;
  module.def("instruction_sets", instruction_sets);
  module.def("instruction_set", [] { return instruction_set().name; });
  module.def("use_instruction_set", use_instruction_set);
  py::class_<Data, std::shared_ptr<Data>> data_class(module, "Data");
  py::class_<Backend, std::shared_ptr<Backend>>(module, "Backend")
      .def_property_readonly("name", &Backend::get_name)
      .def_readonly("transfer_count", &Backend::transfer_count)
      .def("load", load_input, "input"_a, "layout_options"_a, "is_single_precision"_a);
  py::class_<CpuBackend, Backend, std::shared_ptr<CpuBackend>>(module, "CpuBackend")
      .def(py::init([](int threads) { return std::make_shared<CpuBackend>(threads, check_signals); }),
           "threads"_a);
  data_class
      .def_property_readonly("backend", [](const Data& data) { return data.backend().shared_from_this(); })
      .def_property_readonly("is_single_precision", &Data::is_single_precision);
  module.def("open_spz_data",
             [](CpuBackend& backend, std::array<int64_t, 2> shape, Axis preferred_axis,
                std::function<Sections(Axis)> get_sections,
                std::optional<std::shared_ptr<spz::File>> cache_file, uint64_t cache_capacity,
                const LayoutOptions& layout_options, bool is_single_precision) -> std::shared_ptr<Data> {
               return std::make_shared<SpzSource>(backend, Extent{{shape[0], shape[1]}, preferred_axis},
                                                  get_sections,
                                                  CacheFile{cache_file.value_or(nullptr), cache_capacity},
                                                  layout_options, is_single_precision);
             });
}

}  // namespace rml::bindings
