#pragma once

#include <vector>

#include "bindings/bindings.hpp"

#ifndef RML_VERSION
#define RML_VERSION "unknown"
#endif

namespace rml::bindings {

// Binds a struct whose fields Python sets by name.
template <class T>
class StructBinding {
 public:
  StructBinding(py::module_& module, const char* name) : class_(module, name) { class_.def(py::init<>()); }

  template <class Member>
  StructBinding& add(const char* name, Member T::* member) {
    class_.def_readwrite(name, member);
    names_.push_back(name);
    return *this;
  }

  // For a struct that goes to another process. The state holds each field by name, and the version.
  py::class_<T>& enable_pickling() {
    return class_.def(py::pickle(
        [names = names_](const py::object& self) {
          py::dict fields;
          for (const char* name : names) fields[name] = self.attr(name);
          return py::tuple(py::make_tuple(RML_VERSION, fields));
        },
        [](const py::tuple& state) {
          if (const auto version = state[0].cast<std::string>(); version != RML_VERSION)
            throw py::value_error("rcppml_py " RML_VERSION " received a task from version " + version);
          T value{};
          const py::object view = py::cast(&value, py::return_value_policy::reference);
          for (const auto [name, field] : state[1].cast<py::dict>()) view.attr(name) = field;
          return T(value);
        }));
  }

  py::class_<T>& get_class() { return class_; }

 private:
  py::class_<T> class_;
  std::vector<const char*> names_;
};

}  // namespace rml::bindings
