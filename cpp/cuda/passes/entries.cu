#include "cuda/passes/entries.hpp"

#include "cuda/passes/means.cuh"
#include "cuda/passes/terms.cuh"
#include "cuda/storage/cursor.cuh"

namespace rml::cuda {
namespace {

template <class T, int MeanCount>
struct StoredEntry {
  int64_t offset;  // in the batch
  T y;
  T means[MeanCount];  // at the model, and at the trial
  ScalarEntry<T> parameters;
};

// Calls visit(entry) for each entry of this warp's segment, one entry for each lane. Returns where the
// segment's sums go, or null if there is no active segment.
template <int MeanCount, class T, class Visit>
__device__ double* visit_entries(const ModelArguments<T>& args, const SumsView& sums, Visit visit) {
  if (get_warp_index() >= sums.batch.segment_count) return nullptr;
  const Segment segment = sums.batch.segments[get_warp_index()];
  if (!sums.is_active(segment.row)) return nullptr;
  const T* coefficients[MeanCount];
  for (int n = 0; n < MeanCount; ++n)
    coefficients[n] = (n == 0 ? args.updated : args.trial).get_row(segment.row);
  const auto read_minor = [&](int position) {
    return position < segment.count ? get_minor_index(args.matrix, segment.row, segment.begin + position) : 0;
  };
  int32_t next_minor = read_minor(get_lane());
  for (int first = 0; first < segment.count; first += kWarpSize) {
    const int position = first + get_lane();
    const int32_t minor = next_minor;
    next_minor = read_minor(position + kWarpSize);
    StoredEntry<T, MeanCount> entry;
    entry.offset = segment.begin + position - sums.batch.first_entry;
    entry.y = position < segment.count ? args.matrix.value[segment.begin + position] : 0;
    entry.parameters = get_entry(args, segment.row, minor);
    compute_means(args.fixed, minor, coefficients, entry.means);
    if (position < segment.count) visit(entry);
  }
  return sums.get_destination(segment);
}

template <class T>
__device__ void store_sum(T lane_sum, double* destination) {
  const double sum = sum_lanes(double{lane_sum});
  if (get_lane() == 0) *destination = sum;
}

template <class T>
__global__ void sum_segment_terms(const __grid_constant__ ModelArguments<T> args, const SumsView sums,
                                  T* inliers) {
  const KernelConfig& config = args.config;
  const T squared_threshold = config.outlier_threshold * config.outlier_threshold;
  T totals[kMaxSums] = {}, mean_sum = 0, square_sum = 0;
  double* const destination = visit_entries<1>(args, sums, [&](const StoredEntry<T, 1>& entry) {
    const T mu = entry.means[0];
    T y = entry.y;
    mean_sum += args.dispersion.is_by_row ? mu : mu * entry.parameters.dispersion;
    square_sum += mu * mu;
    visit_terms<T>(config, [&](const auto& terms) {
      const ScalarEntry<T>& parameters = entry.parameters;
      if (squared_threshold > 0 && terms.is_outlier(parameters, y, mu, squared_threshold)) {
        y = kNaN<T>;
        if (config.op == Op::pearson) totals[1] += 1;
      }
      if (parameters.has_poisson_weight())
        terms.add_poisson_term(parameters, y, mu, totals + kFirstPoissonSum);
      visit_entry_sums(terms, config, parameters.dropout > 0,
                       [&](const auto& op) { add_entry_sums(op, parameters, y, mu, totals); });
    });
    if (inliers) inliers[entry.offset] = y;
  });
  if (!destination) return;
#pragma unroll
  for (int n = 0; n < kMaxSums; ++n) {
    if (const int column = get_sum_column(config, n); column >= 0) store_sum(totals[n], destination + column);
  }
  if (!args.has_closed_form_zeros) return;
  store_sum(mean_sum, destination + sums.width - kStoredMeanSums);
  store_sum(square_sum, destination + sums.width - kStoredMeanSums + 1);
}

template <class T>
__global__ void differentiate_segments(const __grid_constant__ ModelArguments<T> args, const SumsView sums,
                                       T* gradients, T* curvatures) {
  T information = 0;
  double* const destination = visit_entries<1>(args, sums, [&](StoredEntry<T, 1>& entry) {
    const T mu = entry.means[0];
    Derivatives<T> derivatives;
    visit_step_terms<T>(args.config, [&](const auto& terms) {
      terms.set_robust_terms(entry.parameters, entry.y, mu, args.score_bias);
      derivatives = terms.get_step_derivatives(entry.parameters, entry.y, mu);
    });
    gradients[entry.offset] =
        derivatives.gradient - (args.has_closed_form_zeros ? entry.parameters.dispersion : 0);
    curvatures[entry.offset] = derivatives.curvature;
    information += derivatives.curvature * mu * mu;
  });
  if (destination) store_sum(information, destination);
}

template <class T>
__global__ void sum_segment_excess(const __grid_constant__ ModelArguments<T> args, const SumsView sums) {
  T totals[kStepExcessSums] = {};
  double* const destination = visit_entries<2>(args, sums, [&](StoredEntry<T, 2>& entry) {
    visit_step_terms<T>(args.config, [&](const auto& terms) {
      terms.set_robust_terms(entry.parameters, entry.y, entry.means[0], args.score_bias);
      terms.add_step_excess(entry.parameters, entry.y, entry.means[0], entry.means[1], totals);
    });
  });
  if (!destination) return;
#pragma unroll
  for (int n = 0; n < kStepExcessSums; ++n) store_sum(totals[n], destination + n);
}

}  // namespace

template <class T>
void sum_entries(Context& context, const ModelArguments<T>& args, const SumsView& sums, T* inliers) {
  launch(context, sum_segment_terms<T>, make_warp_grid(sums.batch.segment_count), args, sums, inliers);
}

template <class T>
void differentiate_entries(Context& context, const ModelArguments<T>& args, const SumsView& sums,
                           T* gradients, T* curvatures) {
  launch(context, differentiate_segments<T>, make_warp_grid(sums.batch.segment_count), args, sums, gradients,
         curvatures);
}

template <class T>
void sum_step_excess(Context& context, const ModelArguments<T>& args, const SumsView& sums) {
  launch(context, sum_segment_excess<T>, make_warp_grid(sums.batch.segment_count), args, sums);
}

#define RML_INSTANTIATE(T)                                                                          \
  template void sum_entries(Context&, const ModelArguments<T>&, const SumsView&, T*);               \
  template void differentiate_entries(Context&, const ModelArguments<T>&, const SumsView&, T*, T*); \
  template void sum_step_excess(Context&, const ModelArguments<T>&, const SumsView&);
RML_INSTANTIATE(float)
RML_INSTANTIATE(double)
#undef RML_INSTANTIATE

}  // namespace rml::cuda
