#pragma once

#include "core/kernel_config.hpp"

namespace rml::cuda {

// is_held_out for a matrix that is stored along one axis.
class HoldoutEntries {
 public:
  HoldoutEntries(const Holdout& holdout, Axis axis) : holdout_(holdout), axis_(axis) {}

  __device__ bool contains(uint64_t row, uint64_t minor) const {
    return holdout_.part != Holdout::Part::all &&
           is_held_out(holdout_, get_holdout_key(holdout_, axis_, row) +
                                     get_holdout_key(holdout_, other(axis_), minor));
  }

 private:
  Holdout holdout_;
  Axis axis_;
};

}  // namespace rml::cuda
