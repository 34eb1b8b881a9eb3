#include "fit/graph_prior.hpp"

namespace rml {

GraphPrior::GraphPrior(std::span<GraphTerm* const> terms, Axis axis) : axis_(axis) {
  for (const GraphTerm* term : terms) {
    if (!term->options().fit.estimates_prior[axis]) continue;
    const Objective& objective = term->objective();
    sources_.push_back({*term, {objective, {axis == kRows, axis == kColumns}}});
    if (objective.is_squared_error())
      observed_counts_ =
          add_arrays(std::move(observed_counts_), select_column(objective.get_moments(axis), kObserved));
  }
}

void GraphPrior::estimate(const std::function<Model(const GraphTerm&)>& build_model, bool is_random_start) {
  gaussian_ = dirichlet_ = {};
  for (auto& [term, prior] : sources_) {
    const Model model = build_model(term);
    if (!is_random_start) prior.estimate(model, term.estimate_dispersion(model));
    PriorTerms terms = is_random_start ? prior.get_initial_terms(axis_, model) : prior.get_terms(axis_);
    const double weight = term.options().weight, count = term.objective().get_moment_totals()[kObserved];
    if (terms.precision.size() > 0) add_gaussian(terms, weight, count / sum_columns(observed_counts_)[0]);
    terms.dirichlet_weight *= weight;
    if (terms.dirichlet_weight > dirichlet_.dirichlet_weight) dirichlet_ = std::move(terms);
  }
}

// Every row is taken to have the same fraction of its observed entries in each term.
void GraphPrior::add_gaussian(const PriorTerms& terms, double weight, double entry_fraction) {
  const auto rank = terms.precision.size();
  if (!gaussian_.is_active())
    gaussian_ = {Vector::Zero(rank), Vector::Zero(rank), Matrix::Zero(rank, rank), {}};
  const Vector precision = weight * terms.precision;
  gaussian_.precision += precision;
  gaussian_.mean += (terms.mean - gaussian_.mean)
                        .cwiseProduct(precision)
                        .cwiseProduct(invert_positive(gaussian_.precision));
  gaussian_.covariance += weight * entry_fraction * terms.covariance;
}

void GraphPrior::add_to(Penalties& penalties, UpdateOptions& options, double unit) const {
  PriorTerms terms = gaussian_;
  terms.precision /= unit, terms.covariance /= unit;
  terms.dirichlet_rates = dirichlet_.dirichlet_rates;
  terms.add_to(penalties, observed_counts_);
  options.dirichlet_weight = dirichlet_.dirichlet_weight / unit;
}

double GraphPrior::evaluate(const Array& factor) const {
  const Vector ones = Vector::Ones(factor.columns());
  return gaussian_.evaluate(factor, ones, observed_counts_) +
         dirichlet_.evaluate(factor, ones, observed_counts_);
}

}  // namespace rml
