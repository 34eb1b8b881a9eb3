// Listing a family here enrols it in every back end's dispatch, in Python's table and in the property tests.
#pragma once

#include "core/kernel_config.hpp"
#include "losses/gamma.hpp"
#include "losses/gaussian.hpp"
#include "losses/generalized_poisson.hpp"
#include "losses/inverse_gaussian.hpp"
#include "losses/negative_binomial.hpp"
#include "losses/poisson.hpp"
#include "losses/tweedie.hpp"

namespace rml {

template <template <class> class... Family>
struct FamilyList {
  static constexpr int size = sizeof...(Family);
};

using Families =
    FamilyList<Gaussian, Poisson, GeneralizedPoisson, NegativeBinomial, Gamma, InverseGaussian, Tweedie>;

constexpr int kFamilyCount = Families::size;

template <template <class> class Target, template <class> class First, template <class> class... Rest>
constexpr int find_family(FamilyList<First, Rest...>) {
  if constexpr (std::is_same_v<Target<double>, First<double>>) {
    return 0;
  } else {
    return 1 + find_family<Target>(FamilyList<Rest...>{});
  }
}

template <template <class> class F>
constexpr Family kFamily = static_cast<Family>(find_family<F>(Families{}));

static_assert(kFamily<Gaussian> == Family{}, "the default family must be the Gaussian");

template <template <class> class First, template <class> class... Rest>
RML_HD_INLINE constexpr FamilyTraits get_traits_at(FamilyList<First, Rest...>, int index) {
  if constexpr (sizeof...(Rest) > 0) {
    if (index > 0) return get_traits_at(FamilyList<Rest...>{}, index - 1);
  }
  constexpr FamilyTraits traits = First<double>::traits;  // device code cannot refer to the static member
  return traits;
}

RML_HD_INLINE constexpr FamilyTraits get_traits(Family family) {
  return get_traits_at(Families{}, static_cast<int>(family));
}

// Whether Op::linearize is exact: its Hessian then includes the implicit zeros and
// UpdateOptions::missing_weight.
RML_HD_INLINE constexpr bool is_unweighted_squared_error(const KernelConfig& config,
                                                         bool has_poisson_weight) {
  return get_traits(config.family).zero_term == ZeroTerm::quadratic && config.huber_threshold == 0 &&
         !has_poisson_weight;
}

template <class F>
RML_HD_INLINE F make_family([[maybe_unused]] double power, [[maybe_unused]] double mean_floor) {
  if constexpr (std::is_constructible_v<F, double, double>) {
    return F(power, mean_floor);
  } else {
    return F{};
  }
}

RML_NO_EXECUTION_SPACE_CHECK
template <class V, template <class> class First, template <class> class... Rest, class Use>
RML_HD_INLINE auto visit_family_at(FamilyList<First, Rest...>, int index, double power, double mean_floor,
                                   Use& use) {
  if constexpr (sizeof...(Rest) > 0) {
    if (index > 0) return visit_family_at<V>(FamilyList<Rest...>{}, index - 1, power, mean_floor, use);
  }
  return use(make_family<First<V>>(power, mean_floor));
}

// Calls use(the family that Newton steps minimize), which under Huber weights is its RobustForm, if any.
RML_NO_EXECUTION_SPACE_CHECK
template <class F, class Use>
RML_HD_INLINE void visit_step_form(F family, [[maybe_unused]] const KernelConfig& config, Use use) {
  if constexpr (kHasRobustForm<F>) {
    if (config.huber_threshold > 0)
      return use(make_family<typename F::RobustForm>(config.power, config.mean_floor));
  }
  use(family);
}

// Returns use(F<V>{...}) for the family F at that index. `use` must return one type for all families.
template <class V, class Use>
RML_HD_INLINE auto visit_family(Family family, double power, double mean_floor, Use use) {
  return visit_family_at<V>(Families{}, static_cast<int>(family), power, mean_floor, use);
}

}  // namespace rml
