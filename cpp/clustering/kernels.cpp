// Compiled once for each instruction set. Values may be stored as float, but all arithmetic is in double.
#include "clustering/kernel_arguments.hpp"
#include "cpu/simd/shuffles.hpp"

namespace rml::RML_ISA {
namespace {

using clustering::Column;
using clustering::Pair;
using PairVec = xsimd::make_sized_batch_t<double, 2>;
using Wide = Vec<double>;
constexpr int kWidth = kLanes<double>;

template <class T>
struct Sparse {
  static Pair dot(const Column& column, const Pair* rows) {
    const auto [index, raw_values, count] = column;
    const T* const value = static_cast<const T*>(raw_values);
    PairVec sums[4] = {PairVec(0.0), PairVec(0.0), PairVec(0.0), PairVec(0.0)};
    int64_t e = 0;
    for (; e + 4 <= count; e += 4) {
      for (int a = 0; a < 4; ++a)
        sums[a] += PairVec(value[e + a]) * PairVec::load_unaligned(rows[index[e + a]].values);
    }
    for (; e < count; ++e) sums[0] += PairVec(value[e]) * PairVec::load_unaligned(rows[index[e]].values);
    Pair result;
    ((sums[0] + sums[1]) + (sums[2] + sums[3])).store_unaligned(result.values);
    return result;
  }

  static void add(const Column& column, Pair weights, Pair* rows) {
    const auto [index, raw_values, count] = column;
    const T* const value = static_cast<const T*>(raw_values);
    const PairVec weight = PairVec::load_unaligned(weights.values);
    int64_t e = 0;
    // Row indices within a column are distinct, so four loads can precede their stores.
    for (; e + 4 <= count; e += 4) {
      double* target[4];
      PairVec sums[4];
      for (int a = 0; a < 4; ++a) {
        target[a] = rows[index[e + a]].values;
        sums[a] = PairVec::load_unaligned(target[a]) + PairVec(value[e + a]) * weight;
      }
      for (int a = 0; a < 4; ++a) sums[a].store_unaligned(target[a]);
    }
    for (; e < count; ++e) {
      double* const target = rows[index[e]].values;
      (PairVec::load_unaligned(target) + PairVec(value[e]) * weight).store_unaligned(target);
    }
  }
};

// Returns the low (Half = 0) or high half of x, with each lane duplicated.
template <int Half>
RML_INLINE Wide duplicate_lanes(Wide x) {
#ifdef __AVX512F__
  // xsimd emits several shuffles for this permutation.
  return _mm512_maskz_permutexvar_pd(0xFF, Vec<int64_t>(0, 0, 1, 1, 2, 2, 3, 3) + 4 * Half, x);
#else
  return Half ? zip_hi(x, x) : zip_lo(x, x);
#endif
}

// Each value is duplicated into two lanes, to align with the Pair of its row.
template <class T>
struct Dense {
  static Pair dot(const Column& column, const Pair* rows) {
    const T* const value = static_cast<const T*>(column.value);
    Wide sums[4] = {Wide(0.0), Wide(0.0), Wide(0.0), Wide(0.0)};
    for (int64_t e = 0; e < column.count; e += 2 * kWidth) {
      for (int a = 0; a < 2; ++a) {
        const Wide x = load_wide(value + e + a * kWidth);
        sums[2 * a] += duplicate_lanes<0>(x) * load(rows[e].values, 2 * a);
        sums[2 * a + 1] += duplicate_lanes<1>(x) * load(rows[e].values, 2 * a + 1);
      }
    }
    double lanes[RowVec<double>::size];
    fold_halves((sums[0] + sums[1]) + (sums[2] + sums[3])).store_unaligned(lanes);
    Pair result{};
    for (size_t lane = 0; lane < RowVec<double>::size; ++lane) result.values[lane % 2] += lanes[lane];
    return result;
  }

  static void add(const Column& column, Pair weights, Pair* rows) {
    const T* const value = static_cast<const T*>(column.value);
    const Wide weight = zip_lo(Wide(weights.values[0]), Wide(weights.values[1]));
    for (int64_t e = 0, count = column.count; e < count; e += kWidth) {
      const Wide x = load_wide(value + e);
      double* const target = rows[e].values;
      store(target, 0, load(target, 0) + duplicate_lanes<0>(x) * weight);
      store(target, 1, load(target, 1) + duplicate_lanes<1>(x) * weight);
    }
  }
};

template <class T>
double compute_squared_norm(const Column& column) {
  const T* const value = static_cast<const T*>(column.value);
  Wide sums(0.0);
  int64_t e = 0;
  for (; e + kWidth <= column.count; e += kWidth) sums += load_wide(value + e) * load_wide(value + e);
  double sum = reduce_add(sums);
  for (; e < column.count; ++e) sum += double{value[e]} * value[e];
  return sum;
}

template <template <class> class Layout, class T>
constexpr clustering::ColumnKernels kTable{Layout<T>::dot, Layout<T>::add, compute_squared_norm<T>};

}  // namespace

extern const clustering::Kernels clustering_kernels{kTable<Sparse, float>, kTable<Sparse, double>,
                                                    kTable<Dense, float>, kTable<Dense, double>};

}  // namespace rml::RML_ISA
