// What one row or column contributes to a zero expansion: its monomials, and a weight for each of their
// degrees. An entry's term is the sum over degrees of the products of its row's and its column's.
#pragma once

#include "cpu/simd/math.hpp"
#include "losses/entry_sums.hpp"
#include "losses/zero_interpolation.hpp"

namespace rml::RML_ISA {

// The gradient of a zero, or each of the op's sums for it, divided by the mean.
template <class F>
void evaluate_zero_terms(const KernelConfig& config, bool is_gradient, const ScalarEntry<Vec<double>>& entry,
                         const Vec<double>& mu, Vec<double>* values) {
  using V = Vec<double>;
  if constexpr (F::traits.is_count) {
    const EntryTerms<F, V> terms(F{}, config);
    if (is_gradient) return void(values[0] = terms.get_zero_step_gradient(entry, mu));
    visit_entry_sums(terms, config, entry.has_dropout(), [&]<class Sums>(const Sums& op) RML_LAMBDA {
      const Summands<V, Sums::size> summands = op.get_zero_terms(entry, mu);
      const V inverse = 1.0 / mu;
      for (int n = 0; n < Sums::size; ++n) values[n] = summands.term[n] * inverse;
      values[Sums::size] = terms.get_poisson_gradient(entry);
    });
  }
}

template <class T>
class ExpansionIndex {
 public:
  ExpansionIndex(const KernelArguments<T>& args, const ExpansionAxis& axis, Arena& arena)
      : config_(args.config),
        expansion_(args.expansion),
        axis_(axis),
        rank_(args.rank),
        evaluate_(visit_family<Vec<double>>(config_.family, config_.power, 0,
                                            []<class F>(F) -> Evaluate { return evaluate_zero_terms<F>; })),
        x_(allocate<T>(arena, rank_)),
        monomials_(
            allocate_zeros<T>(arena, expansion_.monomials.offsets[expansion_.max_node_count] + kMaxLanes)),
        weights_(allocate<double>(arena, expansion_.dropout_node_count * kMaxSums * kMaxNodeCount)) {
    monomials_[0] = 1;
  }

  // The index must be expanded.
  void load_index(int64_t index) {
    node_count_ = axis_.node_counts[index];
    compute_monomials(index);
    axis_.max_means ? interpolate_terms(index) : compute_dropout_basis(index);
  }

  // Elements beyond the degree's count are finite, and meet zeros in the power sums.
  const T* get_monomials(int degree) const { return monomials_ + expansion_.monomials.offsets[degree]; }

  double get_weight(int dropout_node, int term, int degree) const {
    return weights_[axis_.max_means ? (dropout_node * kMaxSums + term) * kMaxNodeCount + degree
                                    : dropout_node];
  }

 private:
  using V = Vec<double>;
  using Evaluate = void (*)(const KernelConfig&, bool, const ScalarEntry<V>&, const V&, V*);

  void compute_monomials(int64_t index) {
    if (node_count_ == 1) return;
    const double inverse_range = axis_.max_means ? 1 / axis_.max_means[index] : 1;
    const int rank = rank_;
    for (int a = 0; a < rank; ++a)
      x_[a] = static_cast<T>(axis_.factor[index * rank + a] * axis_.factor_scales[a] * inverse_range);
    const MonomialLayout layout = expansion_.monomials;
    for (int a = 0; a < rank; ++a) monomials_[layout.offsets[1] + a] = x_[a];
    const T* const x = x_;
    for (int degree = 2; degree < node_count_; ++degree) {
      const T* const lower = get_monomials(degree - 1);
      const int32_t* const counts = layout.prefix_counts + (degree - 1) * rank;
      T* out = monomials_ + layout.offsets[degree];
      for (int a = 0; a < rank; out += counts[a++]) {
        const Vec<T> variable(x[a]);
        for (int64_t p = 0, packets = count_packets<T>(counts[a]); p < packets; ++p)
          store(out, p, variable * load(lower, p));
      }
    }
  }

  // The weights of a primary index are the coefficients of its polynomials.
  void interpolate_terms(int64_t index) {
    const int node_count = node_count_, term_count = expansion_.term_count;
    const InterpolationRule rule = expansion_.rules[node_count];
    ScalarEntry<V> entry;
    if (axis_.dispersion) entry.dispersion = axis_.dispersion[index];
    entry.uses_poisson_weight = axis_.poisson_weight != nullptr;
    if (axis_.poisson_weight) entry.poisson_weight = axis_.poisson_weight[index];
    for (int dropout_node = 0; dropout_node < expansion_.dropout_node_count; ++dropout_node) {
      const double dropout =
          axis_.dropout
              ? axis_.dropout[index]
              : expansion_.max_dropout * expansion_.rules[expansion_.dropout_node_count].nodes[dropout_node];
      entry.dropout = dropout, entry.uses_dropout = dropout > 0;
      double values[kMaxSums][kMaxLanes];
      for (int64_t p = 0; p < count_packets<double>(node_count); ++p) {
        V packets[kMaxSums];
        evaluate_(config_, expansion_.is_gradient, entry, load(rule.nodes, p) * axis_.max_means[index],
                  packets);
        for (int term = 0; term < term_count; ++term) store(values[term], p, packets[term]);
      }
      for (int term = 0; term < term_count; ++term) {
        double* const coefficients = weights_ + (dropout_node * kMaxSums + term) * kMaxNodeCount;
        for (int64_t p = 0; p < count_packets<double>(node_count); ++p) {
          V sum(0);
          for (int node = 0; node < node_count; ++node)
            sum = fma(load(rule.basis + node * kMaxNodeCount, p), V(values[term][node]), sum);
          store(coefficients, p, sum);
        }
      }
    }
  }

  // Those of a secondary index are the Lagrange polynomials of the dropout nodes, at its dropout.
  void compute_dropout_basis(int64_t index) {
    const int count = expansion_.dropout_node_count;
    const double t = expansion_.max_dropout > 0 ? axis_.dropout[index] / expansion_.max_dropout : 0;
    for (int node = 0; node < count; ++node) {
      const double* const polynomial = expansion_.rules[count].basis + node * kMaxNodeCount;
      weights_[node] = 0;
      for (int degree = count - 1; degree >= 0; --degree)
        weights_[node] = weights_[node] * t + polynomial[degree];
    }
  }

  const KernelConfig& config_;
  const ExpansionArguments<T>& expansion_;
  const ExpansionAxis& axis_;
  const int rank_;
  const Evaluate evaluate_;
  T *const x_, *const monomials_;
  double* const weights_;
  int node_count_ = 0;
};

}  // namespace rml::RML_ISA
