#include "bindings/bindings.hpp"

PYBIND11_MODULE(_cpu, module) {
  module.doc() = "The C++ core of rcppml_py.";
  // A type is bound before the signatures that name it.
  rml::bindings::bind_losses(module);
  rml::bindings::bind_options(module);
  rml::bindings::bind_input(module);
  rml::bindings::bind_spz(module);
  rml::bindings::bind_backend(module);
  rml::bindings::bind_model(module);
  rml::bindings::bind_remote(module);
  rml::bindings::bind_loop_options(module);
  rml::bindings::bind_objective(module);
  rml::bindings::bind_fit(module);
  rml::bindings::bind_factor_graph(module);
  rml::bindings::bind_diagnostics(module);
  rml::bindings::bind_svd(module);
  rml::bindings::bind_compat(module);
  rml::bindings::bind_random(module);
  rml::bindings::bind_depth(module);
  rml::bindings::bind_clustering(module);
  rml::bindings::bind_programs(module);
}
