#include "bindings/backend.hpp"
#include "bindings/kernel_registry.hpp"
#include "cpu/dispatch.hpp"
#include "svd/kernel_options.hpp"

RML_DECLARE_PER_INSTRUCTION_SET(rml::svd::RegisteredKernels, svd_kernels)

namespace rml::bindings {
namespace {

using namespace pybind11::literals;

const svd::RegisteredKernels& get_svd_kernels() { return RML_SELECT_FOR_INSTRUCTION_SET(svd_kernels); }

Array compute_row_moments(const Objective& objective) {
  Data& data = objective.data();
  const Model unused{{fill_array(data.backend(), data.dimension(kRows), 1, 0),
                      fill_array(data.backend(), data.dimension(kColumns), 1, 0)},
                     Vector::Zero(1)};
  return run_kernel(objective, get_svd_kernels().moments, nullptr, kRows, unused, false).sums;
}

// Returns the coefficients, with d folded in, and the total of the kernel's sums.
std::pair<Array, double> run_half_step(const Objective& objective, Axis axis, const Model& model,
                                       int solved_count, bool fits_offset, double huber_threshold,
                                       bool only_multiplies, const UpdateOptions& update,
                                       const Penalties& penalties) {
  if (solved_count < 1 || solved_count + fits_offset > model.rank())
    throw std::invalid_argument("the model has too few factors for this step");
  const svd::HalfStep options{solved_count, fits_offset, huber_threshold, only_multiplies};
  KernelConfig config = objective.get_config(Op::registered_kernel);
  config.update = update;
  config.densifies = huber_threshold > 0;
  PassOutput output = run_pass(objective.data(), config, axis, model, true, penalties,
                               &get_svd_kernels().half_step, &options);
  return {std::move(output.solution), sum_columns(output.sums).sum()};
}

Array compute_errors(const Objective& objective, const Model& model) {
  return run_kernel(objective, get_svd_kernels().errors, nullptr, objective.data().preferred_axis(), model,
                    true)
      .sums;
}

Array count_residuals(const Objective& objective, const Model& model, double min_threshold, double ratio) {
  const svd::Thresholds options{min_threshold, ratio};
  return run_kernel(objective, get_svd_kernels().residual_counts, &options, objective.data().preferred_axis(),
                    model, false)
      .sums;
}

}  // namespace

void bind_svd(py::module_ core) {
  py::module_ module = core.def_submodule("svd");
  register_kernel("svd.moments", [] { return &get_svd_kernels().moments; });
  register_kernel<svd::HalfStep>("svd.half_step", [] { return &get_svd_kernels().half_step; });
  register_kernel("svd.errors", [] { return &get_svd_kernels().errors; });
  register_kernel<svd::Thresholds>("svd.residual_counts", [] { return &get_svd_kernels().residual_counts; });
  bind_vectors(module);
  module.attr("THRESHOLDS") = svd::kThresholds;
  module.def("compute_row_moments", compute_row_moments, WithoutGil());
  module.def("run_half_step", run_half_step, "objective"_a, "axis"_a, "model"_a, "solved_count"_a,
             py::kw_only(), "fits_offset"_a = false, "huber_threshold"_a = 0, "only_multiplies"_a = false,
             "options"_a = UpdateOptions(), "penalties"_a = Penalties(), WithoutGil());
  module.def("compute_errors", compute_errors, WithoutGil());
  module.def("count_residuals", count_residuals, WithoutGil());
}

}  // namespace rml::bindings
