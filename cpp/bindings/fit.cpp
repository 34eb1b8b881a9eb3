// The fit loop, with the default policy or one written in Python.
#include "fit/fit.hpp"

#include "bindings/backend.hpp"

namespace rml::bindings {
namespace {

using namespace pybind11::literals;

// A Python subclass keeps its own model.
class PythonPolicy : public UpdatePolicy {
 public:
  void update_factor(Axis axis, Model&) override { get_method("update_factor")(axis); }
  Score finish_iteration(Model&, bool) override { return {get_method("finish_iteration")().cast<double>()}; }

 private:
  py::object get_method(const char* name) const {
    return py::cast(this, py::return_value_policy::reference).attr(name);
  }
};

}  // namespace

void bind_fit(py::module_ module) {
  py::class_<Trace>(module, "Trace")
      .def_readonly("losses", &Trace::losses)
      .def_readonly("objectives", &Trace::objectives)
      .def_readonly("last_change", &Trace::last_change)
      .def_readonly("converged", &Trace::converged)
      .def_readonly("overshoot_count", &Trace::overshoot_count)
      .def_readonly("rollback_count", &Trace::rollback_count);
  py::class_<FitResult>(module, "FitResult")
      .def_readonly("trace", &FitResult::trace)
      .def_readonly("residual_scale", &FitResult::residual_scale)
      .def_readonly("robust_dispersion", &FitResult::robust_dispersion)
      .def_readonly("prior", &FitResult::prior)
      .def_readonly("dropout_prior", &FitResult::dropout_prior)
      .def_readonly("optimality_residual", &FitResult::optimality_residual);
  module.def("fit_model", fit_model, "data"_a, "model"_a, "options"_a, "observe"_a.none() = py::none(),
             WithoutGil());
  py::class_<PythonPolicy>(
      module, "UpdatePolicy",
      "A subclass defines update_factor(axis), and finish_iteration(), which returns the loss.")
      .def(py::init<>())
      .def("run_fit_loop", [](PythonPolicy& policy, const LoopOptions& options, const Observer& observe) {
        Model unused;
        return run_fit_loop(policy, unused, options, observe);
      });

  // The parts of the default policy that the SVD and R's policy use too.
  module.def("estimate_gaussian_prior",
             [](const Objective& objective, const Model& model, double mean_squared_error) {
               const Model resident = model.share_with(objective.backend());
               check_model_shapes(resident, objective.data());
               return estimate_gaussian_prior(resident.factor, resident.d, ObservedCounts(objective),
                                              mean_squared_error);
             });
  module.def("decorrelate", decorrelate, "factor"_a, "weight"_a);
  module.def("solve_graph_penalty", solve_graph_penalty, "x"_a, "graph"_a, "penalties"_a, "solve"_a);
}

}  // namespace rml::bindings
