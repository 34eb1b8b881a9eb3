#pragma once

#include <optional>

#include "core/input.hpp"
#include "core/layout.hpp"

namespace rml {

// How the caller's values are converted to the back end's storage.
struct LayoutOptions {
  Layout layout;
  bool stores_missing;
  ObservedZeros zeros;
  double data_scale;  // values are divided by it

  bool operator==(const LayoutOptions&) const = default;
};

// Selects the layout from the values, not the input format, so that the format cannot change a result.
// `requested_layout` takes precedence if all zeros are observed.
LayoutOptions select_layout(int64_t element_count, const ValueStats& stats, ObservedZeros observed,
                            double data_scale, std::optional<Layout> requested_layout);

}  // namespace rml
