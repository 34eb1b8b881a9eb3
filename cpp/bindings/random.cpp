#include <algorithm>

#include "bindings/bindings.hpp"
#include "random/r_stream.hpp"
#include "random/splitmix.hpp"

namespace rml::bindings {

void bind_random(py::module_ module) {
  module.def("draw_splitmix_uniforms", [](uint64_t state, py::ssize_t count) {
    NumpyArray<double> values(count);
    std::generate_n(values.mutable_data(), count, [&] { return splitmix(state += kSplitMixStep) * 0x1p-64; });
    return values;
  });
  py::class_<RStream>(module, "RStream")
      .def(py::init<uint32_t>())
      .def("draw_uniforms",
           [](RStream& stream, py::ssize_t count) {
             NumpyArray<double> values(count);
             std::generate_n(values.mutable_data(), count, [&] { return stream.draw_uniform(); });
             return values;
           })
      .def("sample_without_replacement", [](RStream& stream, int64_t limit, py::ssize_t count) {
        if (count > limit)
          throw py::value_error("count must not exceed limit when sampling without replacement");
        NumpyArray<int64_t> indices(count);
        stream.sample_without_replacement(limit, {indices.mutable_data(), static_cast<size_t>(count)});
        return indices;
      });
}

}  // namespace rml::bindings
