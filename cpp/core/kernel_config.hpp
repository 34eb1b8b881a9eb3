// What a pass over the data computes, as plain values. A pass runs over the indices of its *major* axis (the
// rows or the columns of the data). The other axis is the *minor* axis.
#pragma once

#include <limits>

#include "core/holdout.hpp"

namespace rml {

enum Axis { kRows = 0, kColumns = 1 };
constexpr Axis other(Axis axis) { return axis == kRows ? kColumns : kRows; }

// An index into the type list of losses/registry.hpp. The default is the Gaussian.
enum class Family : int {};

// Each op gives a few sums per major index. A family's *value* is half its deviance, plus the terms of a
// count family's dispersion.
enum class Op {
  registered_kernel,       // runs Pass::registered_kernel
  product,                 // the solution is the observed values times the fixed factor
  least_squares,           // updates the factor; the objective less sum(y^2) / 2, and sum(y mu)
  newton_step,             // updates the factor; the value, if reports_loss and no zeros are explicit
  loss,                    // the value
  dispersion_loss,         // the value with its mean-free terms; along the dispersion axis
  dispersion_derivatives,  // that, and its first two derivatives in the dispersion
  dropout_derivatives,     // the value; derivatives in dropout p and log scale u: p, u, pp, pu, uu
  mean_total,              // the sum of the fitted means
  pearson,                 // the sum of squared Pearson residuals; the excluded outlier count
  huber,                   // the Huber loss; the non-zeros' squared residuals, clipped at residual_clip
  moments,                 // counts of observed and of non-zero entries; the sums of y and of y squared
  count_constant,          // what turns a count family's value into a negative log-likelihood
  linearize,               // information, gradient, and the Hessian's lower triangle by rows; no penalties
  step_excess,  // at Pass::trial: collapsed means; the excess over the tangent, bounded and exact; |value|
};

// The sums of Op::step_excess, over the stored entries. The excess is the value at the trial less its tangent
// at the model, with the Huber weights and the score bias of the model. kAbsValue scales the rounding
// allowance.
enum StepExcessSum { kCollapsedCount, kExcessBound, kExactExcess, kAbsValue, kStepExcessSums };

// With KernelConfig::reports_poisson_term, an op's sums are followed by the two parts of the Poisson term:
// the weighted sums of m and of y log(y / m) - y, where m is the mean after dropout.
constexpr int kPoissonSums = 2;
constexpr int kMaxSums = 6 + kPoissonSums;
constexpr int sum_count(Op op) {
  switch (op) {
    case Op::least_squares:
    case Op::pearson:
    case Op::huber:
      return 2;
    case Op::dispersion_derivatives:
      return 3;
    case Op::moments:
      return 4;
    case Op::dropout_derivatives:
      return 6;
    default:
      return 1;
  }
}

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// How a row's bounded quadratic problem is solved.
struct Solver {
  enum class Method { exact, descent, clipped };
  Method method = Method::exact;
  int sweeps = 3;  // of coordinate descent, with which the exact method also begins
  double tolerance = 0;
  double max_sweep_equivalents = 400;  // the exact method's work limit per row, in sweeps
  double lower = 0;
  double upper = kInfinity;
  double lasso = 0;  // L1 for coefficients of either sign; solved by coordinate descent
};

struct UpdateOptions {
  Solver solver;
  double l1 = 0;
  double l2 = 0;
  double dirichlet_weight = 0;  // see PenaltyView
  double missing_weight = 0;    // least squares only: each missing entry counts as a zero of this weight
  int max_newton_steps = 1;     // per row
  double newton_tolerance = 0;
  bool reports_loss = false;
};

struct KernelConfig {
  Op op = Op::loss;
  Family family{};
  double power = 0;
  double mean_floor = 0;
  double huber_threshold = 0;  // on Pearson residuals; 0 weights all entries alike
  double residual_floor = 0;   // the minimum mean whose variance may scale a Huber residual
  double residual_clip = 0;
  double bias_mean_scale = 1;     // the unit of the means that index the score-bias table
  double outlier_threshold = 0;   // sums exclude non-zeros with a larger residual; 0 excludes none
  double min_dropout = 0;         // the minimum probability of a zero in Op::dropout_derivatives
  double zero_tolerance = 0;      // the relative error that a back end may make in each zero's term
  bool densifies = false;         // implicit zeros are written out, so that each can have a weight
  bool has_non_integers = false;  // counts are interpolated between the neighbouring integers
  bool reports_poisson_term = false;
  Holdout holdout;
  UpdateOptions update;
};

// An axis of the score-bias table. Its nodes are the numbers with `fraction_bits` binary digits after the
// first, so that a value's bit pattern gives its index.
struct BiasAxis {
  int min_exponent, max_exponent, fraction_bits;
  int node_count = ((max_exponent - min_exponent) << fraction_bits) + 1;
};
constexpr BiasAxis kBiasMeans{-28, 28, 1}, kBiasDispersions{-14, 8, 2};

}  // namespace rml
