// The caller's matrix, and what its values are like.
#include "bindings/backend.hpp"
#include "bindings/fields.hpp"

namespace rml::bindings {
namespace {

using namespace pybind11::literals;

template <class First, class Second>
std::variant<const First*, const Second*> get_typed_data(const py::array& array) {
  if (py::isinstance<NumpyArray<First>>(array)) return static_cast<const First*>(array.data());
  if (py::isinstance<NumpyArray<Second>>(array)) return static_cast<const Second*>(array.data());
  throw py::type_error("an array is not contiguous, or has a dtype that the extension module does not read");
}

ValueStats compute_stats_without_gil(const Input& input, const Holdout& holdout, int threads) {
  py::gil_scoped_release release;
  ThreadPool pool(threads, check_signals);
  return compute_value_stats(input, holdout, pool);
}

HeldInput hold_input(Axis axis, int64_t major_count, int64_t minor_count, py::array value,
                     std::optional<NumpyArray<int64_t>> start, std::optional<py::array> index, int threads) {
  if (start ? start->size() != major_count + 1 || !index : value.size() != major_count * minor_count)
    throw py::value_error("the sparse matrix is malformed: indptr does not match its shape");
  Input input{axis, major_count, minor_count, nullptr, {}, get_typed_data<float, double>(value)};
  if (start) {
    input.start = start->data();
    input.index = get_typed_data<int32_t, int64_t>(*index);
    check_indptr(input, std::min(value.size(), index->size()));
  }
  const ValueStats stats = compute_stats_without_gil(input, {}, threads);
  input.stores_only_nonzeros = stats.nonzeros == stats.stored;
  return {py::make_tuple(value, start, index), input, stats};
}

}  // namespace

void bind_input(py::module_ module) {
  StructBinding<ValueStats>(module, "ValueStats")
      .add("is_canonical", &ValueStats::is_canonical)
      .add("nonzeros", &ValueStats::nonzeros)
      .add("missing_count", &ValueStats::missing_count)
      .add("infinities", &ValueStats::infinities)
      .add("negatives", &ValueStats::negatives)
      .add("has_non_integers", &ValueStats::has_non_integers)
      .add("ones", &ValueStats::ones)
      .add("abs_sum", &ValueStats::abs_sum)
      .add("min_abs", &ValueStats::min_abs)
      .add("max_abs", &ValueStats::max_abs)
      .add("stored", &ValueStats::stored)
      .enable_pickling()
      .def("__add__", [](ValueStats sum, const ValueStats& part) { return sum += part; });
  py::class_<HeldInput>(module, "Input")
      .def(py::init(&hold_input), py::kw_only(), "axis"_a, "major_count"_a, "minor_count"_a, "value"_a,
           "start"_a, "index"_a, "threads"_a)
      .def_readonly("stats", &HeldInput::stats)
      .def("compute_training_stats", [](const HeldInput& held, const Holdout& holdout, int threads) {
        return compute_stats_without_gil(held.input, holdout, threads);
      });
  StructBinding<LayoutOptions>(module, "LayoutOptions")
      .add("layout", &LayoutOptions::layout)
      .add("stores_missing", &LayoutOptions::stores_missing)
      .add("zeros", &LayoutOptions::zeros)
      .add("data_scale", &LayoutOptions::data_scale)
      .enable_pickling()
      .def(
          "__eq__", [](const LayoutOptions& a, const LayoutOptions& b) { return a == b; }, py::is_operator());
  module.def("select_layout", select_layout, "entry_count"_a, "stats"_a, "zeros"_a, "data_scale"_a,
             "layout"_a);
}

}  // namespace rml::bindings
