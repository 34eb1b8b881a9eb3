#pragma once

#include <cmath>

#include "operations/row.hpp"

namespace rml {

// Safeguards a Newton step in one parameter of a row or column. All steps are evaluated in one pass. One that
// did not decrease the objective is rejected, and the next is shorter.
class DampedStep {
 public:
  // The first columns of `state`, which start at 1.
  enum Column { kDamping, kPredictedDecrease, kColumnCount };

  // `is_proposed` is the row's entry in the mask of that pass.
  RML_HOST_DEVICE DampedStep(Row state, Row is_proposed) : state_(state), is_proposed_(is_proposed) {}

  RML_HOST_DEVICE static double get_newton_step(double gradient, double curvature, double max_length) {
    if (gradient == 0) return 0;
    return curvature * max_length > std::abs(gradient) ? -gradient / curvature
                                                       : std::copysign(max_length, -gradient);
  }

  RML_HOST_DEVICE void reset() const { *is_proposed_ = state_[kPredictedDecrease] = 0; }
  RML_HOST_DEVICE double damp(double step) const { return step * state_[kDamping]; }
  RML_HOST_DEVICE void cancel() const { *is_proposed_ = 0, state_[kDamping] = 1; }

  RML_HOST_DEVICE void propose(double predicted_decrease) const {
    *is_proposed_ = 1;
    state_[kPredictedDecrease] = predicted_decrease;
  }

  RML_HOST_DEVICE bool accept(double before, double after, double rounding) const {
    const bool is_accepted =
        *is_proposed_ && after <= before + (state_[kPredictedDecrease] > rounding ? 0 : rounding);
    state_[kDamping] = is_accepted || !*is_proposed_ || state_[kDamping] < 1e-3 ? 1 : state_[kDamping] / 4;
    return is_accepted;
  }

 private:
  Row state_, is_proposed_;
};

}  // namespace rml
