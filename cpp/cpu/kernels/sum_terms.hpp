// The loops over the entries of one row or column for the ops of losses/entry_sums.hpp.
#pragma once

#include "cpu/kernels/logarithmic_zeros.hpp"
#include "cpu/kernels/terms.hpp"
#include "losses/entry_sums.hpp"

namespace rml::RML_ISA {

template <class T>
class SumTerms {
 public:
  // A zero whose mean is 0 adds nothing to any sum, so an entry is excluded by setting its mean to 0.
  virtual void add(const Entries<T>&, double* sums) const = 0;
  // Adds the terms of non-zeros less those of zeros with the same means, if the family has a formula for
  // that. Returns whether it does.
  virtual bool add_excess(const Entries<T>&, double* sums) const = 0;
  // Copies the values, with NaN for the outliers among the non-zeros. Returns the outlier count.
  virtual double mask_outliers(const Entries<T>&, T* y) const = 0;
  virtual bool has_rising_factorial() const = 0;

 protected:
  ~SumTerms() = default;
};

template <class F, class T>
class FamilySumTerms final : public SumTerms<T> {
 public:
  using V = Vec<T>;

  FamilySumTerms(F family, const KernelConfig& config) : terms_(family, config), config_(config) {}

  void add(const Entries<T>& entries, double* sums) const override {
    if (entries.poisson_weight) sum_poisson_term(terms_, entries, entries.mu, sums + sum_count(config_.op));
    if (add_logarithmic_zeros(entries, sums)) return;
    const bool has_dropout = entries.dropout && entries.dropout.data[0] > 0;
    visit_entry_sums(terms_, config_, has_dropout,
                     [&](const auto& op) RML_LAMBDA { add_terms(op, entries, sums); });
  }

  bool add_excess(const Entries<T>& entries, double* sums) const override {
    if constexpr (F::has_logarithmic_zero) {
      if (entries.dropout || config_.op == Op::dropout_derivatives) return false;
      double jet_sums[3] = {}, poisson_sums[kPoissonSums] = {};
      accumulate<3, T>(entries.packets, jet_sums, [&](int64_t p, V* lanes) RML_LAMBDA {
        const V y = load(entries.y, p);
        const Jet<V> jet = terms_.family.get_excess_derivatives(y, terms_.clamp_mean(load(entries.mu, p)),
                                                                entries.dispersion[p]);
        lanes[0] += where(terms_.is_nonzero(y), jet.value), lanes[1] += jet.first, lanes[2] += jet.second;
      });
      for (int n = 0; n < sum_count(config_.op); ++n) sums[n] += jet_sums[n];
      if (!entries.poisson_weight) return true;
      sum_poisson_term(terms_, entries, entries.mu, poisson_sums);
      sums[sum_count(config_.op) + 1] += poisson_sums[1];
      return true;
    }
    return false;
  }

  double mask_outliers(const Entries<T>& entries, T* out) const override {
    const T squared_threshold = config_.outlier_threshold * config_.outlier_threshold;
    double count = 0;
    accumulate<1, T>(entries.packets, &count, [&](int64_t p, V* lanes) RML_LAMBDA {
      const V y = load(entries.y, p);
      const auto is_outlier =
          terms_.is_outlier(Packet<T>{entries, p}, y, load(entries.mu, p), squared_threshold);
      store(out, p, select(is_outlier, V(kNaN<T>), y));
      lanes[0] += where(is_outlier, V(1));
    });
    return count;
  }

  bool has_rising_factorial() const override { return F::has_rising_factorial; }

 private:
  template <class Sums>
  static void add_terms(const Sums& op, const Entries<T>& entries, double* sums) {
    constexpr int N = Sums::size;
    if (entries.y) {
      accumulate<N, T>(entries.packets, sums, [&](int64_t p, V* lanes) RML_LAMBDA {
        const V y = load(entries.y, p);
        const Summands<V, N> terms = op.get_nonzero_terms(Packet<T>{entries, p}, y, load(entries.mu, p));
        for (int n = 0; n < N; ++n) lanes[n] += where(op.terms.is_nonzero(y), terms.term[n]);
      });
    }
    if constexpr (kAdmitsZeros<F>) {
      if (entries.y && !entries.has_zeros) return;
      accumulate<N, T>(entries.packets, sums, [&](int64_t p, V* lanes) RML_LAMBDA {
        const V mu = load(entries.mu, p);
        const Summands<V, N> terms =
            op.get_zero_terms(Packet<T>{entries, p}, entries.y ? where(load(entries.y, p) == T(0), mu) : mu);
        for (int n = 0; n < N; ++n) lanes[n] += terms.term[n];
      });
    }
  }

  // Returns false if the fast path does not apply.
  bool add_logarithmic_zeros(const Entries<T>& entries, double* sums) const {
    if constexpr (F::has_logarithmic_zero) {
      const T dispersion = entries.dispersion.data[0];
      if (entries.y || entries.dropout || entries.dispersion.step || dispersion > T(kMaxPooledDispersion))
        return false;
      const bool with_derivatives = config_.op == Op::dispersion_derivatives;
      if (config_.op != Op::loss && config_.op != Op::dispersion_loss && !with_derivatives) return false;
      const Jet<double> jet = with_derivatives
                                  ? sum_logarithmic_zeros<true>(entries.mu, entries.packets, dispersion)
                                  : sum_logarithmic_zeros<false>(entries.mu, entries.packets, dispersion);
      sums[0] += jet.value;
      if (with_derivatives) sums[1] += jet.first, sums[2] += jet.second;
      return true;
    }
    return false;
  }

  const EntryTerms<F, V> terms_;
  const KernelConfig& config_;
};

}  // namespace rml::RML_ISA
