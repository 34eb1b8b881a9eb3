#pragma once

namespace rml {

// Which entries a row or column stores. A stored NaN is a missing value.
enum class Layout {
  dense,             // all
  implicit_zero,     // the others are zeros
  implicit_missing,  // the others are missing
};

}  // namespace rml
