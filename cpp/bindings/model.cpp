#include "bindings/backend.hpp"
#include "bindings/fields.hpp"
#include "fit/factors.hpp"
#include "fit/random_start.hpp"

namespace rml::bindings {
namespace {

// A value for each row or for each column, or none.
struct AxisParameter {
  Axis axis;
  Vector values;
};

void bind_parameter(py::class_<Model>& model_class, const char* name, Array Model::* member) {
  model_class.def_property(
      name,
      [member](const Model& model) {
        return AxisParameter{(model.*member).axis(), download(model.*member).reshaped()};
      },
      [member](Model& model, const AxisParameter& parameter) {
        model.*member = upload(model.factor[kRows].backend(), parameter.axis, parameter.values);
      });
}

void draw_factor(Model& model, const Data& data, Axis axis, uint64_t state, bool is_positive) {
  model.factor[axis] = draw_uniforms(data.backend(), data.dimension(axis), model.rank(), {state});
  if (is_positive) raise_to_floor(model.factor[axis]);
}

}  // namespace

void bind_model(py::module_ module) {
  py::class_<AxisParameter>(module, "AxisParameter")
      .def(py::init<Axis, Vector>())
      .def_readonly("axis", &AxisParameter::axis)
      .def_property_readonly("values", [](const AxisParameter& parameter) { return parameter.values; });
  py::class_<Model> model_class(module, "Model");
  model_class
      .def(py::init([](Array w, Vector d, Array ht) {
        ht.set_axis(kColumns);
        return Model{{std::move(w), std::move(ht)}, std::move(d)};
      }))
      .def("copy", [](const Model& model) { return model; })
      .def("get_factor", [](const Model& model, Axis axis) -> const Array& { return model.factor[axis]; })
      .def("draw_factor", draw_factor, py::arg("data"), py::arg("axis"), py::arg("state"),
           py::arg("is_positive"), WithoutGil())
      .def("add_background_mean", add_background_mean)
      .def_property_readonly("d", [](const Model& model) { return model.d; });
  bind_parameter(model_class, "dispersion", &Model::dispersion);
  bind_parameter(model_class, "dropout", &Model::dropout);
  bind_parameter(model_class, "poisson_weight", &Model::poisson_weight);
  StructBinding<Penalties>(module, "Penalties")
      .add("gram", &Penalties::gram)
      .add("linear_term", &Penalties::linear_term)
      .add("gram_weights", &Penalties::gram_weights)
      .add("weighted_gram", &Penalties::weighted_gram)
      .add("dirichlet_rates", &Penalties::dirichlet_rates)
      .add("score_bias", &Penalties::score_bias)
      .add("ridge", &Penalties::ridge);
}

}  // namespace rml::bindings
