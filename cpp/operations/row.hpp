// A row operation is a trivially copyable functor that every back end applies to each row of its operands:
//
//   RML_HOST_DEVICE void operator()(Row first, Row second, ...) const;
//
// One that sums over the rows returns a double, or a std::array of up to kMaxRowSums of them.
#pragma once

#include "core/host_device.hpp"
#include "core/row_call.hpp"

namespace rml {

struct Row {
  double* data;
  int size;  // 0 if the operand is absent

  RML_HOST_DEVICE double& operator[](int column) const { return data[column]; }
  RML_HOST_DEVICE double& operator*() const { return *data; }
  RML_HOST_DEVICE explicit operator bool() const { return size > 0; }
};

}  // namespace rml
