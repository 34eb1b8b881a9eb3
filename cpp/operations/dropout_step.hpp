// One Newton step in the dropout probability of a row or column.
#pragma once

#include "core/kernel_config.hpp"
#include "operations/damped_step.hpp"
#include "operations/moments.hpp"

namespace rml {

// Of the quadratic approximation of the likelihood.
enum DropoutState { kInformation = DampedStep::kColumnCount, kWeightedEstimate, kDropoutStateCount };

// What dropout adds to a non-zero's negative log-likelihood. Steps are taken in this function of the dropout,
// in which the likelihood's ridge is straight.
RML_HOST_DEVICE inline double get_dropout_cost(double dropout) { return -std::log1p(-dropout); }

// A normal prior on get_dropout_cost(dropout). An infinite `sd` gives maximum likelihood.
struct DropoutPrior {
  double mean = 0, sd = kInfinity;

  RML_HOST_DEVICE double get_penalty(double dropout) const {
    const double deviation = (get_dropout_cost(dropout) - mean) / sd;
    return deviation * deviation / 2;
  }
};

struct SumDropoutCosts {
  RML_HOST_DEVICE double operator()(Row dropout, Row moments) const {
    return moments[kNonzeros] * get_dropout_cost(*dropout);
  }
};

struct SumDropoutPenalties {
  DropoutPrior prior;

  RML_HOST_DEVICE double operator()(Row dropout) const { return prior.get_penalty(*dropout); }
};

// Half the fraction of zeros.
struct InitializeDropout {
  RML_HOST_DEVICE void operator()(Row dropout, Row moments) const {
    *dropout = moments[kNonzeros] > 0 ? (1 - moments[kNonzeros] / moments[kObserved]) / 2 : 0;
  }
};

// The sums from which the prior is re-estimated.
struct SumDropoutEvidence {
  enum Sum { kDeterminedCount, kSquaredDeviations, kWeightedEstimates, kMarginalPrecisions };
  DropoutPrior prior;

  RML_HOST_DEVICE RowSums operator()(Row dropout, Row state) const {
    const double information = state[kInformation], shrinkage = 1 / (1 + prior.sd * prior.sd * information);
    const double deviation = information > 0 ? get_dropout_cost(*dropout) - prior.mean : 0;
    return {1 - shrinkage, deviation * deviation, shrinkage * state[kWeightedEstimate],
            shrinkage * information};
  }
};

// Changes `dropout` and `factor`, which are copies of the model's. `poisson_total` is the sum of y times the
// Poisson term's weight, and absent without that term.
struct ProposeDropout {
  static constexpr double kMaxStep = 0.7, kMaxDropout = 0.999;
  // The columns of Op::dropout_derivatives, with those of the Poisson term.
  enum Sum { kLoss, kByDropout, kByScale, kByDropoutTwice, kByBoth, kByScaleTwice, kPoissonMean };
  DropoutPrior prior;
  double min_dropout;

  RML_HOST_DEVICE void operator()(Row dropout, Row factor, Row sums, Row moments, Row poisson_total,
                                  Row is_active, Row state, Row is_proposed) const {
    const DampedStep step(state, is_proposed);
    step.reset();
    if (moments[kNonzeros] == 0 || !*is_active) return;
    const double before = *dropout, start = std::fmax(before, min_dropout), cost = get_dropout_cost(start);
    const Direction direction = get_direction(sums, moments, poisson_total, start);
    state[kInformation] = direction.information;
    state[kWeightedEstimate] = direction.information * cost - direction.likelihood_gradient;
    double after = -std::expm1(-cost - step.damp(direction.step));
    after = after > kMaxDropout ? kMaxDropout : after <= min_dropout ? 0 : after;
    if (after == before) return;
    const double change = get_dropout_cost(after) - get_dropout_cost(before);
    const double scale = std::exp(direction.log_scale * change);
    *dropout = after;
    for (int a = 0; a < factor.size; ++a) factor[a] *= scale;
    step.propose(std::abs(direction.gradient * change));
  }

 private:
  struct Direction {
    double step;       // in the dropout's cost
    double gradient;   // of the objective along the step
    double log_scale;  // of the mean, for each unit of the step
    double likelihood_gradient, information;
  };

  // The Poisson term depends on log(scale) - cost alone.
  RML_HOST_DEVICE Direction get_direction(Row sums, Row moments, Row poisson_total, double dropout) const {
    const double poisson_mean = poisson_total ? sums[kPoissonMean] : 0;
    const double poisson_gradient = poisson_total ? poisson_mean - *poisson_total : 0;
    const double retention = 1 - dropout, cross = retention * sums[kByBoth] - poisson_mean;
    const double by_scale_twice = sums[kByScaleTwice] + poisson_mean;
    const double log_scale = by_scale_twice > 0 ? std::fmin(std::fmax(-cross / by_scale_twice, 0.0), 1.0) : 0;
    const double likelihood_gradient = retention * sums[kByDropout] + moments[kNonzeros] - poisson_gradient +
                                       log_scale * (sums[kByScale] + poisson_gradient);
    const double information = retention * (retention * sums[kByDropoutTwice] - sums[kByDropout]) +
                               poisson_mean + log_scale * (2 * cross + log_scale * by_scale_twice);
    const double precision = 1 / (prior.sd * prior.sd), cost = get_dropout_cost(dropout);
    const double gradient = likelihood_gradient + precision * (cost - prior.mean);
    double step = DampedStep::get_newton_step(gradient, information + precision, kMaxStep);
    if (gradient < 0) {
      // Among high counts Newton's method only doubles a small dropout, while EM nearly converges.
      const double expected =
          dropout * (moments[kObserved] - moments[kNonzeros] - retention * sums[kByDropout]);
      const double em_step = get_dropout_cost(std::fmin(expected / moments[kObserved], kMaxDropout)) - cost;
      step = std::fmax(step, std::fmin(em_step, -gradient / precision / 2));
    }
    return {step, gradient, log_scale, likelihood_gradient, std::fmax(information, 0.0)};
  }
};

struct AcceptDropout {
  DropoutPrior prior;
  double epsilon;
  bool has_poisson_term;

  RML_HOST_DEVICE void operator()(Row dropout, Row factor, Row sums, Row trial_dropout, Row trial_factor,
                                  Row trial_sums, Row moments, Row state, Row is_proposed) const {
    const double rounding = 4 * epsilon * (std::abs(sums[0]) + moments[kTotal]);
    if (!DampedStep(state, is_proposed)
             .accept(get_objective(sums, *dropout, moments),
                     get_objective(trial_sums, *trial_dropout, moments), rounding))
      return;
    *dropout = *trial_dropout;
    for (int a = 0; a < factor.size; ++a) factor[a] = trial_factor[a];
  }

 private:
  RML_HOST_DEVICE double get_objective(Row sums, double dropout, Row moments) const {
    const double poisson_term = has_poisson_term ? sums[sums.size - 2] + sums[sums.size - 1] : 0;
    return sums[0] + poisson_term + prior.get_penalty(dropout) +
           moments[kNonzeros] * get_dropout_cost(dropout);
  }
};

}  // namespace rml
