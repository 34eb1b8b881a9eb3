#pragma once

#include "fit/arrays.hpp"

namespace rml {

// See ModelView. A copy stays on the same back end.
struct Model {
  Array factor[2];
  Vector d;
  Array dispersion{}, dropout{}, poisson_weight{};

  int rank() const { return static_cast<int>(d.size()); }
  Array get_scaled_factor(Axis axis) const { return scale_columns(factor[axis], d); }

  operator ModelView() const {
    return {{factor[kRows], factor[kColumns]}, to_span(d), dispersion, dropout, poisson_weight};
  }

  Model share_with(Backend& backend) const {
    return {{factor[kRows].share_with(backend), factor[kColumns].share_with(backend)},
            d,
            dispersion.share_with(backend),
            dropout.share_with(backend),
            poisson_weight.share_with(backend)};
  }
};

// See PenaltyArrays. An empty member is absent.
struct Penalties {
  Matrix gram, weighted_gram, score_bias;
  Vector dirichlet_rates;
  Array linear_term, ridge, gram_weights;

  operator PenaltyArrays() const {
    return {to_span(gram),
            to_span(weighted_gram),
            to_span(dirichlet_rates),
            to_span(score_bias),
            linear_term,
            ridge,
            gram_weights};
  }

  // The result may share memory with this, so replace its arrays rather than change them.
  Penalties share_with(Backend& backend) const {
    return {gram,
            weighted_gram,
            score_bias,
            dirichlet_rates,
            linear_term.share_with(backend),
            ridge.share_with(backend),
            gram_weights.share_with(backend)};
  }
};

}  // namespace rml
