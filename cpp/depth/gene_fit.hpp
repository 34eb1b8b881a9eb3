// Fits one gene, from initialization to standard errors.
#pragma once

#include "depth/newton.hpp"

namespace rml::RML_ISA::depth {

class GeneFit {
 public:
  GeneFit(const DepthDesign& design, const DepthFits& fits, int64_t max_nonzeros, Arena& arena)
      : design_(design),
        fits_(fits),
        parameter_count_(design.columns - design.is_offset),
        intercept_(design.columns - design.varying_count - 1),
        likelihood_(design, max_nonzeros, arena),
        newton_(design, likelihood_, arena),
        information_(design.columns, arena),
        cholesky_(parameter_count_, arena),
        alternative_beta_(allocate<double>(arena, design.columns)),
        basis_vector_(allocate_zeros<double>(arena, design.columns)) {}

  void run(int64_t gene, const int32_t* cell, const double* y, int64_t count) {
    likelihood_.load_gene(cell, y, count);
    Estimate estimate{fits_.coefficients + gene * design_.columns};
    double* standard_errors = fits_.standard_errors + gene * design_.columns;
    for (int j = 0; j < design_.columns; ++j)
      standard_errors[j] = count == 0 && j < parameter_count_ ? kInfinity : 0;
    clear(estimate.beta, design_.columns);
    estimate.beta[design_.columns - 1] = 1;
    estimate.beta[intercept_] = std::log(likelihood_.total / design_.total_depth);
    fits_.has_empty_level[gene] = count > 0 && initialize_empty_levels(estimate.beta, standard_errors);
    if (fits_.fixed_alpha) estimate.alpha = fits_.fixed_alpha[gene];
    if (count > 0) {
      newton_.minimize(estimate, false);
      if (!fits_.fixed_alpha) estimate_alpha(estimate);
      add_standard_errors(estimate, standard_errors);
      estimate.beta[intercept_] = dot(design_.origin, estimate.beta, 0, design_.columns);
    }
    fits_.alpha[gene] = estimate.alpha;
    fits_.log_likelihood[gene] = 0 - estimate.loss;
    fits_.converged[gene] = estimate.converged;
    fits_.total[gene] = likelihood_.total;
    fits_.nonzeros[gene] = count;
  }

 private:
  static constexpr double kEmptyLogRatio = -30;
  static constexpr double kMaxVarianceInflation = 1e10;  // a larger variance is rounding error

  // The optimal mean of a level without counts is 0, but a Newton step lowers its log mean by only 1. Returns
  // whether any level is empty.
  bool initialize_empty_levels(double* beta, double* standard_errors) const {
    bool has_empty_level = false;
    for (int level = 0; level < design_.level_count; ++level) {
      const double* direction = design_.level_direction + int64_t{level} * design_.columns;
      if (likelihood_.dot_counts(direction) > 0.5) continue;
      has_empty_level = true;
      for (int j = 0; j <= intercept_; ++j) {
        beta[j] += kEmptyLogRatio * direction[j];
        if (direction[j] != 0) standard_errors[j] = kInfinity;
      }
    }
    return has_empty_level;
  }

  // The likelihood can have maxima both at a steep Poisson fit and at a flatter, overdispersed one. So alpha
  // starts from its moment estimate for a constant mean first, and from 0 only if that fails.
  void estimate_alpha(Estimate& poisson) {
    const double total = likelihood_.total,
                 moment_ratio = (likelihood_.squared_sum - total) / (total * total);
    Estimate alternative{alternative_beta_, moment_ratio * design_.cells - 1};
    if (alternative.alpha > 0) {
      std::memcpy(alternative.beta, poisson.beta, design_.columns * sizeof(double));
      newton_.minimize(alternative, true);
      if (alternative.alpha > 0 && alternative.loss < poisson.loss) {
        std::memcpy(poisson.beta, alternative.beta, design_.columns * sizeof(double));
        poisson = {poisson.beta, alternative.alpha, alternative.loss, alternative.converged};
        if (alternative.converged) return;
      }
    }
    newton_.minimize(poisson, true);
  }

  void add_standard_errors(const Estimate& estimate, double* standard_errors) {
    likelihood_.compute_information(estimate.beta, estimate.alpha, information_);
    cholesky_.factorize(information_);
    for (int j = 0; j < parameter_count_; ++j) {
      basis_vector_[j] = 1;
      const double variance = cholesky_.compute_variance(basis_vector_);
      basis_vector_[j] = 0;
      standard_errors[j] +=
          variance * information_.row(j)[j] > kMaxVarianceInflation
              ? kInfinity
              : std::sqrt(j == intercept_ ? cholesky_.compute_variance(design_.origin) : variance);
    }
  }

  const DepthDesign& design_;
  const DepthFits& fits_;
  const int parameter_count_, intercept_;
  Likelihood likelihood_;
  Newton newton_;
  Sums information_;
  Cholesky cholesky_;
  double *const alternative_beta_, *const basis_vector_;
};

}  // namespace rml::RML_ISA::depth
