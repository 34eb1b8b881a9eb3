// Gene-wise depth models. The design's arrays are attributes of a Python object, read by name.
#include "bindings/backend.hpp"
#include "cpu/dispatch.hpp"
#include "depth/column_sums.hpp"
#include "depth/fit.hpp"

RML_DECLARE_PER_INSTRUCTION_SET(rml::DepthKernels, depth_kernels)

namespace rml::bindings {
namespace {

// Returns the data pointer of an array attribute. `owner` keeps the array alive.
template <class T>
const T* get_array_attribute(py::handle owner, const char* name, int64_t size) {
  const py::object value = owner.attr(name);
  if (!py::isinstance<NumpyArray<T>>(value) || value.cast<py::array>().size() != size)
    throw py::value_error(std::string("design.") + name + " has an invalid dtype or size");
  return static_cast<const T*>(value.cast<py::array>().data());
}

QuadratureRule parse_rule(py::handle rule, int varying_count) {
  const int64_t run_count = py::len(rule.attr("group")), stride = py::len(rule.attr("weight"));
  const QuadraturePoints points{run_count,
                                get_array_attribute<int64_t>(rule, "start", run_count + 1),
                                get_array_attribute<int32_t>(rule, "group", run_count),
                                stride,
                                get_array_attribute<double>(rule, "weight", stride),
                                get_array_attribute<double>(rule, "values", varying_count * stride)};
  if (points.start[run_count] + kMaxLanes > stride)
    throw py::value_error("rule.weight must be padded by PADDING elements");
  return {points, rule.attr("max_steepness").cast<double>()};
}

DepthDesign parse_design(py::handle py_design, int64_t cells, std::vector<QuadratureRule>& rules) {
  DepthDesign design{};
  design.columns = static_cast<int>(py::len(py_design.attr("origin")));
  design.varying_count = static_cast<int>(py_design.attr("cell_values").cast<py::array>().shape(1));
  design.is_offset = py_design.attr("is_offset").cast<bool>();
  design.cells = cells;
  design.group_count = py::len(py_design.attr("group_start")) - 1;
  design.group_start = get_array_attribute<int64_t>(py_design, "group_start", design.group_count + 1);
  design.group_column =
      get_array_attribute<int32_t>(py_design, "group_column", design.group_start[design.group_count]);
  design.group_value =
      get_array_attribute<double>(py_design, "group_value", design.group_start[design.group_count]);
  design.group_of_cell = get_array_attribute<int32_t>(py_design, "group_of_cell", cells);
  design.cell_values = get_array_attribute<double>(py_design, "cell_values", cells * design.varying_count);
  for (const py::handle rule : py_design.attr("rules"))
    rules.push_back(parse_rule(rule, design.varying_count));
  design.rules = rules.data();
  design.max_abs = get_array_attribute<double>(py_design, "max_abs", design.columns);
  design.steepness = get_array_attribute<double>(py_design, "steepness", design.columns);
  design.origin = get_array_attribute<double>(py_design, "origin", design.columns);
  design.total_depth = py_design.attr("total_depth").cast<double>();
  design.level_count = static_cast<int>(py::len(py_design.attr("level_direction")));
  design.level_direction =
      get_array_attribute<double>(py_design, "level_direction", int64_t{design.level_count} * design.columns);
  return design;
}

template <class T>
T* allocate_output(py::dict& result, const char* name, std::vector<py::ssize_t> shape) {
  NumpyArray<T> array(shape);
  result[name] = array;
  return array.mutable_data();
}

py::dict fit_genes(const HeldInput& counts, py::handle py_design, py::handle alpha, int threads) {
  const Input& input = counts.input;
  const int64_t genes = input.axis == kRows ? input.major_count : input.minor_count;
  std::vector<QuadratureRule> rules;
  const DepthDesign design =
      parse_design(py_design, input.axis == kRows ? input.minor_count : input.major_count, rules);
  const auto fixed = alpha.is_none() ? NumpyArray<double>() : alpha.cast<NumpyArray<double>>();
  if (!alpha.is_none() && fixed.size() != genes) throw py::value_error("alpha must have one value per gene");
  py::dict result;
  const DepthFits fits{
      .fixed_alpha = alpha.is_none() ? nullptr : fixed.data(),
      .coefficients = allocate_output<double>(result, "coefficients", {genes, design.columns}),
      .standard_errors = allocate_output<double>(result, "standard_errors", {genes, design.columns}),
      .alpha = allocate_output<double>(result, "alpha", {genes}),
      .log_likelihood = allocate_output<double>(result, "loglik", {genes}),
      .total = allocate_output<double>(result, "total", {genes}),
      .nonzeros = allocate_output<int64_t>(result, "nonzeros", {genes}),
      .converged = allocate_output<bool>(result, "converged", {genes}),
      .has_empty_level = allocate_output<bool>(result, "empty_level", {genes})};
  {
    py::gil_scoped_release release;
    ThreadPool pool(threads, check_signals);
    fit_depth(input, design, fits, pool);
  }
  return result;
}

template <DepthScore Kind>
NumpyArray<double> score_counts(const NumpyArray<double>& counts, const NumpyArray<double>& log_means,
                                const NumpyArray<double>& alpha, int threads) {
  const int64_t genes = counts.shape(0), cells = counts.shape(1);
  if (log_means.size() != genes * cells || alpha.size() != genes)
    throw py::value_error("log_means must have the shape of counts, and alpha one value per gene");
  NumpyArray<double> result({genes, cells});
  double* scores = result.mutable_data();
  {
    py::gil_scoped_release release;
    ThreadPool(threads, check_signals).run(genes, [&](int64_t gene, int) {
      const int64_t row = gene * cells;
      RML_SELECT_FOR_INSTRUCTION_SET(depth_kernels)
          .score_gene(Kind, cells, counts.data() + row, log_means.data() + row, alpha.data()[gene],
                      scores + row);
    });
  }
  return result;
}

int64_t get_axis_size(const Input& input, Axis axis) {
  return input.axis == axis ? input.major_count : input.minor_count;
}

py::tuple compute_column_sums(const HeldInput& counts, const std::optional<NumpyArray<uint64_t>>& weights,
                              int threads) {
  const Input& input = counts.checked();
  if (weights && weights->size() != get_axis_size(input, kRows))
    throw py::value_error("weights must have one value per row");
  NumpyArray<double> totals(get_axis_size(input, kColumns));
  NumpyArray<uint64_t> weighted_sums(weights ? totals.size() : 0);
  without_gil([&] {
    ThreadPool pool(threads, check_signals);
    sum_columns(input, weights ? weights->data() : nullptr, totals.mutable_data(),
                weighted_sums.mutable_data(), pool);
  });
  return py::make_tuple(totals, weighted_sums);
}

py::tuple divide_sparse_columns(const HeldInput& counts, const NumpyArray<double>& divisors, int threads) {
  const Input& input = counts.checked();
  if (!input.start || divisors.size() != get_axis_size(input, kColumns))
    throw py::value_error("counts must be sparse, and divisors must have one value per column");
  NumpyArray<double> values(input.stored());
  NumpyArray<int32_t> indices(input.stored());
  without_gil([&] {
    ThreadPool pool(threads, check_signals);
    divide_columns(input, divisors.data(), values.mutable_data(), indices.mutable_data(), pool);
  });
  return py::make_tuple(values, indices);
}

}  // namespace

void bind_depth(py::module_ core) {
  py::module_ module = core.def_submodule("depth", "Gene-wise negative-binomial depth models.");
  module.attr("PADDING") = kMaxLanes;
  module.def("fit", fit_genes);
  module.def("sum_columns", compute_column_sums);
  module.def("divide_columns", divide_sparse_columns);
  module.def("log_pmf", score_counts<DepthScore::log_pmf>);
  module.def("deviance", score_counts<DepthScore::deviance>);
}

}  // namespace rml::bindings
