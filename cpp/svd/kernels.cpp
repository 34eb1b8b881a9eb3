// Compiled once for each instruction set.
#include "cpu/kernels/wide_entries.hpp"
#include "svd/half_step.hpp"
#include "svd/vector_kernels.hpp"

namespace rml::RML_ISA {
namespace {

using Wide = Vec<double>;

// The squares are centered, since a large mean would cancel the digits of a small variance.
template <class T>
void sum_centered_moments(const KernelArguments<T>& args, const Block<T>& block, Arena&) {
  constexpr double missing = std::numeric_limits<double>::quiet_NaN();
  for (int l = 0; l < block.count; ++l) {
    const T* const values = block.value + block.start[l];
    const int64_t stored_count = block.index ? block.start[l + 1] - block.start[l] : args.minor_count;
    const double zeros = block.layout == Layout::implicit_zero ? args.minor_count - stored_count : 0;
    Wide observed_count(0), total(0), deviation_sum(0), squares(0);
    for_each_wide(values, stored_count, missing,
                  [&](Wide y) { observed_count += where(y == y, Wide(1)), total += where(y == y, y); });
    const double count = reduce_add(observed_count) + zeros,
                 approximate_mean = reduce_add(total) / max_value(count, 1.0);
    for_each_wide(values, stored_count, missing, [&](Wide y) {
      const Wide deviation = where(y == y, y - approximate_mean);
      deviation_sum += deviation, squares += deviation * deviation;
    });
    const double correction = (reduce_add(deviation_sum) - zeros * approximate_mean) / max_value(count, 1.0);
    double* const out = args.major_sums + 3 * (block.first + l);
    out[0] = count;
    out[1] = approximate_mean + correction;
    out[2] = max_value(
        reduce_add(squares) + zeros * approximate_mean * approximate_mean - count * correction * correction,
        0.0);
  }
}

template <class T>
void run_half_step(const KernelArguments<T>& args, const Block<T>& block, Arena& arena) {
  SvdHalfStep<T>(args, block, arena);
}

RML_INLINE Wide compute_abs_residual(const WideEntry& entry) {
  return abs(fms(entry.y, entry.dispersion, entry.mu));
}

template <class T>
void sum_errors(const KernelArguments<T>& args, const Block<T>& block, Arena& arena) {
  sum_wide_entries<3>(args, block, arena, [](const WideEntry& entry, Wide* sums) {
    const auto observed = entry.y == entry.y;
    const Wide abs_residual = where(observed, compute_abs_residual(entry));
    sums[0] += where(observed, Wide(1)), sums[1] += abs_residual * abs_residual, sums[2] += abs_residual;
  });
}

template <class T>
void count_residuals(const KernelArguments<T>& args, const Block<T>& block, Arena& arena) {
  const auto& options = *static_cast<const svd::Thresholds*>(args.options);
  double thresholds[svd::kThresholds] = {options.min_threshold};
  for (int n = 1; n < svd::kThresholds; ++n) thresholds[n] = thresholds[n - 1] * options.ratio;
  sum_wide_entries<svd::kThresholds + 1>(args, block, arena, [&](const WideEntry& entry, Wide* sums) {
    const Wide is_nonzero = where(abs(entry.y * entry.dispersion) > 0.0, Wide(1)),
               abs_residual = compute_abs_residual(entry);
    for (int n = 0; n < svd::kThresholds; ++n) sums[n] += where(abs_residual <= thresholds[n], is_nonzero);
    sums[svd::kThresholds] += is_nonzero;
  });
}

}  // namespace

extern const svd::RegisteredKernels svd_kernels{
    {3, sum_centered_moments<float>, sum_centered_moments<double>},
    {1, run_half_step<float>, run_half_step<double>},
    {3, sum_errors<float>, sum_errors<double>},
    {svd::kThresholds + 1, count_residuals<float>, count_residuals<double>}};

extern const svd::VectorKernels<float> svd_float_vectors{add_inner_products<float>, add_combinations<float>};
extern const svd::VectorKernels<double> svd_double_vectors{add_inner_products<double>,
                                                           add_combinations<double>};

}  // namespace rml::RML_ISA
