#include "core/layout_options.hpp"

namespace rml {

LayoutOptions select_layout(int64_t element_count, const ValueStats& stats, ObservedZeros observed,
                            double data_scale, std::optional<Layout> requested_layout) {
  const int64_t zeros = observed == ObservedZeros::none
                            ? 0
                            : (observed == ObservedZeros::all ? element_count : stats.stored) -
                                  stats.nonzeros - stats.missing_count;
  const int64_t missing_count = element_count - stats.nonzeros - zeros;
  if (requested_layout && observed == ObservedZeros::all)
    return {*requested_layout, missing_count > 0, observed, data_scale};
  if (2 * (stats.nonzeros + std::min(zeros, missing_count)) > element_count)
    return {Layout::dense, missing_count > 0, observed, data_scale};
  if (zeros > missing_count && observed == ObservedZeros::all)
    return {Layout::implicit_zero, missing_count > 0, observed, data_scale};
  return {Layout::implicit_missing, false, observed, data_scale};
}

}  // namespace rml
