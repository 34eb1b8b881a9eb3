#pragma once

#include <pybind11/eigen.h>
#include <pybind11/functional.h>
#include <pybind11/stl.h>

#include "bindings/bindings.hpp"
#include "cpu/backend.hpp"
#include "fit/objective.hpp"

namespace rml::bindings {

using WithoutGil = py::call_guard<py::gil_scoped_release>;

// The caller's matrix, validated, with its arrays kept alive.
struct HeldInput {
  py::tuple arrays;
  Input input;
  ValueStats stats;

  const Input& checked() const {
    if (!stats.is_canonical) throw std::invalid_argument("the indices must be sorted and distinct");
    return input;
  }
};

struct PassOutput {
  Array sums, solution;
  Eigen::VectorX<int64_t> totals;
};

// Runs a pass on a model and penalties that may be on any back end. With `solves`, the op has a solution.
PassOutput run_pass(Data& data, const KernelConfig& config, Axis axis, const Model& model,
                    bool solves = false, const Penalties& penalties = {},
                    const RegisteredKernel* kernel = nullptr, const void* kernel_options = nullptr,
                    const Array& active_mask = {}, const Array& trial = {});

// Runs a registered kernel that only sums, under the objective's loss.
PassOutput run_kernel(const Objective& objective, const RegisteredKernel& kernel, const void* kernel_options,
                      Axis axis, const Model& model, bool densifies);

}  // namespace rml::bindings

namespace pybind11::detail {

// An array from Python is copied to a single-threaded CPU back end; a vector becomes one column.
template <>
struct type_caster<rml::Array> {
  PYBIND11_TYPE_CASTER(rml::Array, const_name("numpy.typing.NDArray[numpy.float64]"));

  bool load(handle source, bool) {
    const auto values = array_t<double, array::forcecast>::ensure(source);
    if (!values || values.ndim() < 1 || values.ndim() > 2) return false;
    const int columns = values.ndim() == 2 ? static_cast<int>(values.shape(1)) : 1;
    value = rml::Array(*std::make_shared<rml::CpuBackend>(1), {rml::kRows, values.shape(0)}, columns);
    const std::vector<ssize_t> shape(values.shape(), values.shape() + values.ndim());
    array_t<double>(shape, value.memory().get(), none())[ellipsis()] = values;
    return true;
  }

  static handle cast(const rml::Array& source, return_value_policy, handle) {
    array_t<double> result({ssize_t{source.rows()}, ssize_t{source.columns()}});
    source.download(result.mutable_data());
    return result.release();
  }

  // A result that nothing else refers to needs no copy.
  static handle cast(rml::Array&& source, return_value_policy policy, handle parent) {
    if (!source || !source.backend().uses_host_memory() || source.memory().use_count() > 1)
      return cast(source, policy, parent);
    using Memory = std::shared_ptr<double>;
    const capsule owner(new Memory(source.memory()),
                        [](void* memory) { delete static_cast<Memory*>(memory); });
    return array_t<double>({ssize_t{source.rows()}, ssize_t{source.columns()}}, source.memory().get(), owner)
        .release();
  }
};

}  // namespace pybind11::detail
