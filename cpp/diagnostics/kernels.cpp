// Compiled once for each instruction set.
#include <atomic>
#include <cmath>

#include "cpu/kernels/terms.hpp"
#include "cpu/kernels/wide_entries.hpp"
#include "diagnostics/kernel_options.hpp"
#include "losses/registry.hpp"

namespace rml::RML_ISA {
namespace {

using namespace diagnostics;

// bins[bin_indices[e]] += (1, e, e^2, mu). Consecutive entries use separate replicas of the bins, to avoid
// store-to-load dependencies.
template <class T>
void add_to_bins(const int32_t* bin_indices, const T* squares, const T* means, int64_t count, double* out) {
  constexpr int kUnroll = 4;
  T sums[kUnroll][kBins + 1][4] = {};
  const auto add = [&](T* __restrict bin, int64_t e) RML_LAMBDA {
    const T terms[4] = {1, squares[e], squares[e] * squares[e], means[e]};
    for (int n = 0; n < 4; ++n) bin[n] += terms[n];
  };
  int64_t e = 0;
  for (; e + kUnroll <= count; e += kUnroll) {
    T* bins[kUnroll];
    for (int replica = 0; replica < kUnroll; ++replica)
      bins[replica] = sums[replica][bin_indices[e + replica]];
    for (int replica = 0; replica < kUnroll; ++replica) add(bins[replica], e + replica);
  }
  for (; e < count; ++e) add(sums[0][bin_indices[e]], e);
  for (const auto& replica : sums) {
    for (int n = 0; n < 4 * kBins; ++n) out[n] += replica[n / 4][n % 4];
  }
}

template <class T>
void sum_binned(const KernelArguments<T>& args, const Block<T>& block, Arena& arena) {
  using V = Vec<T>;
  using B = FloatBits<T>;
  constexpr int64_t kChunkSize = 4096;  // entries that are summed at kernel precision
  const T scale = 1 / static_cast<const Binned*>(args.options)->typical_mean, power = args.config.power;
  int32_t* const bins = allocate<int32_t>(arena, args.minor_count + kMaxLanes);
  for_each_major(args, block, arena, [&](const MajorVector<T>& major_vector, int64_t count) {
    const Entries<T> entries = major_vector.entries;
    double* const out = args.major_sums + major_vector.index * kBinnedSums;
    accumulate<2, T>(entries.packets, out + 4 * kBins, [&](int64_t p, V* lanes) {
      const V y = load(entries.y, p), mu = load(entries.mu, p), positive = max(mu, V(1e-30));
      // The half-octave is the exponent of the square.
      const V relative = positive * scale, min_square(1.0 / (1 << kBinOfTypicalMean)),
              max_square(min_square * T(1 << (kBins - 1)));
      const V square =
          select(y == y, min(max(relative * relative, min_square), max_square), max_square + max_square);
      typename B::Word exponents[kLanes<T>];
      (xsimd::bitwise_cast<typename B::Word>(square) >> B::fraction).store_unaligned(exponents);
      for (int lane = 0; lane < kLanes<T>; ++lane)
        bins[p * kLanes<T> + lane] = static_cast<int32_t>(exponents[lane]) - B::bias + kBinOfTypicalMean;
      store(entries.curvature, p, (y - mu) * (y - mu));
      lanes[0] += where(y == y, mu * mu);
      if (power > 1) lanes[1] += where(y == y, exp_of(log_of(positive) * power));
    });
    for (int64_t e = 0; e < count; e += kChunkSize)
      add_to_bins(bins + e, entries.curvature + e, entries.mu + e, min_value(kChunkSize, count - e), out);
  });
}

template <class T>
void fill_histogram(const KernelArguments<T>& args, const Block<T>& block, Arena& arena) {
  int64_t* const local = allocate_zeros<int64_t>(arena, kFineBins * kFineSums);
  const float min_mean = args.config.mean_floor;
  for_each_major(args, block, arena, [&](const MajorVector<T>& major_vector, int64_t count) {
    for (int64_t e = 0; e < count; ++e) {
      const T y = major_vector.entries.y[e];
      const float mu = max_value(min_mean, static_cast<float>(major_vector.entries.mu[e]));
      int64_t* const bin = local + (std::bit_cast<uint32_t>(mu) >> kFineShift) * kFineSums;
      bin[kZeros] += y == 0;
      if (y > 0) ++bin[kNonzeros], bin[kTotalOfNonzeros] += static_cast<int64_t>(y * kFixedPointOne + 0.5);
    }
  });
  for (int n = 0; n < kFineBins * kFineSums; ++n) {
#ifdef __cpp_lib_atomic_ref
    if (local[n]) std::atomic_ref(args.totals[n]).fetch_add(local[n], std::memory_order_relaxed);
#else  // libc++ before version 19
    if (local[n]) __atomic_fetch_add(args.totals + n, local[n], __ATOMIC_RELAXED);
#endif
  }
}

// Sums each entry's probability of being 0, and the square of that probability.
template <class T>
void sum_zero_probabilities(const KernelArguments<T>& args, const Block<T>& block, Arena& arena) {
  using V = Vec<T>;
  visit_family<V>(args.config.family, args.config.power, args.config.mean_floor, [&]<class F>(F family) {
    if constexpr (F::traits.is_count) {
      for_each_major(args, block, arena, [&](const MajorVector<T>& major_vector, int64_t count) {
        const Entries<T>& entries = major_vector.entries;
        for (int64_t e = count; e < entries.packets * kLanes<T>; ++e)
          entries.mu[e] = std::numeric_limits<T>::quiet_NaN();
        for (int64_t p = 0; p < entries.packets; ++p) {
          store(entries.curvature, p,
                family.get_zero_value(max(load(entries.mu, p), V(args.config.mean_floor)),
                                      entries.dispersion[p]));
        }
        accumulate<2, T>(entries.packets, args.major_sums + 2 * major_vector.index, [&](int64_t p, V* lanes) {
          const V y = load(entries.y, p), mu = load(entries.mu, p);
          V probability = exp_of(-load(entries.curvature, p));
          if (entries.dropout) probability = fma(T(1) - probability, entries.dropout[p], probability);
          probability = where(y == y && mu == mu, probability);
          lanes[0] += probability, lanes[1] = fma(probability, probability, lanes[1]);
        });
      });
    }
  });
}

// The log of the standard normal's upper tail.
Vec<double> compute_log_tail(Vec<double> x) {
  using V = Vec<double>;
  V result = log_of(0.5 * xsimd::erfc(min(x, V(30)) * (std::numbers::sqrt2 / 2)));
  if (const auto is_asymptotic = x > 30.0; any(is_asymptotic)) {
    const V z = max(x, V(30)), s = 1.0 / (z * z),
            series = 1.0 - s * (1.0 - 3.0 * s * (1.0 - 5.0 * s * (1.0 - 7.0 * s)));
    result =
        select(is_asymptotic,
               log_of(series / z * (std::numbers::inv_sqrtpi / std::numbers::sqrt2)) - 0.5 * z * z, result);
  }
  return result;
}

template <class T>
void sum_coarsened(const KernelArguments<T>& args, const Block<T>& block, Arena& arena) {
  using V = Vec<double>;
  const double half_interval = static_cast<const Coarsened*>(args.options)->half_width,
               log_normalizer = std::log(2 * std::numbers::pi) / 2;
  sum_wide_entries<1>(args, block, arena, [&](const WideEntry& entry, V* sums) {
    const auto observed = entry.y == entry.y;
    const V distance = where(observed, abs(entry.y - entry.mu));
    V term = fma(distance, distance * 0.5, V(log_normalizer));
    if (half_interval == 0) {
      term = select(entry.y == 0.0, -compute_log_tail(entry.mu), term);
    } else if (half_interval < 1e-5) {
      term -= std::log(2 * half_interval);  // the tails would cancel, and the density is nearly constant
    } else {
      const V inner = compute_log_tail(distance - half_interval);
      term = -inner - log_of(1.0 - exp_of(compute_log_tail(distance + half_interval) - inner));
    }
    sums[0] += where(observed, term);
  });
}

}  // namespace

extern const RegisteredKernels diagnostic_kernels{
    {kBinnedSums, sum_binned<float>, sum_binned<double>},
    {1, fill_histogram<float>, fill_histogram<double>, kFineBins * kFineSums},
    {2, sum_zero_probabilities<float>, sum_zero_probabilities<double>},
    {1, sum_coarsened<float>, sum_coarsened<double>}};

}  // namespace rml::RML_ISA
