// Single passes over the data, for the algorithms that Python drives.
#include "bindings/backend.hpp"
#include "cpu/kernel_arguments.hpp"
#include "fit/dispersion.hpp"
#include "fit/leverage.hpp"
#include "fit/term.hpp"

namespace rml::bindings {

PassOutput run_pass(Data& data, const KernelConfig& config, Axis axis, const Model& model, bool solves,
                    const Penalties& penalties, const RegisteredKernel* kernel, const void* kernel_options,
                    const Array& active_mask, const Array& trial) {
  Backend& backend = data.backend();
  const Model resident_model = model.share_with(backend);
  const Penalties resident_penalties = penalties.share_with(backend);
  const Array resident_mask = active_mask.share_with(backend), resident_trial = trial.share_with(backend);
  PassOutput output{
      {backend, data.dimension(axis), kernel ? kernel->sum_count : get_sum_count(config, model.rank())},
      solves ? Array(backend, data.dimension(axis), model.rank()) : Array(),
      Eigen::VectorX<int64_t>::Zero(kernel ? kernel->total_count : 0)};
  data.run({.config = config,
            .axis = axis,
            .model = resident_model,
            .penalties = resident_penalties,
            .active_mask = resident_mask,
            .trial = resident_trial,
            .sums = output.sums,
            .solution = output.solution,
            .registered_kernel = kernel,
            .kernel_options = kernel_options,
            .totals = output.totals});
  return output;
}

PassOutput run_kernel(const Objective& objective, const RegisteredKernel& kernel, const void* kernel_options,
                      Axis axis, const Model& model, bool densifies) {
  KernelConfig config = objective.get_config(Op::registered_kernel);
  config.densifies = densifies;
  return run_pass(objective.data(), config, axis, model, false, {}, &kernel, kernel_options);
}

namespace {

using namespace pybind11::literals;

// Row operations trust the shapes, so they are checked here.
Model get_resident_model(const Objective& objective, const Model& model) {
  Model resident = model.share_with(objective.backend());
  check_model_shapes(resident, objective.data());
  return resident;
}

// The objective, the major axis, the model and the weight.
using TermArguments = std::tuple<const Objective*, Axis, const Model*, double>;

// Returns the new coefficients, with d folded in.
Array solve_terms(Op op, const std::vector<TermArguments>& arguments, const UpdateOptions& options,
                  const Penalties& penalties, bool densifies) {
  if (arguments.empty()) throw std::invalid_argument("an update needs at least one term");
  Backend& backend = std::get<0>(arguments.front())->backend();
  std::vector<Model> models;
  std::vector<Term> terms;
  models.reserve(arguments.size());
  for (const auto& [objective, axis, model, weight] : arguments) {
    if (&objective->backend() != &backend) throw std::invalid_argument("all terms must be on one back end");
    models.push_back(get_resident_model(*objective, *model));
    terms.push_back({objective->data(), objective->get_config(op), axis, models.back(), weight});
    terms.back().config.densifies = densifies;
    const ArrayView factor = terms.back().model.factor[axis], shared = terms[0].model.factor[terms[0].axis];
    if (factor.rows != shared.rows || factor.columns != shared.columns)
      throw std::invalid_argument("the terms' shared factors differ in shape");
  }
  Array solution;
  update_factor(terms, options, penalties.share_with(backend), solution);
  return solution;
}

}  // namespace

void bind_objective(py::module_ module) {
  py::class_<Objective> objective_class(module, "Objective");
  module.def("solve_terms", solve_terms, "op"_a, "terms"_a, "options"_a = UpdateOptions(),
             "penalties"_a = Penalties(), "densifies"_a = false, WithoutGil());
  objective_class.def(py::init<Data&, const LossConfig&>(), py::keep_alive<1, 2>())
      .def(
          "compute_loss",
          [](const Objective& self, const Model& model) {
            return self.compute_loss(get_resident_model(self, model));
          },
          WithoutGil())
      .def("get_moments", &Objective::get_moments, WithoutGil())
      .def(
          "multiply",
          [](const Objective& self, Axis axis, const Array& fixed) {
            return self.multiply(axis, fixed.share_with(self.backend()));
          },
          WithoutGil())
      .def(
          "compute_sums",
          [](const Objective& self, Op op, Axis axis, const Model& model, double residual_scale) {
            return self.compute_inlier_sums(op, axis, get_resident_model(self, model), residual_scale);
          },
          "op"_a, "axis"_a, "model"_a, "residual_scale"_a = 0, WithoutGil())
      .def(
          "solve",
          [](const Objective& self, Op op, Axis axis, const Model& model, const UpdateOptions& options,
             const Penalties& penalties, bool densifies) {
            return solve_terms(op, {{&self, axis, &model, 1}}, options, penalties, densifies);
          },
          "op"_a, "axis"_a, "model"_a, "options"_a = UpdateOptions(), "penalties"_a = Penalties(),
          "densifies"_a = false, WithoutGil())
      .def(
          "compute_leverage_sums",
          [](const Objective& self, const Model& model, Axis axis) -> Vector {
            return download(compute_leverage_sums(self, get_resident_model(self, model), axis));
          },
          WithoutGil())
      .def(
          "fit_dispersion",
          [](const Objective& self, Model& model, const DispersionOptions& options, double tolerance,
             double target_loss) {
            model = get_resident_model(self, model);
            return DispersionFit(self, options).converge(model, tolerance, target_loss);
          },
          "model"_a, "options"_a, "tolerance"_a, "target_loss"_a = kInfinity, WithoutGil());
}

}  // namespace rml::bindings
