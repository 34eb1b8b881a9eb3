// Properties of every registered family's scalar formulas, in double precision.
#include "losses/entry_sums.hpp"
#include "tests/loss_cases.hpp"

namespace rml::testing {
namespace {

// Compares with a fourth-order central difference.
template <class Function>
void check_derivative(const char* name, double actual, double x, Function function) {
  const double step = 1e-4 * std::abs(x);
  const auto difference = [&](double h) { return (function(x + h) - function(x - h)) / (2 * h); };
  check_close(name, actual, (4 * difference(step) - difference(2 * step)) / 3, 1e-7,
              1e-2 * (1 + std::abs(function(x))) / std::abs(x));
}

template <class GetJet>
void check_jet(const char* name, double x, GetJet get_jet) {
  check_derivative(name, get_jet(x).first, x, [&](double t) { return get_jet(t).value; });
  check_derivative(name, get_jet(x).second, x, [&](double t) { return get_jet(t).first; });
}

template <class F>
void check_mean_derivatives(const F& family, const LossCase& loss) {
  for_each_point(loss, [&](double y, double mu, double dispersion) {
    const auto get_value = [&](double mean) { return family.get_value(y, mean, dispersion); };
    const auto [gradient, curvature] = family.get_derivatives(y, mu, dispersion);
    check_derivative("gradient", gradient, mu, get_value);
    check("positive curvature", curvature > 0);
    if constexpr (kHasCurvatureBound<F>) {
      for (const double ratio : {2 * kMinMeanRatio, 0.2, 0.9, 1.1, 3.0, 200.0}) {
        const double to = mu * ratio, step = to - mu,
                     bound = family.get_curvature_bound(curvature, mu, to, dispersion);
        const double excess = get_value(to) - get_value(mu) - gradient * step;
        check("curvature bound", excess <= bound * step * step / 2 * (1 + 1e-9));
      }
    }
  });
}

// The value is half a deviance. A family with a dispersion is checked in its Poisson limit.
template <class F>
void check_deviance(const F& family, const LossCase& loss) {
  double dispersion = 1;
  if constexpr (F::traits.has_dispersion) dispersion = F::get_poisson_limit(1e-14, 1);
  for_each_point(loss, [&](double y, double mu, double) {
    check_close("value at a perfect fit", family.get_value(y, y, dispersion), 0, 1e-10, 1);
    check("positive deviance", family.get_value(y, mu, dispersion) > 0);
    check_close("quasi-score", family.get_derivatives(y, mu, dispersion).gradient,
                (mu - y) / family.get_variance(mu, dispersion), 1e-10);
    check_close("variance power",
                family.get_variance(2 * mu, dispersion) / family.get_variance(mu, dispersion),
                std::pow(2, loss.config.power), 1e-10);
  });
}

template <class F>
void check_zero_term(const F& family, const LossCase& loss) {
  for_each_point(loss, [&](double, double mu, double dispersion) {
    const auto get_value = [&](double mean) { return family.get_zero_value(mean, dispersion); };
    const auto get_gradient = [&](double mean) { return family.get_zero_gradient(mean, dispersion); };
    check_derivative("zero gradient", get_gradient(mu), mu, get_value);
    check("zero of mean 0", get_value(0) == 0);
    if constexpr (F::traits.is_count)
      check_derivative("zero curvature", family.get_zero_curvature(mu, dispersion), mu, get_gradient);
    switch (F::traits.zero_term) {
      case ZeroTerm::linear:
        return check_close("linear zero term", get_value(mu), dispersion * mu, 1e-14);
      case ZeroTerm::quadratic:
        return check_close("quadratic zero term", get_value(mu), mu * mu / 2, 1e-14);
      default:
        return check("concave zero term", get_gradient(2 * mu) < get_gradient(mu));
    }
  });
}

template <class F>
void check_dispersion(const F& family, const LossCase& loss) {
  for_each_point(loss, [&](double y, double mu, double dispersion) {
    const auto get_nonzero_jet = [&](double s) { return family.get_dispersion_derivatives(y, mu, s); };
    const auto get_zero_jet = [&](double s) { return family.get_zero_dispersion_derivatives(mu, s); };
    check_close("non-zero jet's value", get_nonzero_jet(dispersion).value,
                family.get_value(y, mu, dispersion), 1e-12, 1);
    check_close("zero jet's value", get_zero_jet(dispersion).value, family.get_zero_value(mu, dispersion),
                1e-12);
    check_jet("dispersion derivatives", dispersion, get_nonzero_jet);
    check_jet("zero dispersion derivatives", dispersion, get_zero_jet);
    check_jet("Cox-Reid adjustment", dispersion,
              [&](double s) { return F::get_cox_reid_adjustment(s, mu, 1.5); });
    if constexpr (F::has_rising_factorial)
      check_jet("rising factorial", dispersion,
                [&](double s) { return get_rising_factorial(y + 0.25, s, true); });
    check_close("public parameter", F::from_public(F::to_public(dispersion)), dispersion, 1e-14);
    check("log offset", dispersion + F::get_log_offset(y, y * y) > 0);
    check("a null step is safe", F::is_safe_step(dispersion, dispersion, y * y));
  });
}

// The likelihood is a distribution with the stated mean and variance.
template <class F>
void check_distribution(const F& family, const LossCase& loss) {
  for (const double dispersion : loss.dispersions) {
    for (const double mu : {0.05, 6.0}) {
      set_context(loss.traits.name, "mu", mu, "dispersion", dispersion);
      double total = std::exp(-family.get_zero_value(mu, dispersion)), mean = 0, square = 0;
      for (double y = 1; y < 5000; ++y) {
        double value = family.get_value(y, mu, dispersion) + get_count_constant(y, false);
        if constexpr (F::has_rising_factorial) value += get_rising_factorial(y, dispersion, false).value;
        const double probability = std::exp(-value);
        total += probability, mean += y * probability, square += y * y * probability;
      }
      check_close("total probability", total, 1, 1e-9);
      check_close("mean", mean, mu, 1e-9);
      check_close("variance", square - mean * mean, family.get_variance(mu, dispersion), 1e-9);
    }
  }
}

// The Newton step's derivatives and excess belong to its objective, with every optional part present.
template <class F>
void check_step_objective(const F& family, const LossCase& loss) {
  const EntryTerms<F, double> terms(family, loss.config);
  const bool is_count = F::traits.is_count;
  for_each_point(loss, [&](double nonzero, double mu, double dispersion) {
    const ScalarEntry<double> entry{dispersion,          0.2, 0.3, 0.7, 0.1, is_count, is_count, true,
                                    !F::traits.is_signed};
    for (const double y : {nonzero, loss.admits_zeros ? 0 : nonzero, kNaN<double>}) {
      const auto get_objective = [&](double mean) {
        double poisson[kPoissonSums] = {};
        if (is_count) terms.add_poisson_term(entry, y, mean, poisson);
        return terms.get_step_value(entry, y, mean) + poisson[0] + poisson[1];
      };
      const double gradient = terms.get_step_derivatives(entry, y, mu).gradient;
      check_derivative("step gradient", gradient, mu, get_objective);
      double sums[kStepExcessSums] = {};
      terms.add_step_excess(entry, y, mu, mu / 2, sums);
      check_close("step excess", sums[kExactExcess],
                  get_objective(mu / 2) - get_objective(mu) + gradient * mu / 2, 1e-12, sums[kAbsValue]);
      check("step excess bound", sums[kExactExcess] <= sums[kExcessBound] + 1e-12 * sums[kAbsValue]);
    }
  });
}

template <class F>
void check_dropout_derivatives(const F& family, const LossCase& loss) {
  const DropoutSums<F, double, true> op{{family, loss.config}, 0};
  for_each_point(loss, [&](double, double mu, double dispersion) {
    // Sum n of a zero, at the dropout p and the log scale u - 1.
    const auto get_sum = [&](int n, double p, double u) {
      const ScalarEntry<double> entry{.dispersion = dispersion, .dropout = p, .uses_dropout = true};
      double sums[op.size] = {};
      add_entry_sums(op, entry, 0.0, mu * std::exp(u - 1), sums);
      return sums[n];
    };
    enum { kValue, kP, kU, kPP, kPU, kUU };
    for (const auto& [derivative, sum] : {std::pair{kP, kValue}, {kPP, kP}, {kPU, kU}})
      check_derivative("dropout derivative", get_sum(derivative, 0.2, 1), 0.2,
                       [&, n = sum](double p) { return get_sum(n, p, 1); });
    for (const auto& [derivative, sum] : {std::pair{kU, kValue}, {kUU, kU}})
      check_derivative("log-scale derivative", get_sum(derivative, 0.2, 1), 1,
                       [&, n = sum](double u) { return get_sum(n, 0.2, u); });
  });
}

template <class F>
void check_family(const F& family, const LossCase& loss) {
  check_mean_derivatives(family, loss);
  check_deviance(family, loss);
  check_step_objective(family, loss);
  if constexpr (kAdmitsZeros<F>) {
    if (loss.admits_zeros) check_zero_term(family, loss);
  }
  if constexpr (F::traits.has_dispersion) check_dispersion(family, loss);
  if constexpr (F::traits.is_count) check_distribution(family, loss), check_dropout_derivatives(family, loss);
  if constexpr (kHasRobustForm<F>) {
    const auto robust = make_family<typename F::RobustForm>(loss.config.power, loss.config.mean_floor);
    check_mean_derivatives(robust, loss);
    check_step_objective(robust, loss);
  }
}

}  // namespace
}  // namespace rml::testing

int main() {
  using namespace rml;
  using namespace rml::testing;
  for (const LossCase& loss : list_loss_cases()) {
    visit_family<double>(loss.config.family, loss.config.power, loss.config.mean_floor,
                         [&](auto family) { check_family(family, loss); });
  }
  return report_results();
}
