#pragma once

#include "fit/graph_term.hpp"

namespace rml {

// The priors that a factor's terms with missing entries put on it, in the units of the graph's objective.
// Gaussian priors are added: each balances the one on its term's other factor, and without that the scale
// would keep moving from one factor to the other.
class GraphPrior {
 public:
  GraphPrior(std::span<GraphTerm* const> terms, Axis axis);

  explicit operator bool() const { return !sources_.empty(); }
  // Unlike the Dirichlet prior, a Gaussian one depends on the scale of each row.
  bool is_gaussian() const { return gaussian_.is_active(); }
  // `build_model` gives a term's mean as a function of this factor. A random start has nothing to estimate
  // from, and gets a ridge.
  void estimate(const std::function<Model(const GraphTerm&)>& build_model, bool is_random_start);
  // For an update in which a term of weight `unit` has a weight of 1.
  void add_to(Penalties& penalties, UpdateOptions& options, double unit) const;
  double evaluate(const Array& factor) const;

 private:
  struct Source {
    const GraphTerm& term;
    FactorPrior prior;
  };

  void add_gaussian(const PriorTerms& terms, double weight, double entry_fraction);

  Axis axis_;
  std::vector<Source> sources_;
  Array observed_counts_;  // in all the terms under squared error
  PriorTerms gaussian_, dirichlet_;
};

}  // namespace rml
