// The penalties on one row of the factor that is updated.
#pragma once

#include <cstdint>

#include "core/kernel_config.hpp"
#include "losses/scalar_math.hpp"

namespace rml {

// Terms of the objective of row i. Any pointer may be null.
struct PenaltyView {
  // x' (gram + ridge[i] + gram_weights[i] * weighted_gram) x / 2 - linear_term[i]' x
  const double *gram, *ridge, *linear_term, *gram_weights, *weighted_gram;
  // -UpdateOptions::dirichlet_weight * sum(log(u / mean(u))), where u = x * dirichlet_rates; Newton steps
  // only
  const double* dirichlet_rates;
};

// Element (a, b) of the Hessian of the row's quadratic penalties.
RML_HD_INLINE double get_penalty_hessian(const PenaltyView& view, double l2, int rank, int64_t row, int a,
                                         int b) {
  return (a == b ? l2 + (view.ridge ? view.ridge[row] : 0) : 0) + (view.gram ? view.gram[a * rank + b] : 0) +
         (view.weighted_gram ? view.gram_weights[row] * view.weighted_gram[a * rank + b] : 0);
}

// The penalties in a Newton step. Coefficients have the type T, which may be float.
//
// Away from squared error, l1 * sum(x) would only rescale the row, because the fixed factor's columns sum
// to 1. There L1 is reweighted: a coordinate that carries a fraction p of the row's information has the rate
// l1 / (1 + rank * p) per unit of information, less the rate of the leading coordinate.
class StepPenalty {
 public:
  RML_HD_INLINE StepPenalty(const PenaltyView& view, const UpdateOptions& options, int rank,
                            bool is_squared_error)
      : view_(view),
        l1_(options.l1),
        l2_(options.l2),
        lasso_(options.solver.lasso),
        dirichlet_weight_(options.dirichlet_weight),
        rank_(rank),
        reweights_l1_(l1_ > 0 && !is_squared_error),
        is_quadratic_(l2_ > 0 || view.gram || view.ridge || view.weighted_gram),
        is_active_(is_quadratic_ || l1_ > 0 || lasso_ > 0 || view.linear_term || view.dirichlet_rates) {}

  RML_HD_INLINE bool is_active() const { return is_active_; }
  RML_HD_INLINE bool is_quadratic() const { return is_quadratic_; }
  RML_HD_INLINE bool reweights_l1() const { return reweights_l1_; }
  RML_HD_INLINE bool has_barrier(double barrier, int a) const {
    return barrier > 0 && view_.dirichlet_rates[a] > 0;
  }

  RML_HD_INLINE double get_hessian(int64_t row, int a, int b) const {
    return get_penalty_hessian(view_, l2_, rank_, row, a, b);
  }

  // The Dirichlet prior is infinite at 0, where initial coefficients may be.
  template <class T>
  RML_HD_INLINE void make_interior(T* x) const {
    const double floor = view_.dirichlet_rates ? 1e-4 * get_dirichlet_mean(x) : 0;
    for (int a = 0; floor > 0 && a < rank_; ++a) {
      if (x[a] * view_.dirichlet_rates[a] < 1e-4 * floor && view_.dirichlet_rates[a] > 0)
        x[a] = floor / view_.dirichlet_rates[a];
    }
  }

