// Python's table of losses, generated from the registry.
#include <pybind11/native_enum.h>

#include "bindings/bindings.hpp"
#include "losses/registry.hpp"

namespace rml::bindings {
namespace {

struct LossTraits : FamilyTraits {
  Family family;
};

// The identity, for a family without a dispersion.
template <bool IsFromPublic>
double convert_dispersion(const LossTraits* loss, double value) {
  return visit_family<double>(loss->family, 1.5, 0, [&]<class F>(F) {
    if constexpr (F::traits.has_dispersion) {
      return IsFromPublic ? F::from_public(value) : F::to_public(value);
    } else {
      return value;
    }
  });
}

}  // namespace

void bind_losses(py::module_ module) {
  py::native_enum<Family> families(module, "Family", "enum.Enum");
  for (int index = 0; index < kFamilyCount; ++index)
    families.value(get_traits(Family{index}).name, Family{index});
  families.finalize();
  py::native_enum<ZeroTerm>(module, "ZeroTerm", "enum.Enum")
      .value("impossible", ZeroTerm::impossible)
      .value("linear", ZeroTerm::linear)
      .value("quadratic", ZeroTerm::quadratic)
      .value("concave", ZeroTerm::concave)
      .finalize();
  py::class_<LossTraits>(module, "LossTraits")
      .def_readonly("family", &LossTraits::family)
      .def_readonly("name", &LossTraits::name)
      .def_readonly("loss_name", &LossTraits::loss_name)
      .def_readonly("variance_power", &LossTraits::variance_power)
      .def_readonly("zero_term", &LossTraits::zero_term)
      .def_readonly("is_signed", &LossTraits::is_signed)
      .def_readonly("is_count", &LossTraits::is_count)
      .def_readonly("has_dispersion", &LossTraits::has_dispersion)
      .def_readonly("has_poisson_limit", &LossTraits::has_poisson_limit)
      .def_readonly("couples_mean_and_dispersion", &LossTraits::couples_mean_and_dispersion)
      .def("from_public", py::vectorize(convert_dispersion<true>))
      .def("to_public", py::vectorize(convert_dispersion<false>));
  py::list losses;
  for (int index = 0; index < kFamilyCount; ++index)
    losses.append(LossTraits{get_traits(Family{index}), Family{index}});
  module.attr("LOSSES") = losses;
}

}  // namespace rml::bindings
