// Products of a small block of long vectors with a basis. In BLAS, packing would dominate the time.
#pragma once

#include "cpu/kernels/tile.hpp"
#include "svd/kernel_options.hpp"

namespace rml::RML_ISA {

constexpr int kBlockUnroll = 4, kBasisUnroll = 3;  // their accumulators fill the registers

template <class T>
void add_inner_products(svd::Vectors<T> block, svd::Vectors<T> basis, int64_t length, double* sums) {
  for (int64_t m = 0; m < basis.count; m += kBasisUnroll) {
    for (int64_t f = 0; f < block.count; f += kBlockUnroll) {
      const T *left[kBasisUnroll], *right[kBlockUnroll];
      for (int r = 0; r < kBasisUnroll; ++r)
        left[r] = basis.data + min_value(m + r, basis.count - 1) * basis.stride;
      for (int c = 0; c < kBlockUnroll; ++c)
        right[c] = block.data + min_value(f + c, block.count - 1) * block.stride;
      compute_dot_products<kBasisUnroll, kBlockUnroll, false, T>(
          0, length / kLanes<T>, [&](int64_t p, int r) { return load(left[r], p); },
          [&](int64_t p, int c) { return load(right[c], p); },
          [&](int r, int c, T sum) {
            if (m + r < basis.count && f + c < block.count) sums[(f + c) * basis.count + m + r] += sum;
          });
    }
  }
}

template <int RowCount, int Packets, class T>
RML_INLINE void add_to_packets(const T* coefficients, svd::Vectors<T> basis, int64_t first, int64_t end,
                               int64_t p, T* out) {
  Vec<T> sum[RowCount][Packets];
  for (int f = 0; f < RowCount; ++f) {
    for (int q = 0; q < Packets; ++q) sum[f][q] = load(out + f * basis.stride, p + q);
  }
  for (int64_t m = first; m < end; ++m) {
    Vec<T> packets[Packets];
    for (int q = 0; q < Packets; ++q) packets[q] = load(basis.data + m * basis.stride, p + q);
    for (int f = 0; f < RowCount; ++f) {
      const Vec<T> coefficient(coefficients[f * basis.count + m]);
      for (int q = 0; q < Packets; ++q) sum[f][q] = fma(packets[q], coefficient, sum[f][q]);
    }
  }
  for (int f = 0; f < RowCount; ++f) {
    for (int q = 0; q < Packets; ++q) store(out + f * basis.stride, p + q, sum[f][q]);
  }
}

template <class T>
void add_combinations(const T* coefficients, int64_t count, svd::Vectors<T> basis, int64_t length, T* out) {
  constexpr int64_t kStreams = 8;  // the hardware prefetcher tracks a limited number of rows
  for (int64_t first = 0; first < basis.count; first += kStreams) {
    const int64_t end = min_value(first + kStreams, basis.count);
    int64_t f = 0;
    const auto add = [&]<int RowCount>() {
      for (; f + RowCount <= count; f += RowCount) {
        for (int64_t p = 0; p < length / kLanes<T>; p += 2)
          add_to_packets<RowCount, 2>(coefficients + f * basis.count, basis, first, end, p,
                                      out + f * basis.stride);
      }
    };
    add.template operator()<kBlockUnroll>();
    add.template operator()<1>();
  }
}

}  // namespace rml::RML_ISA
