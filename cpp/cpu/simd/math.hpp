// Logarithm and exponential for arguments known to be in range. Omitting the special cases halves the cost
// relative to xsimd, and these functions dominate the evaluation of explicit zeros.
#pragma once

#include <numbers>

#include "cpu/simd/simd.hpp"

namespace rml::RML_ISA {

// x = 2^exponent * (1 + excess), with 1 + excess within a factor of sqrt(2) of 1.
template <class T>
struct Reduced {
  Vec<T> exponent, excess;

  RML_INLINE explicit Reduced(Vec<T> x) {
    using B = FloatBits<T>;
    using Word = typename B::Word;
    const auto bits = xsimd::bitwise_cast<Word>(x) + (B::one - B::root_half);
    exponent =
        xsimd::bitwise_cast<T>((bits >> B::fraction) | B::unit_spacing_bits) - (B::unit_spacing + B::bias);
    excess = xsimd::bitwise_cast<T>((bits & ((Word(1) << B::fraction) - 1)) + B::root_half) - T(1);
  }

  RML_INLINE Vec<T> log() const {
    const Vec<T> s = excess / (excess + T(2));
    const auto twice_atanh =
        evaluate_polynomial<0, (sizeof(T) == 4 ? 5 : 10)>(s * s, [](int n) { return 2.0 / (2 * n + 1); });
    return fma(s, twice_atanh, exponent * std::numbers::ln2_v<T>);
  }
};

}  // namespace rml::RML_ISA

namespace rml {

template <class T, class Arch>
RML_INLINE xsimd::batch<T, Arch> Math<xsimd::batch<T, Arch>>::reciprocal(V x) {
  if constexpr (XSIMD_WITH_SSE2 && sizeof(T) == sizeof(float)) {
    const V estimate = xsimd::reciprocal(x);
    return fma(estimate, fnma(estimate, x, V(1)), estimate);
  } else {
    return T(1) / x;
  }
}

template <class T, class Arch>
RML_INLINE xsimd::batch<T, Arch> Math<xsimd::batch<T, Arch>>::log(V x) {
  return RML_ISA::Reduced<T>(x).log();
}

template <class T, class Arch>
RML_INLINE xsimd::batch<T, Arch> Math<xsimd::batch<T, Arch>>::log1p(V x) {
  RML_ISA::Reduced<T> reduced(x + T(1));
  reduced.excess = select(reduced.exponent == T(0), x, reduced.excess);
  return reduced.log();
}

template <class T, class Arch>
RML_INLINE xsimd::batch<T, Arch> Math<xsimd::batch<T, Arch>>::exp(V x) {
  using B = FloatBits<T>;
  using Word = typename B::Word;
  constexpr T rounder = B::unit_spacing * T(1.5);
  constexpr T ln2_high = T(0.693359375), ln2_low = T(-2.1219444005469058277e-4);
  x = max(x, V(kMinExpArgument<T>));
  const V shifted = fma(x, V(std::numbers::log2e_v<T>), V(rounder));
  const V n = shifted - rounder;
  const V r = fnma(n, V(ln2_low), fnma(n, V(ln2_high), x));
  const auto series = evaluate_polynomial<0, (sizeof(T) == 4 ? 7 : 13)>(r, [](int n) {
    double term = 1;
    while (n > 1) term /= n--;
    return term;
  });
  return xsimd::bitwise_cast<T>(xsimd::bitwise_cast<Word>(series) +
                                (xsimd::bitwise_cast<Word>(shifted) << B::fraction));
}

}  // namespace rml
