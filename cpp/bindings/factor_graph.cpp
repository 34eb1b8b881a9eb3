// The fit of a factor graph.
#include "bindings/backend.hpp"
#include "bindings/fields.hpp"
#include "fit/graph_policy.hpp"

namespace rml::bindings {
namespace {

// A graph's model on its back end, with the policy that updates it.
class GraphFit {
 public:
  GraphFit(GraphOptions options, GraphModel model)
      : model(std::move(model)), options_(move_to_backend(std::move(options), this->model)) {}

  Trace run(const Observer& observe) { return run_fit_loop(policy_, model, options_.loop, observe); }
  // For passes on the term's data.
  Model build_term_model(size_t term) const { return policy_.get_term(term).build_model(model); }
  double get_term_loss(size_t term) const { return policy_.get_term(term).get_loss(); }

  GraphModel model;

 private:
  static GraphOptions move_to_backend(GraphOptions options, GraphModel& model) {
    if (model.terms.size() != options.terms.size() || model.scores.size() != options.layers.size() ||
        model.mixings.size() != options.layers.size())
      throw std::invalid_argument("the model does not match the graph's layers and terms");
    Backend& backend = options.terms.at(0).data->backend();
    const auto move_array = [&](Array& array, Axis axis) {
      (array = array.share_with(backend)).set_axis(axis);
    };
    for (Array& loadings : model.loadings) move_array(loadings, kRows);
    for (Array& scores : model.scores) move_array(scores, kColumns);
    for (size_t index = 0; index < model.terms.size(); ++index) {
      GraphTermOptions& term = options.terms[index];
      TermParameters& parameters = model.terms[index];
      const Backend& term_backend = term.data->backend();
      if (&term_backend != &backend && !(term_backend.uses_host_memory() && backend.uses_host_memory()))
        throw std::invalid_argument("all terms must be on one back end");
      for (Array* array : {&term.is_scale_free, &parameters.sample_scale}) {
        move_array(*array, kColumns);
        if (array->rows() != (term.is_scale_free ? term.data->size(kColumns) : 0))
          throw std::invalid_argument("the sample scales do not match the shape of the data");
      }
      move_array(parameters.coefficients, kRows);
      for (Array* array : {&parameters.dispersion, &parameters.dropout, &parameters.poisson_weight})
        move_array(*array, array->axis());
    }
    return options;
  }

  const GraphOptions options_;
  GraphPolicy policy_{options_};
};

void bind_graph_model(py::module_& module) {
  py::class_<MixingRows>(module, "MixingRows").def(py::init<int, int>());
  py::class_<GraphPath>(module, "GraphPath").def(py::init<int, std::vector<MixingRows>, int>());
  StructBinding<TermParameters>(module, "TermParameters")
      .add("sample_scale", &TermParameters::sample_scale)
      .add("coefficients", &TermParameters::coefficients)
      .add("dispersion", &TermParameters::dispersion)
      .add("dropout", &TermParameters::dropout)
      .add("poisson_weight", &TermParameters::poisson_weight)
      .get_class()
      .def("set_dispersion_axis", [](TermParameters& parameters, Axis axis) {
        parameters.dispersion.set_axis(axis), parameters.poisson_weight.set_axis(axis);
      });
  StructBinding<GraphModel>(module, "GraphModel")
      .add("loadings", &GraphModel::loadings)
      .add("scores", &GraphModel::scores)
      .add("mixings", &GraphModel::mixings)
      .add("terms", &GraphModel::terms);
}

void bind_graph_options(py::module_& module) {
  py::class_<ColumnBlock>(module, "ColumnBlock").def(py::init<std::shared_ptr<Data>, Array>());
  py::class_<MappedData, Data, std::shared_ptr<MappedData>>(module, "MappedData")
      .def(py::init<std::vector<ColumnBlock>, int64_t>());
  StructBinding<GraphTermOptions>(module, "GraphTermOptions")
      .add("data", &GraphTermOptions::data)
      .add("fit", &GraphTermOptions::fit)
      .add("weight", &GraphTermOptions::weight)
      .add("paths", &GraphTermOptions::paths)
      .add("is_scale_free", &GraphTermOptions::is_scale_free)
      .add("design", &GraphTermOptions::design)
      .add("owns_loadings", &GraphTermOptions::owns_loadings);
  StructBinding<GraphLayer>(module, "GraphLayer")
      .add("loadings", &GraphLayer::loadings)
      .add("norm_weights", &GraphLayer::norm_weights)
      .add("upper_rows", &GraphLayer::upper_rows)
      .add("mixing", &GraphLayer::mixing)
      .add("is_covariate", &GraphLayer::is_covariate);
  py::class_<FactorBlock>(module, "FactorBlock").def(py::init<Axis, std::vector<int>, FitOptions>());
  StructBinding<GraphOptions>(module, "GraphOptions")
      .add("layers", &GraphOptions::layers)
      .add("terms", &GraphOptions::terms)
      .add("blocks", &GraphOptions::blocks)
      .add("scale_groups", &GraphOptions::scale_groups)
      .add("loop", &GraphOptions::loop)
      .add("norm", &GraphOptions::norm)
      .add("is_warm_start", &GraphOptions::is_warm_start);
}

}  // namespace

void bind_factor_graph(py::module_ module) {
  using namespace pybind11::literals;
  module.attr("SAMPLE_SCALE_INTERVAL") = kSampleScaleInterval;
  module.attr("MAX_EFFECT_COEFFICIENT") = LogLinearEffect::kMaxCoefficient;
  bind_graph_model(module);
  bind_graph_options(module);
  py::class_<GraphFit>(module, "GraphFit")
      .def(py::init<GraphOptions, GraphModel>())
      .def("run", &GraphFit::run, "observe"_a.none() = py::none(), WithoutGil())
      .def("copy_model", [](const GraphFit& fit) { return fit.model; })
      .def("build_term_model", &GraphFit::build_term_model)
      .def("get_term_loss", &GraphFit::get_term_loss);
}

}  // namespace rml::bindings
