// Test inputs for every registered family, derived from its traits.
#pragma once

#include <vector>

#include "losses/registry.hpp"
#include "tests/checks.hpp"

namespace rml::testing {

struct LossCase {
  KernelConfig config;
  FamilyTraits traits;
  bool admits_zeros;
  std::vector<double> values, means, dispersions;
};

inline LossCase make_loss_case(Family family, double power) {
  LossCase result{.config = {},
                  .traits = get_traits(family),
                  .admits_zeros = false,
                  .values = {1, 2, 7, 40},
                  .means = {0.05, 0.9, 6, 55},
                  .dispersions = {1}};
  result.config.family = family, result.config.power = power, result.config.mean_floor = 1e-12;
  if (!result.traits.is_count) result.values.push_back(0.3);
  if (result.traits.is_signed) result.values.push_back(-2), result.means.push_back(-3);
  visit_family<double>(family, power, 0, [&]<class F>(F formulas) {
    result.admits_zeros = kAdmitsZeros<F> && formulas.power_admits_zeros();
    if constexpr (F::traits.has_dispersion)
      result.dispersions = {F::from_public(0.5), F::from_public(2), F::from_public(0.05)};
  });
  return result;
}

// A family whose power is an argument has one case on each side of 2.
inline std::vector<LossCase> list_loss_cases() {
  std::vector<LossCase> cases;
  for (int index = 0; index < kFamilyCount; ++index) {
    const double power = get_traits(Family{index}).variance_power;
    for (const double value : std::isnan(power) ? std::vector{1.5, 2.5} : std::vector{power})
      cases.push_back(make_loss_case(Family{index}, value));
  }
  return cases;
}

// Calls use(y, mu, dispersion) for each combination.
template <class Use>
void for_each_point(const LossCase& loss, Use use) {
  for (const double y : loss.values) {
    for (const double mu : loss.means) {
      for (const double dispersion : loss.dispersions) {
        set_context(loss.traits.name, "power", loss.config.power, "y", y, "mu", mu, "dispersion", dispersion);
        use(y, mu, dispersion);
      }
    }
  }
}

}  // namespace rml::testing
