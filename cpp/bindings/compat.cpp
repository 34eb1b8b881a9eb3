#include "bindings/backend.hpp"
#include "bindings/kernel_registry.hpp"
#include "compat/kernel_options.hpp"
#include "cpu/dispatch.hpp"

RML_DECLARE_PER_INSTRUCTION_SET(rml::compat::RegisteredKernels, compat_kernels)

namespace rml::bindings {
namespace {

using namespace pybind11::literals;
using compat::Statistic;

const compat::RegisteredKernels& get_compat_kernels() {
  return RML_SELECT_FOR_INSTRUCTION_SET(compat_kernels);
}

Array update_r_factor(const Objective& objective, Axis axis, const Model& model,
                      const compat::Update& options, const UpdateOptions& update, const Penalties& penalties,
                      bool densifies) {
  KernelConfig config = objective.get_config(Op::registered_kernel);
  config.update = update;
  config.densifies = densifies;
  return run_pass(objective.data(), config, axis, model, true, penalties, &get_compat_kernels().update,
                  &options)
      .solution;
}

Array compute_r_sums(const Objective& objective, Axis axis, const Model& model, Statistic statistic,
                     double huber_delta, bool densifies) {
  const compat::Sums options{statistic, huber_delta};
  return run_kernel(objective, get_compat_kernels().sums, &options, axis, model, densifies).sums;
}

}  // namespace

void bind_compat(py::module_ core) {
  py::module_ module = core.def_submodule("compat");
  register_kernel<compat::Update>("compat.update", [] { return &get_compat_kernels().update; });
  register_kernel<compat::Sums>("compat.sums", [] { return &get_compat_kernels().sums; });
  module.attr("STORED_ZERO") = compat::kStoredZero;
  py::enum_<Statistic>(module, "Statistic")
      .value("theta", Statistic::theta)
      .value("size", Statistic::size)
      .value("phi", Statistic::phi)
      .value("dropout", Statistic::dropout)
      .value("loss", Statistic::loss);
  py::class_<compat::Update>(module, "Update")
      .def(py::init<>())
      .def_readwrite("validates", &compat::Update::validates)
      .def_readwrite("huber_delta", &compat::Update::huber_delta)
      .def_readwrite("starts_at_zero", &compat::Update::starts_at_zero)
      .def_readwrite("has_stale_residual", &compat::Update::has_stale_residual)
      .def_readwrite("scales_l1", &compat::Update::scales_l1)
      .def_readwrite("imputes", &compat::Update::imputes);
  module.def("update_factor", update_r_factor, WithoutGil());
  module.def("compute_sums", compute_r_sums, "objective"_a, "axis"_a, "model"_a, "statistic"_a,
             "huber_delta"_a = 0, "densifies"_a = false, WithoutGil());
}

}  // namespace rml::bindings
