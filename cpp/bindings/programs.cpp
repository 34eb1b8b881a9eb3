#include "bindings/backend.hpp"
#include "bindings/kernel_registry.hpp"
#include "cpu/dispatch.hpp"
#include "programs/kernel_options.hpp"

RML_DECLARE_PER_INSTRUCTION_SET(rml::programs::ProgramKernels, program_kernels)

namespace rml::bindings {
namespace {

const programs::ProgramKernels& get_program_kernels() {
  return RML_SELECT_FOR_INSTRUCTION_SET(program_kernels);
}

Array sum_pearson_moments(const Objective& objective, const Model& model, double overdispersion,
                          double max_abs_residual) {
  const programs::PearsonOptions options{overdispersion, max_abs_residual};
  return run_kernel(objective, get_program_kernels().pearson_moments, &options, kRows, model, true).sums;
}

Array sum_misfit(const Objective& objective, const Model& model) {
  return run_kernel(objective, get_program_kernels().misfit, nullptr, kColumns, model, true).sums;
}

Array compute_contrast_variances(const Objective& objective, Axis axis, const Model& model,
                                 const Array& fractions, const Matrix& gram, const Array& gram_weights) {
  if (!fractions || gram.size() == 0) throw std::invalid_argument("fractions and gram must not be empty");
  KernelConfig config = objective.get_config(Op::registered_kernel);
  config.densifies = true;
  Penalties penalties;
  penalties.weighted_gram = gram, penalties.gram_weights = gram_weights;
  return run_pass(objective.data(), config, axis, model, true, penalties,
                  &get_program_kernels().contrast_variances, nullptr, {}, fractions)
      .solution;
}

}  // namespace

void bind_programs(py::module_ core) {
  py::module_ module = core.def_submodule("programs");
  register_kernel<programs::PearsonOptions>("programs.pearson_moments",
                                            [] { return &get_program_kernels().pearson_moments; });
  register_kernel("programs.misfit", [] { return &get_program_kernels().misfit; });
  register_kernel("programs.contrast_variances", [] { return &get_program_kernels().contrast_variances; });
  module.def("sum_pearson_moments", sum_pearson_moments, WithoutGil());
  module.def("sum_misfit", sum_misfit, WithoutGil());
  module.def("compute_contrast_variances", compute_contrast_variances, WithoutGil());
}

}  // namespace rml::bindings
