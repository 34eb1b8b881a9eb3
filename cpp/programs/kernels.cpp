// Compiled once for each instruction set.
#include <cmath>

#include "cpu/kernels/terms.hpp"
#include "cpu/kernels/wide_entries.hpp"
#include "programs/kernel_options.hpp"

namespace rml::RML_ISA {
namespace {

using namespace programs;

// Padding has a mean of 0, as does an entry that no factor models.
template <class T>
RML_INLINE auto has_positive_mean(Vec<T> mu) {
  return mu > T(1e-30);
}

// The sums of the clipped residuals and of their squares.
template <class T>
void sum_pearson_moments(const KernelArguments<T>& args, const Block<T>& block, Arena& arena) {
  using V = Vec<T>;
  const auto& options = *static_cast<const PearsonOptions*>(args.options);
  const V overdispersion(options.overdispersion), max_abs(options.max_abs_residual);
  for_each_major(args, block, arena, [&](const MajorVector<T>& major_vector, int64_t) {
    const Entries<T>& entries = major_vector.entries;
    accumulate<2, T>(entries.packets, args.major_sums + 2 * major_vector.index, [&](int64_t p, V* lanes) {
      const V mu = load(entries.mu, p);
      const V unclipped = (load(entries.y, p) - mu) / sqrt(fma(overdispersion * mu, mu, mu));
      const V residual = where(has_positive_mean<T>(mu), min(max(unclipped, -max_abs), max_abs));
      lanes[0] += residual, lanes[1] = fma(residual, residual, lanes[1]);
    });
  });
}

// The sum of the squared residuals' standardized excess over the variance v, and half its null variance.
template <class T>
void sum_misfit(const KernelArguments<T>& args, const Block<T>& block, Arena& arena) {
  using V = Vec<T>;
  const V variance_offset(0.1), max_excess(30);  // these limit the influence of one entry
  for_each_major(args, block, arena, [&](const MajorVector<T>& major_vector, int64_t) {
    const Entries<T>& entries = major_vector.entries;
    accumulate<2, T>(entries.packets, args.major_sums + 2 * major_vector.index, [&](int64_t p, V* lanes) {
      const V y = load(entries.y, p), mu = load(entries.mu, p);
      const V quadratic = entries.dispersion[p] * mu * mu, weight = T(1) / (mu + quadratic + variance_offset);
      const V excess = min(((y - mu) * (y - mu) - y - quadratic) * weight, max_excess);
      const V fraction = (mu + quadratic) * weight;
      lanes[0] += where(has_positive_mean<T>(mu), excess), lanes[1] = fma(fraction, fraction, lanes[1]);
    });
  });
}

// Inverts a positive semi-definite matrix in place by Gauss-Jordan elimination. A factor of zeros gets a row
// of zeros, and collinear factors get large variances.
void invert_information(double* matrix, int rank) {
  constexpr double kRidge = 1e-6;  // relative; above the rounding of single-precision sums
  for (int a = 0; a < rank; ++a) matrix[a * rank + a] *= 1 + kRidge * rank;
  for (int pivot = 0; pivot < rank; ++pivot) {
    double* const pivot_row = matrix + pivot * rank;
    const double reciprocal = pivot_row[pivot] > 0 ? 1 / pivot_row[pivot] : 0;
    pivot_row[pivot] = 1;
    for (int b = 0; b < rank; ++b) pivot_row[b] *= reciprocal;
    for (int a = 0; a < rank; ++a) {
      if (a == pivot) continue;
      double* const row = matrix + a * rank;
      const double multiplier = row[pivot];
      row[pivot] = 0;
      for (int b = 0; b < rank; ++b) row[b] -= multiplier * pivot_row[b];
    }
  }
}

// The Poisson estimate x of a major index has the covariance inv(A) + c inv(A) G inv(A), where A is the
// expected information, G is penalties.weighted_gram and c is its weight. The solution is the variance of
// x[a] - trial[a] * sum(x).
template <class T>
void compute_contrast_variances(const KernelArguments<T>& args, const Block<T>& block, Arena& arena) {
  const int rank = args.rank;
  const int64_t packets = count_packets<T>(args.minor_count);
  const Tile<T> tile = get_tile(args, args.tile);
  T* const x = allocate_zeros<T>(arena, args.padded_rank);
  T* const weights = allocate<T>(arena, kChunk * kLanes<T>);
  int* const factors = allocate<int>(arena, rank);
  double* const inverse = allocate<double>(arena, rank * (rank + 2));
  double *const row_sums = inverse + rank * rank, *const influence = row_sums + rank;
  for (int a = 0; a < rank; ++a) factors[a] = a;
  for (int64_t major = block.first; major < block.first + block.count; ++major) {
    load_coefficients(args, major, x);
    clear(inverse, rank * (rank + 1));
    for (int64_t begin = 0; begin < packets; begin += kChunk) {
      const int64_t count = min_value(kChunk, packets - begin);
      project(tile.from(begin), count, x, weights);
      for (int64_t p = 0; p < count; ++p)
        store(weights, p, where(has_positive_mean<T>(load(weights, p)), T(1) / load(weights, p)));
      add_gram(
          tile.from(begin), count, factors, rank, [&](int64_t p) { return load(weights, p); },
          [&](int a, int b, T sum) { inverse[a * rank + b] += sum; });
    }
    for (int a = 0; a < rank; ++a) {
      for (int b = 0; b < a; ++b) inverse[b * rank + a] = inverse[a * rank + b];
    }
    invert_information(inverse, rank);
    for (int a = 0; a < rank; ++a) {
      for (int b = 0; b < rank; ++b) row_sums[a] += inverse[a * rank + b];
    }
    for (int a = 0; a < rank; ++a) {
      const double fraction = args.trial[major * rank + a];
      for (int b = 0; b < rank; ++b) influence[b] = inverse[a * rank + b] - fraction * row_sums[b];
      double poisson = influence[a], quadratic = 0;
      for (int b = 0; b < rank; ++b) {
        double product = 0;
        for (int c = 0; c < rank; ++c) product += args.penalties.weighted_gram[b * rank + c] * influence[c];
        poisson -= fraction * influence[b], quadratic += influence[b] * product;
      }
      args.solution[major * rank + a] =
          max_value(poisson + args.penalties.gram_weights[major] * quadratic, 0.0);
    }
  }
}

}  // namespace

extern const ProgramKernels program_kernels{
    {2, sum_pearson_moments<float>, sum_pearson_moments<double>},
    {2, sum_misfit<float>, sum_misfit<double>},
    {1, compute_contrast_variances<float>, compute_contrast_variances<double>}};

}  // namespace rml::RML_ISA
