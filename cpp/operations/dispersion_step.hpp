// One Newton step in the dispersion of a row or column, or in the pooled one. `sums` has the columns of
// Op::dispersion_derivatives, or only the first of them.
#pragma once

#include "losses/registry.hpp"
#include "operations/damped_step.hpp"
#include "operations/moments.hpp"

namespace rml {

enum DispersionState { kIsGuaranteedDescent = DampedStep::kColumnCount, kDispersionStateCount };

// Calls use(F{}) if the family has a dispersion.
template <class Use>
RML_HOST_DEVICE void visit_dispersed_family(Family family, Use use) {
  visit_family<double>(family, 1.5, 0, [&](auto formulas) {
    if constexpr (decltype(formulas)::traits.has_dispersion) use(formulas);
  });
}

RML_HOST_DEVICE inline Jet<double> get_cox_reid_adjustment(Family family, double dispersion, Row moments,
                                                           double leverage_sum) {
  const double mean = moments[kTotal] / std::fmax(moments[kObserved], 1.0);
  Jet<double> adjustment{};
  visit_dispersed_family(family, [&](auto formulas) {
    adjustment = formulas.get_cox_reid_adjustment(dispersion, mean, leverage_sum / 2);
  });
  return adjustment;
}

// Adds `weight` times the adjustment and its first `order` derivatives to `sums`, if that is present.
// Returns the adjustment.
struct AddCoxReidAdjustment {
  Family family;
  int order = 0;
  double weight = 1;

  RML_HOST_DEVICE double operator()(Row moments, Row dispersion, Row leverage_sum, Row sums) const {
    const Jet<double> adjustment = get_cox_reid_adjustment(family, *dispersion, moments, *leverage_sum);
    if (sums) sums[0] += weight * adjustment.value;
    if (order == 2) sums[1] += weight * adjustment.first, sums[2] += weight * adjustment.second;
    return adjustment.value;
  }
};

// The step is taken in log(dispersion + offset), in which the loss is close to convex. Returns the decrease
// that the gradient predicts.
struct ProposeDispersion {
  static constexpr double kMaxStep = 1.5, kShortStep = 0.7;
  Family family;
  double min_dispersion, max_dispersion;

  RML_HOST_DEVICE double operator()(Row proposal, Row current, Row sums, Row moments, Row state,
                                    Row is_proposed) const {
    const DampedStep step(state, is_proposed);
    const double before = *current;
    step.reset();
    state[kIsGuaranteedDescent] = 1;
    visit_dispersed_family(family, [&](auto formulas) {
      if (moments[kNonzeros] == 0) {
        *proposal = formulas.get_poisson_limit(min_dispersion, max_dispersion);
        if (*proposal != before) step.propose(0);
        return;
      }
      const double scale = before + formulas.get_log_offset(moments[kTotal], moments[kSquares]);
      const double gradient = sums[1] * scale, curvature = sums[2] * scale * scale + gradient;
      const double length = step.damp(DampedStep::get_newton_step(gradient, curvature, kMaxStep));
      const double unbounded = before + scale * std::expm1(length);
      const double after = *proposal = unbounded < min_dispersion   ? min_dispersion
                                       : unbounded > max_dispersion ? max_dispersion
                                                                    : unbounded;
      if (after != before) step.propose((before - after) * sums[1]);
      // Over a short step the curvature cannot double, so the loss is certain to decrease.
      state[kIsGuaranteedDescent] = formulas.is_safe_step(before, after, moments[kSquares]) &&
                                    std::abs(std::log1p((after - before) / scale)) <= kShortStep;
    });
    return (before - *proposal) * sums[1];
  }
};

// With `defers`, takes the steps that need no evaluation out of `proposal`. Returns the number of steps left,
// and the current loss.
struct DeferDispersion {
  bool defers;

  RML_HOST_DEVICE std::array<double, 2> operator()(Row proposal, Row current, Row sums, Row state,
                                                   Row is_proposed) const {
    if (defers && state[kIsGuaranteedDescent]) DampedStep(state, is_proposed).cancel(), *proposal = *current;
    return {double(*proposal != *current), sums[0]};
  }
};

// Resets a rejected step in `proposal` and in `deferred`. Returns the loss after the accepted ones.
struct AcceptDispersion {
  double epsilon;

  RML_HOST_DEVICE double operator()(Row proposal, Row deferred, Row current, Row sums, Row trial_sums,
                                    Row moments, Row state, Row is_proposed) const {
    const double rounding = 4 * epsilon * (std::abs(sums[0]) + moments[kTotal]);
    const bool is_accepted = DampedStep(state, is_proposed).accept(sums[0], trial_sums[0], rounding);
    if (!is_accepted && *proposal != *current) *deferred = *proposal = *current;
    return is_accepted ? trial_sums[0] : sums[0];
  }
};

// For a family that couples its mean and its dispersion s. With a = s mu and l = 1 - s, scaling both by
// sum(y) / sum(a + l y) is the exact optimum along that ray.
struct ProposeJointScaling {
  RML_HOST_DEVICE void operator()(Row proposal, Row decrease, Row current, Row fitted, Row moments) const {
    const double observed = moments[kTotal], denominator = *current * *fitted + (1 - *current) * observed;
    const bool is_valid = observed > 0 && *fitted > 0;
    *proposal = is_valid ? *current * *fitted / denominator : *current;
    *decrease = is_valid ? observed * std::log(observed / denominator) - observed + denominator : -kInfinity;
  }
};

// Replaces `fitted` by the factor by which to scale the means.
struct AcceptJointScaling {
  double min_dispersion, max_dispersion;

  RML_HOST_DEVICE void operator()(Row current, Row fitted, Row proposal, Row decrease, Row moments) const {
    const bool is_accepted = *decrease > 0 && *proposal >= min_dispersion && *proposal <= max_dispersion;
    if (is_accepted) *current = *proposal;
    *fitted = is_accepted ? moments[kTotal] / *fitted : 1;
  }
};

}  // namespace rml
