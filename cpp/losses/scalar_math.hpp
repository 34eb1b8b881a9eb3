// The functions that loss formulas may call. A formula's value type V is float, double or a SIMD vector. The
// scalar overloads are here. For vectors, argument-dependent lookup finds xsimd's, and cpu/simd/math.hpp
// specializes Math.
#pragma once

#include <math.h>

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

#include "core/host_device.hpp"

namespace rml {

template <class T>
constexpr T kEpsilon = std::numeric_limits<T>::epsilon();
template <class T>
constexpr T kMinNormal = std::numeric_limits<T>::min();
template <class T>
constexpr T kMaxFinite = std::numeric_limits<T>::max();
template <class T>
constexpr T kNaN = std::numeric_limits<T>::quiet_NaN();
// exp_of saturates here, well above underflow, so that the reciprocal of its result is finite.
template <class T>
constexpr T kMinExpArgument = sizeof(T) == 4 ? -70 : -600;

// The IEEE 754 layout of T.
template <class T>
struct FloatBits {
  using Integer = std::conditional_t<sizeof(T) == 4, int32_t, int64_t>;
  using Word = std::make_unsigned_t<Integer>;
  static constexpr int fraction = std::numeric_limits<T>::digits - 1;
  static constexpr int bias = std::numeric_limits<T>::max_exponent - 1;
  static constexpr T unit_spacing = T(Word(1) << fraction);  // all larger values are integers
  static constexpr Word one = std::bit_cast<Word>(T(1));
  static constexpr Word root_half = std::bit_cast<Word>(std::numbers::sqrt2_v<T> / 2);
  static constexpr Word unit_spacing_bits = std::bit_cast<Word>(unit_spacing);
};

// These replace the standard library's, whose symbols the instruction-set builds would share.
template <class T>
RML_HD_INLINE T min_value(T a, T b) {
  return b < a ? b : a;
}
template <class T>
RML_HD_INLINE T max_value(T a, T b) {
  return a < b ? b : a;
}
template <class T>
RML_HD_INLINE T abs_value(T a) {
  return max_value(a, -a);
}

// The compiler fuses these where the target has the instruction; std::fma would be a library call elsewhere.
template <std::floating_point T>
RML_HD_INLINE T fma(T a, T b, T c) {
  return a * b + c;
}
template <std::floating_point T>
RML_HD_INLINE T fms(T a, T b, T c) {
  return a * b - c;
}
template <std::floating_point T>
RML_HD_INLINE T fnma(T a, T b, T c) {
  return c - a * b;
}

template <class T>
  requires std::is_arithmetic_v<T>
RML_HD_INLINE T min(T a, T b) {
  return min_value(a, b);
}
template <class T>
  requires std::is_arithmetic_v<T>
RML_HD_INLINE T max(T a, T b) {
  return max_value(a, b);
}
template <class T>
  requires std::is_arithmetic_v<T>
RML_HD_INLINE T abs(T x) {
  return abs_value(x);
}
template <class T>
  requires std::is_arithmetic_v<T>
RML_HD_INLINE T select(bool condition, T a, T b) {
  return condition ? a : b;
}
RML_HD_INLINE bool any(bool condition) { return condition; }

template <std::floating_point T>
RML_HD_INLINE T sqrt(T x) {
  return sizeof(T) == 4 ? T(::sqrtf(float(x))) : T(::sqrt(double(x)));
}

// The types and the elementary functions of V. Like the SIMD forms, the scalar ones stay finite at the ends
// of their range.
template <class V>
struct Math {
  static_assert(std::is_floating_point_v<V>, "include cpu/simd/math.hpp to use SIMD vectors");
  using Scalar = V;
  using Mask = bool;
  using Index = typename FloatBits<V>::Integer;

  RML_HD_INLINE static V log(V x) {
    x = min_value(max_value(x, V(kMinNormal<V>)), V(kMaxFinite<V>));
    return sizeof(V) == 4 ? V(::logf(float(x))) : V(::log(double(x)));
  }
  RML_HD_INLINE static V log1p(V x) { return sizeof(V) == 4 ? V(::log1pf(float(x))) : V(::log1p(double(x))); }
  RML_HD_INLINE static V exp(V x) {
    x = max_value(x, V(kMinExpArgument<V>));
    return sizeof(V) == 4 ? V(::expf(float(x))) : V(::exp(double(x)));
  }
  RML_HD_INLINE static V reciprocal(V x) { return 1 / x; }
  RML_HD_INLINE static Index to_bits(V x) { return __builtin_bit_cast(Index, x); }
  RML_HD_INLINE static V from_bits(Index bits) { return __builtin_bit_cast(V, bits); }
  RML_HD_INLINE static V gather(const V* table, Index index) { return table[index]; }
};

template <class V>
using ScalarOf = typename Math<V>::Scalar;
template <class V>
using MaskOf = typename Math<V>::Mask;

// For normal, positive x.
template <class V>
RML_HD_INLINE V log_of(V x) {
  return Math<V>::log(x);
}

// log(1 + x) for x >= 0.
template <class V>
RML_HD_INLINE V log1p_of(V x) {
  return Math<V>::log1p(x);
}

// Saturates at kMinExpArgument. The result must not overflow.
template <class V>
RML_HD_INLINE V exp_of(V x) {
  return Math<V>::exp(x);
}

// 1 / x for normal x, to within a few ulps: accurate enough for gradients, and faster than a vector division.
template <class V>
RML_HD_INLINE V fast_reciprocal(V x) {
  return Math<V>::reciprocal(x);
}

template <class V>
RML_HD_INLINE V where(MaskOf<V> condition, V value) {
  return select(condition, value, V(0));
}

// The sum of coefficient(n) * x^n for First <= n < Last.
template <int First, int Last, class V, class Coefficient>
RML_HD_INLINE V evaluate_polynomial(V x, Coefficient coefficient) {
  if constexpr (First + 1 == Last) {
    constexpr ScalarOf<V> term = coefficient(First);
    return V(term);
  } else {
    // Estrin's scheme: the latency of the dependency chain matters more here than the operation count.
    constexpr int half = std::bit_floor(unsigned{Last - First - 1});
    V power = x;
    for (int n = 1; n < half; n *= 2) power *= power;
    return fma(evaluate_polynomial<First + half, Last>(x, coefficient), power,
               evaluate_polynomial<First, First + half>(x, coefficient));
  }
}

}  // namespace rml
