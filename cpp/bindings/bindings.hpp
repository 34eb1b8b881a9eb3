#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

namespace rml::bindings {

namespace py = pybind11;

template <class T>
using NumpyArray = py::array_t<T, py::array::c_style>;

// The poll for ThreadPool that run without the GIL: raises KeyboardInterrupt after Ctrl-C.
inline void check_signals() {
  py::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

template <class Work>
auto without_gil(Work work) {
  py::gil_scoped_release released;
  return work();
}

void bind_backend(py::module_ module);
void bind_clustering(py::module_ module);
void bind_compat(py::module_ module);
void bind_depth(py::module_ module);
void bind_diagnostics(py::module_ module);
void bind_factor_graph(py::module_ module);
void bind_fit(py::module_ module);
void bind_input(py::module_ module);
void bind_loop_options(py::module_ module);
void bind_losses(py::module_ module);
void bind_model(py::module_ module);
void bind_objective(py::module_ module);
void bind_options(py::module_ module);
void bind_programs(py::module_ module);
void bind_random(py::module_ module);
void bind_remote(py::module_ module);
void bind_spz(py::module_ module);
void bind_svd(py::module_ module);
void bind_vectors(py::module_ module);

}  // namespace rml::bindings
