// Vector types for the instruction set that this translation unit is built for. RML_ISA names it, and
// separates the symbols of its kernels from those of the other builds.
#pragma once

#include <cstdint>
#include <cstring>
#include <limits>

// GCC 12 warns about a variable in its AVX-512 header.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop

#include "cpu/kernel_arguments.hpp"
#include "losses/scalar_math.hpp"

// The elementary functions are defined in cpu/simd/math.hpp. Each build has a different Arch, so none shares
// a symbol.
template <class T, class Arch>
struct rml::Math<xsimd::batch<T, Arch>> {
  using V = xsimd::batch<T, Arch>;
  using Scalar = T;
  using Mask = typename V::batch_bool_type;
  using Index = xsimd::batch<typename FloatBits<T>::Integer, Arch>;

  RML_INLINE static V log(V x);
  RML_INLINE static V log1p(V x);
  RML_INLINE static V exp(V x);
  RML_INLINE static V reciprocal(V x);
  RML_INLINE static Index to_bits(V x) { return xsimd::bitwise_cast<typename Index::value_type>(x); }
  RML_INLINE static V from_bits(Index bits) { return xsimd::bitwise_cast<T>(bits); }
  RML_INLINE static V gather(const T* table, Index index) { return V::gather(table, index); }
};

namespace rml::RML_ISA {

// A *packet* is as many consecutive entries as a vector has lanes.
template <class T>
using Vec = xsimd::batch<T>;
template <class T>
constexpr int kLanes = Vec<T>::size;

// A vector along a factor's row, which is too short for the widest registers.
template <class T>
using RowVec = xsimd::make_sized_batch_t<T, (kLanes<T> * sizeof(T) < 32 ? kLanes<T> : 32 / sizeof(T))>;

template <class T>
RML_INLINE Vec<T> load(const T* values, int64_t packet = 0) {
  return Vec<T>::load_unaligned(values + packet * kLanes<T>);
}

template <class T>
RML_INLINE Vec<double> load_wide(const T* values) {
  double wide[kLanes<double>];
  for (int lane = 0; lane < kLanes<double>; ++lane) wide[lane] = values[lane];
  return load(wide);
}

RML_INLINE Vec<double> load_wide(const double* values) { return load(values); }

// Calls visit(packet) on the values in double precision. The last packet is padded with `padding`.
template <class T, class Visit>
RML_INLINE void for_each_wide(const T* values, int64_t count, double padding, Visit visit) {
  constexpr int lanes = kLanes<double>;
  int64_t e = 0;
  for (; e + lanes <= count; e += lanes) visit(load_wide(values + e));
  double last[lanes];
  for (int lane = 0; lane < lanes; ++lane) last[lane] = e + lane < count ? values[e + lane] : padding;
  visit(load(last));
}

template <class T>
RML_INLINE void store(T* values, int64_t packet, Vec<T> vector) {
  vector.store_unaligned(values + packet * kLanes<T>);
}

// Prevents the compiler from reloading a value for each use, which stalls a product on memory.
template <class T>
RML_INLINE Vec<T> in_register(Vec<T> vector) {
#if defined(__GNUC__) && defined(__AVX2__)
  asm("" : "+v"(vector.data));
#endif
  return vector;
}

// Prevents it from recomputing an address for each offset.
template <class T>
RML_INLINE const T* in_register(const T* address) {
#ifdef __GNUC__
  asm("" : "+r"(address));
#endif
  return address;
}

template <class T>
RML_INLINE void prefetch([[maybe_unused]] const T* values, [[maybe_unused]] int count) {
#ifdef __GNUC__
  __builtin_prefetch(values);
  __builtin_prefetch(values + count - 1);
#endif
}

// For longer ranges than `prefetch` covers.
template <class T>
RML_INLINE void prefetch_all(const T* values, int64_t count) {
  for (int64_t n = 0; n < count; n += 64 / sizeof(T)) prefetch(values + n, 1);
}

template <class T>
RML_INLINE int64_t count_packets(int64_t entry_count) {
  return (entry_count + kLanes<T> - 1) / kLanes<T>;
}

template <class T>
RML_INLINE void clear(T* values, int64_t count) {
  std::memset(values, 0, count * sizeof(T));
}

template <class T>
RML_INLINE T* allocate(Arena& arena, int64_t count) {
  return static_cast<T*>(arena.allocate(count * sizeof(T)));
}

template <class T>
RML_INLINE T* allocate_zeros(Arena& arena, int64_t count) {
  T* values = allocate<T>(arena, count);
  clear(values, count);
  return values;
}

}  // namespace rml::RML_ISA
