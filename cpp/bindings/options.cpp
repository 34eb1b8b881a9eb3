// The option structs, which Python fills by name.
#include <pybind11/native_enum.h>

#include "bindings/backend.hpp"
#include "bindings/fields.hpp"
#include "fit/fit_options.hpp"

namespace rml::bindings {
namespace {

template <class Enum>
void bind_enum(py::module_& module, const char* name,
               std::initializer_list<std::pair<const char*, Enum>> members) {
  py::native_enum<Enum> type(module, name, "enum.Enum");
  for (const auto& [member_name, value] : members) type.value(member_name, value);
  type.finalize();
}

void bind_enums(py::module_& module) {
  bind_enum<Axis>(module, "Axis", {{"rows", kRows}, {"columns", kColumns}});
  bind_enum<Norm>(module, "Norm", {{"L1", Norm::l1}, {"L2", Norm::l2}, {"none", Norm::none}});
  using enum Solver::Method;
  bind_enum<Solver::Method>(module, "Method", {{"exact", exact}, {"descent", descent}, {"clipped", clipped}});
  bind_enum<Holdout::Part>(
      module, "Part",
      {{"all", Holdout::Part::all}, {"train", Holdout::Part::train}, {"test", Holdout::Part::test}});
  bind_enum<ObservedZeros>(
      module, "ObservedZeros",
      {{"all", ObservedZeros::all}, {"stored", ObservedZeros::stored}, {"none", ObservedZeros::none}});
  bind_enum<Layout>(module, "Layout",
                    {{"dense", Layout::dense},
                     {"implicit_zero", Layout::implicit_zero},
                     {"implicit_missing", Layout::implicit_missing}});
  bind_enum<Op>(module, "Op",
                {{"registered_kernel", Op::registered_kernel},
                 {"product", Op::product},
                 {"least_squares", Op::least_squares},
                 {"newton_step", Op::newton_step},
                 {"loss", Op::loss},
                 {"dispersion_loss", Op::dispersion_loss},
                 {"dispersion_derivatives", Op::dispersion_derivatives},
                 {"dropout_derivatives", Op::dropout_derivatives},
                 {"mean_total", Op::mean_total},
                 {"pearson", Op::pearson},
                 {"huber", Op::huber},
                 {"moments", Op::moments},
                 {"count_constant", Op::count_constant},
                 {"linearize", Op::linearize},
                 {"step_excess", Op::step_excess}});
}

Vector list_nodes(BiasAxis axis) {
  const int per_octave = 1 << axis.fraction_bits;
  return Vector::NullaryExpr(axis.node_count, [&](Eigen::Index node) {
    return std::ldexp(1 + double(node % per_octave) / per_octave, axis.min_exponent + int(node / per_octave));
  });
}

void bind_pass_options(py::module_& module) {
  StructBinding<Solver>(module, "Solver")
      .add("method", &Solver::method)
      .add("sweeps", &Solver::sweeps)
      .add("tolerance", &Solver::tolerance)
      .add("max_sweep_equivalents", &Solver::max_sweep_equivalents)
      .add("lower", &Solver::lower)
      .add("upper", &Solver::upper)
      .add("lasso", &Solver::lasso)
      .enable_pickling();
  StructBinding<UpdateOptions>(module, "UpdateOptions")
      .add("solver", &UpdateOptions::solver)
      .add("l1", &UpdateOptions::l1)
      .add("l2", &UpdateOptions::l2)
      .add("dirichlet_weight", &UpdateOptions::dirichlet_weight)
      .add("missing_weight", &UpdateOptions::missing_weight)
      .add("max_newton_steps", &UpdateOptions::max_newton_steps)
      .add("newton_tolerance", &UpdateOptions::newton_tolerance)
      .add("reports_loss", &UpdateOptions::reports_loss)
      .enable_pickling();
  StructBinding<Holdout>(module, "Holdout")
      .add("part", &Holdout::part)
      .add("seed", &Holdout::seed)
      .add("threshold", &Holdout::threshold)
      .add("group_count", &Holdout::group_count)
      .add("row_offset", &Holdout::row_offset)
      .add("column_offset", &Holdout::column_offset)
      .enable_pickling()
      .def(py::init<Holdout::Part, uint64_t, uint64_t, uint32_t>(), "part"_a, "seed"_a, "threshold"_a,
           "group_count"_a = 0)
      .def("offset_by", offset_holdout)
      .def("get_keys", py::vectorize([](const Holdout* holdout, int axis, uint64_t index) {
             return get_holdout_key(*holdout, axis, index);
           }))
      .def("contains_key_sums", py::vectorize([](const Holdout* holdout, uint64_t key_sum) {
             return is_held_out(*holdout, key_sum);
           }));
  StructBinding<LossConfig>(module, "LossConfig")
      .add("family", &LossConfig::family)
      .add("power", &LossConfig::power)
      .add("is_likelihood", &LossConfig::is_likelihood)
      .add("has_non_integers", &LossConfig::has_non_integers)
      .add("bias_mean_scale", &LossConfig::bias_mean_scale)
      .add("holdout", &LossConfig::holdout)
      .add("residual_floor", &LossConfig::residual_floor)
      .add("mean_floor", &LossConfig::mean_floor);
  module.attr("BIAS_MEANS") = list_nodes(kBiasMeans);
  module.attr("BIAS_DISPERSIONS") = list_nodes(kBiasDispersions);
}

void bind_penalty_options(py::module_& module) {
  StructBinding<PriorTerms>(module, "PriorTerms")
      .add("precision", &PriorTerms::precision)
      .add("mean", &PriorTerms::mean)
      .add("covariance", &PriorTerms::covariance)
      .add("dirichlet_rates", &PriorTerms::dirichlet_rates)
      .add("dirichlet_weight", &PriorTerms::dirichlet_weight)
      .add("missing_weight", &PriorTerms::missing_weight)
      .get_class()
      .def("rescale", &PriorTerms::rescale);
  StructBinding<DropoutPrior>(module, "DropoutPrior")
      .add("mean", &DropoutPrior::mean)
      .add("sd", &DropoutPrior::sd)
      .get_class()
      .def(py::init<double, double>());
  py::class_<GraphPenalty>(module, "GraphPenalty")
      .def(py::init([](std::shared_ptr<Data> matrix, const Array& ridge) {
        return GraphPenalty{matrix, ridge.share_with(matrix->backend())};
      }));
  StructBinding<FactorConstraints>(module, "FactorConstraints")
      .add("l2", &FactorConstraints::l2)
      .add("l21", &FactorConstraints::l21)
      .add("angular", &FactorConstraints::angular)
      .add("upper_bound", &FactorConstraints::upper_bound)
      .add("is_nonnegative", &FactorConstraints::is_nonnegative)
      .add("target_weight", &FactorConstraints::target_weight)
      .add("target", &FactorConstraints::target)
      .add("graph", &FactorConstraints::graph);
  StructBinding<ConstraintOptions>(module, "ConstraintOptions")
      .add("factors", &ConstraintOptions::factors)
      .add("is_projective", &ConstraintOptions::is_projective)
      .add("is_symmetric", &ConstraintOptions::is_symmetric)
      .add("data_scale", &ConstraintOptions::data_scale)
      .add("loss_scale", &ConstraintOptions::loss_scale);
}

void bind_fit_options(py::module_& module) {
  StructBinding<LoopOptions>(module, "LoopOptions")
      .add("max_iterations", &LoopOptions::max_iterations)
      .add("tolerance", &LoopOptions::tolerance)
      .add("max_stalled_iterations", &LoopOptions::max_stalled_iterations)
      .add("factor_tolerance", &LoopOptions::factor_tolerance)
      .add("first_axis", &LoopOptions::first_axis)
      .add("is_one_sided", &LoopOptions::is_one_sided);
  StructBinding<DispersionOptions>(module, "DispersionOptions")
      .add("is_fitted", &DispersionOptions::is_fitted)
      .add("is_pooled", &DispersionOptions::is_pooled)
      .add("is_adjusted", &DispersionOptions::is_adjusted)
      .add("leverage_sums", &DispersionOptions::leverage_sums)
      .add("min_dispersion", &DispersionOptions::min_dispersion)
      .add("max_dispersion", &DispersionOptions::max_dispersion);
  StructBinding<FitOptions>(module, "FitOptions")
      .add("loss", &FitOptions::loss)
      .add("loop", &FitOptions::loop)
      .add("norm", &FitOptions::norm)
      .add("constraints", &FitOptions::constraints)
      .add("fixed_penalties", &FitOptions::fixed_penalties)
      .add("may_zero_factors", &FitOptions::may_zero_factors)
      .add("estimates_prior", &FitOptions::estimates_prior)
      .add("fixed_prior", &FitOptions::fixed_prior)
      .add("offset", &FitOptions::offset)
      .add("offset_square_change", &FitOptions::offset_square_change)
      .add("dispersion", &FitOptions::dispersion)
      .add("dropout_axis", &FitOptions::dropout_axis)
      .add("dropout_steps", &FitOptions::dropout_steps)
      .add("dropout_prior", &FitOptions::dropout_prior)
      .add("huber_delta", &FitOptions::huber_delta)
      .add("fixed_residual_scale", &FitOptions::fixed_residual_scale)
      .add("tabulate_bias", &FitOptions::tabulate_bias)
      .add("robust_dispersion", &FitOptions::robust_dispersion)
      .add("reports_optimality", &FitOptions::reports_optimality)
      .add("starts_from_poisson", &FitOptions::starts_from_poisson)
      .add("alternative_start_seed", &FitOptions::alternative_start_seed)
      .add("may_promote_precision", &FitOptions::may_promote_precision)
      .get_class()
      .def(
          "get_update", [](FitOptions& options, Axis axis) { return &options.updates[axis]; },
          py::return_value_policy::reference_internal);
}

}  // namespace

void bind_options(py::module_ module) {
  bind_enums(module);
  bind_pass_options(module);
}

void bind_loop_options(py::module_ module) {
  bind_penalty_options(module);
  bind_fit_options(module);
}

}  // namespace rml::bindings