  // Adds the penalties' gradient at x to `gradient`, and writes its linear part to `linear`. If
  // reweights_l1(), `linear` must hold the loss's Hessian times x on entry. Returns the weight of the
  // logarithmic barrier, which is 0 for a row without information.
  template <class T>
  RML_HD_INLINE double add_gradient(int64_t row, double information, const T* x, double* linear,
                                    double* gradient) const {
    if (!is_active_) return 0;
    if (reweights_l1_) {
      reweight_l1(x, linear);
    } else {
      for (int a = 0; a < rank_; ++a) linear[a] = 1;
    }
    const double mean = view_.dirichlet_rates && information > 0 ? get_dirichlet_mean(x) : 0;
    const double barrier = mean > 0 ? dirichlet_weight_ : 0;
    const double rate_penalty = mean > 0 ? barrier / mean : 0;  // the tangent of log(mean), an upper bound
    for (int a = 0; a < rank_; ++a) {
      linear[a] = l1_ * linear[a] - (view_.linear_term ? view_.linear_term[row * rank_ + a] : 0);
      if (has_barrier(barrier, a))
        linear[a] += rate_penalty * view_.dirichlet_rates[a], gradient[a] -= barrier / x[a];
      gradient[a] += linear[a];
      for (int b = 0; is_quadratic_ && b < rank_; ++b) gradient[a] += get_hessian(row, a, b) * x[b];
    }
    return barrier;
  }

  // The primal-dual curvature: against a linear term, it reaches the barrier's optimum in one step.
  RML_HD_INLINE static double get_barrier_curvature(double barrier, double x, double gradient) {
    return max_value(gradient + barrier / x, barrier / x / 2) / x;
  }

  // The change in the lasso term, which no gradient includes.
  template <class T>
  RML_HD_INLINE double get_lasso_change(const T* from, const T* to) const {
    double change = 0;
    for (int a = 0; lasso_ > 0 && a < rank_; ++a) change += double{abs_value(to[a])} - abs_value(from[a]);
    return lasso_ * change;
  }

  // An upper bound on the smooth penalties at `to` less their tangent at `from`.
  template <class T>
  RML_HD_INLINE double get_excess(int64_t row, double barrier, const T* from, const T* to) const {
    double excess = 0;
    for (int a = 0; is_active_ && a < rank_; ++a) {
      const double step = double{to[a]} - from[a];
      for (int b = 0; is_quadratic_ && b < rank_; ++b)
        excess += get_hessian(row, a, b) * step * (double{to[b]} - from[b]) / 2;
      if (has_barrier(barrier, a))
        excess += barrier * step * step / (from[a] * (double{to[a]} + min_value(from[a], to[a])));
    }
    return excess;
  }

  // An upper bound on the change in all the penalties. `linear` is from add_gradient.
  template <class T>
  RML_HD_INLINE double get_change(int64_t row, double barrier, const double* linear, const T* from,
                                  const T* to) const {
    double change = get_excess(row, barrier, from, to) + get_lasso_change(from, to);
    for (int a = 0; is_active_ && a < rank_; ++a) {
      double gradient = linear[a] - (has_barrier(barrier, a) ? barrier / from[a] : 0);
      for (int b = 0; is_quadratic_ && b < rank_; ++b) gradient += get_hessian(row, a, b) * from[b];
      change += gradient * (double{to[a]} - from[a]);
    }
    return change;
  }

 private:
  template <class T>
  RML_HD_INLINE double get_dirichlet_mean(const T* x) const {
    double sum = 0, count = 0;
    for (int a = 0; a < rank_; ++a)
      sum += x[a] * view_.dirichlet_rates[a], count += view_.dirichlet_rates[a] > 0;
    return sum / max_value(count, 1.0);
  }

  RML_HD_INLINE double get_l1_rate(double total, double information) const {
    return total > 0 ? total / (total + rank_ * information) : 0;
  }

  // On entry, linear[a] is the information per unit of coordinate a.
  template <class T>
  RML_HD_INLINE void reweight_l1(const T* x, double* linear) const {
    double total = 0, leading = 0;
    for (int a = 0; a < rank_; ++a) {
      total += x[a] * linear[a];
      leading = max_value(leading, x[a] * linear[a]);
    }
    for (int a = 0; a < rank_; ++a)
      linear[a] *= get_l1_rate(total, x[a] * linear[a]) - get_l1_rate(total, leading);
  }

  PenaltyView view_;
  double l1_, l2_, lasso_, dirichlet_weight_;
  int rank_;
  bool reweights_l1_, is_quadratic_, is_active_;
};

}  // namespace rml
