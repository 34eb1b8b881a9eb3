// Transposes between rows and packets. A *segment* is 128 bits, within which shuffles are cheap.
#pragma once

#include "cpu/simd/simd.hpp"

namespace rml::RML_ISA {

template <class T>
constexpr int kSegment = 16 / sizeof(T);

// A vector whose segment s is loaded from get_address(s).
template <class T, class At>
RML_INLINE RowVec<T> load_segments(At get_address) {
#ifdef __AVX__
  if constexpr (sizeof(T) == sizeof(float)) {
    return _mm256_loadu2_m128(get_address(1), get_address(0));
  } else {
    return _mm256_loadu2_m128d(get_address(1), get_address(0));
  }
#else
  return RowVec<T>::load_unaligned(get_address(0));
#endif
}

// Transposes the square that the vectors' first segments form, and likewise their second segments.
template <class T>
RML_INLINE void transpose_segments(RowVec<T>* v) {
#ifdef __AVX__
  if constexpr (sizeof(T) == sizeof(float)) {
    const __m256 low01 = _mm256_shuffle_ps(v[0], v[1], 0x44), high01 = _mm256_shuffle_ps(v[0], v[1], 0xEE),
                 low23 = _mm256_shuffle_ps(v[2], v[3], 0x44), high23 = _mm256_shuffle_ps(v[2], v[3], 0xEE);
    v[0] = _mm256_shuffle_ps(low01, low23, 0x88), v[1] = _mm256_shuffle_ps(low01, low23, 0xDD);
    v[2] = _mm256_shuffle_ps(high01, high23, 0x88), v[3] = _mm256_shuffle_ps(high01, high23, 0xDD);
  } else {
    const __m256d low = _mm256_unpacklo_pd(v[0], v[1]);
    v[1] = _mm256_unpackhi_pd(v[0], v[1]), v[0] = low;
  }
#else
  xsimd::transpose(v, v + kSegment<T>);
#endif
}

// Lane r of each segment is the sum of that segment of v[r].
template <class T>
RML_INLINE RowVec<T> sum_segments(RowVec<T>* v) {
  transpose_segments<T>(v);
  if constexpr (kSegment<T> == 4) {
    return (v[0] + v[1]) + (v[2] + v[3]);
  } else {
    return v[0] + v[1];
  }
}

// A RowVec with the same sum of lanes.
template <class T>
RML_INLINE RowVec<T> fold_halves(Vec<T> v) {
#ifdef __AVX512F__
  if constexpr (sizeof(T) == sizeof(float)) {
    return _mm256_add_ps(_mm512_extractf32x8_ps(v, 0), _mm512_extractf32x8_ps(v, 1));
  } else {
    const __m512 bits = _mm512_castpd_ps(v);
    return _mm256_add_pd(_mm256_castps_pd(_mm512_extractf32x8_ps(bits, 0)),
                         _mm256_castps_pd(_mm512_extractf32x8_ps(bits, 1)));
  }
#else
  return v;
#endif
}

// sums[n] = the sum of the lanes of v[n].
template <int Count, class T>
RML_INLINE void sum_lanes(const Vec<T>* v, T* sums) {
  int n = 0;
#pragma GCC unroll 8
  for (; n + kSegment<T> <= Count; n += kSegment<T>) {
    constexpr int width = RowVec<T>::size;
    RowVec<T> square[kSegment<T>];
    for (int r = 0; r < kSegment<T>; ++r) square[r] = fold_halves(v[n + r]);
    T lane_sums[width];
    sum_segments<T>(square).store_unaligned(lane_sums);
    for (int r = 0; r < kSegment<T>; ++r)
      sums[n + r] = width == kSegment<T> ? lane_sums[r] : lane_sums[r] + lane_sums[width - kSegment<T> + r];
  }
#pragma GCC unroll 16
  for (; n < Count; ++n) sums[n] = reduce_add(v[n]);
}

}  // namespace rml::RML_ISA
