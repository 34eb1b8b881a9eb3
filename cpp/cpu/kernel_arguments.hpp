// The boundary between the CPU back end and its SIMD kernels. Kernels are compiled once for each instruction
// set, so any inline code here must be force-inlined, or the builds would share its symbols.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernel_config.hpp"
#include "core/layout.hpp"
#include "cpu/expansion/arguments.hpp"
#include "cpu/holdout_arguments.hpp"
#include "losses/penalty.hpp"
#include "support/arena.hpp"

namespace rml {

constexpr int kMaxLanes = 16;     // arrays along the minor axis are zero-padded to a multiple of this
constexpr int kRankMultiple = 8;  // and a factor's rows to a multiple of this

// Consecutive major indices of the data.
template <class T>
struct Block {
  Layout layout;
  bool stores_missing;
  int64_t first;
  int count;
  const int64_t* start;  // count + 1 offsets into index and value
  const int32_t* index;  // ascending within a major index; null if dense
  const T* value;
  const uint64_t* excluded_zeros = nullptr;  // a bit set per major index: implicit zeros to skip
};

// A parameter with a value per major index, or per minor index, or absent.
template <class T>
struct Parameter {
  const double* per_major = nullptr;
  const T* per_minor = nullptr;
};

// The zeros whose term is linear (or quadratic) in the mean, and so has a closed-form sum.
template <class T>
struct ClosedFormZeros {
  bool exist = false;
  Parameter<T> gradient;         // the product of its parts; 0 for an explicitly evaluated minor index
  const double* sums = nullptr;  // of the fixed factor's rows, weighted by gradient.per_minor
};

// The other zeros, which are evaluated explicitly: those of the selected major and minor indices.
template <class T>
struct ExplicitZeros {
  const uint8_t* major_mask = nullptr;  // null if all major indices are selected
  int64_t minor_count = 0;
  const int32_t* minor_indices = nullptr;  // ascending; null if all are selected
  const int32_t* position = nullptr;       // of each minor index in that list, or INT32_MAX
  const T* tile = nullptr;
  Parameter<T> dispersion, dropout, poisson_weight;
};

// For each major index, the zero terms or their gradient, summed over all its entries. The stored entries are
// among them, so their zero terms must be subtracted.
struct ZeroTotals {
  double* data = nullptr;  // null if the pass has no expansion
  int64_t stride = 0;
};

template <class T>
struct KernelArguments;

template <class T>
using BlockKernel = void (*)(const KernelArguments<T>&, const Block<T>&, Arena&);

// A kernel that another directory defines. It gets no closed-form or explicit zeros.
struct RegisteredKernel {
  int sum_count;
  BlockKernel<float> for_float;
  BlockKernel<double> for_double;
  int total_count = 0;  // integer sums over the whole matrix, to which threads add atomically
};

template <class T>
struct KernelArguments {
  KernelConfig config;
  Axis axis;
  BlockKernel<T> registered_kernel;
  const void* options;  // of the registered kernel
  PenaltyView penalties;
  // See losses/score_bias.hpp.
  const T* score_bias;
  int rank;
  int padded_rank;

  // The fixed factor, in the forms that the op needs.
  int64_t minor_count;
  const T* rows;  // minor_count x padded_rank, after a row of zeros
  const T* tile;
  const T* gram;
  ClosedFormZeros<T> closed_form_zeros;
  ExplicitZeros<T> explicit_zeros;
  HoldoutArguments<T> holdout;
  Parameter<T> dispersion, dropout, poisson_weight;

  // These replace the closed-form and the explicit zeros if the pass has an expansion.
  ZeroTotals zero_totals;
  ExpansionArguments<T> expansion;
  ExplicitZeros<T> exact_zeros[2];  // of the exact major indices; of the other ones' exact minor indices

  // The coefficients of major index i are updated_factor[i * rank + a] * scale[a].
  const double* updated_factor;
  const double* scale;
  const double* trial;         // see Pass::trial
  const uint8_t* active_mask;  // the major indices to process; null means all
  double* solution;
  double* major_sums;
  int64_t* totals;
};

// A range of a factor's rows to convert for the kernels. Null outputs are skipped.
template <class T>
struct Packing {
  int rank;
  int padded_rank;
  int64_t begin, end;
  const T* rows;
  const int32_t* row_indices;  // the rows to convert; null means all
  T* tile;
  double* gram;  // accumulated into
};

// A range of the rows of QuadraticProblems.
struct QuadraticBatch {
  int rank;
  int64_t begin, end;
  double* linearization;      // read only
  const double* active_mask;  // null means all rows
  double* x;
  Solver solver;
};

template <class T>
struct Kernels {
  int64_t (*get_tile_size)(int padded_rank, int64_t row_count);
  void (*pack)(const Packing<T>&, Arena&);
  BlockKernel<T> run;
  void (*solve_quadratics)(const QuadraticBatch&, Arena&);
  // The stages of an expansion, on a range of minor indices and then on one of major indices.
  void (*sum_powers)(const KernelArguments<T>&, int64_t begin, int64_t end, T* sums, Arena&);
  void (*sum_zero_totals)(const KernelArguments<T>&, int64_t begin, int64_t end, Arena&);
};

struct InstructionSet {
  const char* name;
  Kernels<float> for_float;
  Kernels<double> for_double;
};

}  // namespace rml
