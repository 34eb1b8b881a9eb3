#include "bindings/backend.hpp"
#include "bindings/kernel_registry.hpp"
#include "cpu/dispatch.hpp"
#include "diagnostics/kernel_options.hpp"

RML_DECLARE_PER_INSTRUCTION_SET(rml::diagnostics::RegisteredKernels, diagnostic_kernels)

namespace rml::bindings {
namespace {

using namespace diagnostics;
using Counts = Eigen::Matrix<int64_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

const RegisteredKernels& get_diagnostic_kernels() {
  return RML_SELECT_FOR_INSTRUCTION_SET(diagnostic_kernels);
}

Array compute_binned_sums(const Objective& objective, Axis axis, const Model& model, double typical_mean) {
  const Binned options{typical_mean};
  return run_kernel(objective, get_diagnostic_kernels().binned, &options, axis, model, true).sums;
}

Counts compute_histogram(const Objective& objective, const Model& model) {
  const PassOutput output = run_kernel(objective, get_diagnostic_kernels().histogram, nullptr,
                                       objective.data().preferred_axis(), model, true);
  return Counts::Map(output.totals.data(), kFineBins, kFineSums);
}

Array sum_zero_probabilities(const Objective& objective, Axis axis, const Model& model) {
  return run_kernel(objective, get_diagnostic_kernels().zero_probability, nullptr, axis, model, true).sums;
}

double compute_coarsened_loss(const Objective& objective, const Model& model, double half_width) {
  const Coarsened options{half_width};
  const Axis axis = objective.data().preferred_axis();
  return sum_columns(
             run_kernel(objective, get_diagnostic_kernels().coarsened, &options, axis, model, true).sums)
      .sum();
}

}  // namespace

void bind_diagnostics(py::module_ core) {
  py::module_ module = core.def_submodule("diagnostics");
  register_kernel<Binned>("diagnostics.binned", [] { return &get_diagnostic_kernels().binned; });
  register_kernel("diagnostics.histogram", [] { return &get_diagnostic_kernels().histogram; });
  register_kernel("diagnostics.zero_probability", [] { return &get_diagnostic_kernels().zero_probability; });
  register_kernel<Coarsened>("diagnostics.coarsened", [] { return &get_diagnostic_kernels().coarsened; });
  module.attr("BINS") = kBins;
  module.attr("FINE_SHIFT") = kFineShift;
  module.attr("FIXED_POINT_ONE") = kFixedPointOne;
  module.def("compute_binned_sums", compute_binned_sums, WithoutGil());
  module.def("compute_histogram", compute_histogram, WithoutGil());
  module.def("sum_zero_probabilities", sum_zero_probabilities, WithoutGil());
  module.def("compute_coarsened_loss", compute_coarsened_loss, WithoutGil());
}

}  // namespace rml::bindings
