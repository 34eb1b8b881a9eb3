#include "cuda/passes/closed_form.hpp"

#include "cuda/arrays/reductions.hpp"
#include "cuda/passes/entries.hpp"
#include "cuda/passes/terms.cuh"
#include "cuda/runtime/launch.cuh"

namespace rml::cuda {
namespace {

// One zero stands for all of a row's unstored zeros. `moments` is the fixed factor's Gram matrix if their
// term is quadratic, and otherwise its column sums.
template <class T>
__global__ void add_pooled_zero(const __grid_constant__ ModelArguments<T> args, bool is_quadratic,
                                const double* moments, const double* stored_sums, const ArrayView sums) {
  const int64_t row = get_thread_index();
  if (row >= sums.rows || (args.active_mask && args.active_mask[row] == 0)) return;
  const double* const stored = stored_sums + row * (sums.columns + kStoredMeanSums);
  const T* const x = args.updated.get_row(row);
  const int rank = args.updated.rank;
  double total = 0;
  for (int a = 0; a < rank; ++a) {
    double coefficient = is_quadratic ? 0 : moments[a];
    for (int b = 0; is_quadratic && b < rank; ++b) coefficient += moments[a * rank + b] * x[b];
    total += coefficient * x[a];
  }
  const double remainder = max(total - stored[sums.columns + is_quadratic], 0.0);
  ScalarEntry<T> entry = get_entry(args, row, 0);
  if (!args.dispersion.is_by_row) entry.dispersion = 1;  // the column sums are weighted by it
  const T mu = is_quadratic ? sqrt(remainder) : remainder;
  T terms[kMaxSums] = {};
  visit_terms<T>(args.config, [&]<class F>(const EntryTerms<F, T>& formulas) {
    if constexpr (F::traits.zero_term == ZeroTerm::linear || F::traits.zero_term == ZeroTerm::quadratic)
      visit_entry_sums(formulas, args.config, false,
                       [&](const auto& op) { add_zero_sums(op, entry, mu, terms); });
  });
#pragma unroll
  for (int n = 0; n < kMaxSums; ++n) {
    if (const int column = get_sum_column(args.config, n); column >= 0)
      sums.data[row * sums.columns + column] = stored[column] + terms[n];
  }
}

template <class T>
__global__ void add_linear_gradients(const ModelArguments<T> args, const double* column_sums,
                                     const ArrayView sums) {
  const int64_t row = get_thread_index() / args.fixed.rank, a = get_thread_index() % args.fixed.rank;
  if (row >= sums.rows || (args.active_mask && args.active_mask[row] == 0)) return;
  sums.data[row * sums.columns + 1 + a] +=
      column_sums[a] * (args.dispersion.is_by_row ? args.dispersion.get(row, 0, 1) : 1);
}

// A linear zero term is dispersion * mean.
Buffer<double> sum_fixed_factor(Context& context, const Pass& pass) {
  const ModelView& model = pass.model;
  Buffer<double> sums = context.allocate<double>(model.rank());
  const ArrayView weights = model.dispersion.axis != pass.axis ? model.dispersion : ArrayView();
  reduce_columns(context, {Reduction::sum, model.factor[other(pass.axis)], weights}, sums.get());
  return sums;
}

}  // namespace

template <class T>
void add_closed_form_sums(Context& context, const ModelArguments<T>& args, const Pass& pass,
                          const double* stored_sums) {
  const bool is_quadratic = get_traits(pass.config.family).zero_term == ZeroTerm::quadratic;
  const ArrayView fixed = pass.model.factor[other(pass.axis)];
  const Buffer<double> moments = is_quadratic ? context.allocate<double>(fixed.columns * fixed.columns)
                                              : sum_fixed_factor(context, pass);
  if (is_quadratic) compute_gram(context, fixed, fixed, {}, moments.get());
  launch(context, add_pooled_zero<T>, make_thread_grid(pass.sums.rows), args, is_quadratic, moments.get(),
         stored_sums, pass.sums);
}

template <class T>
void add_closed_form_gradients(Context& context, const ModelArguments<T>& args, const Pass& pass) {
  const Buffer<double> column_sums = sum_fixed_factor(context, pass);
  launch(context, add_linear_gradients<T>, make_thread_grid(pass.sums.rows * pass.model.rank()), args,
         column_sums.get(), pass.sums);
}

#define RML_INSTANTIATE(T)                                                                            \
  template void add_closed_form_sums(Context&, const ModelArguments<T>&, const Pass&, const double*); \
  template void add_closed_form_gradients(Context&, const ModelArguments<T>&, const Pass&);
RML_INSTANTIATE(float)
RML_INSTANTIATE(double)
#undef RML_INSTANTIATE

}  // namespace rml::cuda
