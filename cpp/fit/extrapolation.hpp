#pragma once

#include <optional>
#include <vector>

#include "fit/model.hpp"

namespace rml {

// Continues each factor in the direction of its last change (Ang and Gillis 2019). The weight grows while
// the objective decreases, and shrinks after an overshoot.
class Extrapolation {
 public:
  // Unless `is_enabled`, it only records the factor. `min_ratio` bounds each coefficient's relative decrease.
  // `slot` tells the factors on one axis apart.
  void apply(const Array& factor, Axis axis, size_t slot, bool is_enabled, std::optional<double> min_ratio) {
    if (slot >= previous_[axis].size()) previous_[axis].resize(slot + 1);
    Array& previous = previous_[axis][slot];
    if (is_enabled && previous) {
      map_rows(ExtrapolateFactor{weight_, min_ratio.value_or(0), min_ratio.has_value()}, factor, previous);
    } else {
      previous = factor;
    }
  }

  void increase_weight() {
    weight_ = std::min(weight_ * 1.1, weight_limit_);
    weight_limit_ = std::min(weight_limit_ * 1.01, kMaxWeight);
  }

  void decrease_weight() {
    weight_limit_ = weight_;
    weight_ /= 1.5;
  }

 private:
  static constexpr double kMaxWeight = 0.9;
  std::vector<Array> previous_[2];
  double weight_ = 0.55, weight_limit_ = kMaxWeight;
};

}  // namespace rml
