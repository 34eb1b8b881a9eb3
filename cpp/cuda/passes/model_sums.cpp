#include "cuda/passes/model_sums.hpp"

#include "cuda/passes/closed_form.hpp"
#include "cuda/passes/data_sums.hpp"
#include "cuda/passes/entries.hpp"
#include "cuda/passes/hessians.hpp"
#include "cuda/passes/sweep.hpp"
#include "cuda/runtime/transfer.hpp"
#include "cuda/storage/selection.hpp"
#include "losses/registry.hpp"

namespace rml::cuda {
namespace {

enum class ZeroMethod { none, densified, closed_form, sweep };

ZeroMethod select_zero_method(Layout layout, const Pass& pass) {
  const KernelConfig& config = pass.config;
  const FamilyTraits traits = get_traits(config.family);
  if (layout != Layout::implicit_zero) return ZeroMethod::none;
  if (config.densifies) return ZeroMethod::densified;
  if (traits.zero_term == ZeroTerm::impossible) return ZeroMethod::none;
  if (traits.zero_term == ZeroTerm::concave || (traits.is_count && pass.model.dropout))
    return ZeroMethod::sweep;
  return ZeroMethod::closed_form;
}

bool needs_rising_factorials(const KernelConfig& config) {
  return (config.op == Op::dispersion_loss || config.op == Op::dispersion_derivatives) &&
         visit_family<double>(config.family, config.power, 0,
                              [](auto family) { return family.has_rising_factorial; });
}

template <class T>
void sum_batch(Context& context, const ModelArguments<T>& args, const Pass& pass, const SumsView& sums) {
  const Batch& batch = sums.batch;
  if (pass.config.op == Op::step_excess) return sum_step_excess(context, args, sums);
  if (pass.config.op == Op::linearize) {
    const Buffer<T> gradients = context.allocate<T>(batch.entry_count + 1),
                    curvatures = context.allocate<T>(batch.entry_count + 1);
    differentiate_entries(context, args, sums, gradients.get(), curvatures.get());
    return accumulate_hessians<T>(context, {args.matrix, args.fixed, gradients.get(), curvatures.get(), 1},
                                  sums);
  }
  const bool has_factorials = needs_rising_factorials(pass.config);
  const Buffer<T> inliers =
      context.allocate<T>(has_factorials && pass.config.outlier_threshold > 0 ? batch.entry_count : 0);
  sum_entries(context, args, sums, inliers.get());
  if (has_factorials)
    add_rising_factorials(context, inliers ? inliers.get() : args.matrix.value + batch.first_entry, pass,
                          sums);
}

// Writes `width` sums for each active row.
template <class T>
void sum_stored_entries(Context& context, ObservedMatrix<T>& observed, ModelArguments<T> args,
                        const Pass& pass, bool densifies, int width, double* rows) {
  const Structure& structure = densifies ? observed.get_dense_structure() : *observed.matrix().structure;
  const int temporary_count =
      densifies + (pass.config.op == Op::linearize ? 2 : pass.config.outlier_threshold > 0);
  for (const Batch& batch : structure.split(width * sizeof(double), temporary_count * sizeof(T),
                                            context.options().max_batch_bytes)) {
    const Buffer<T> values = context.allocate<T>(densifies ? batch.entry_count : 0);
    if (densifies) {
      densify_rows(context, observed.matrix(), batch, values.get());
      args.matrix = {structure.device_start(), nullptr, values.get() - batch.first_entry,
                     args.matrix.minor_count};
    }
    compute_row_sums(context, batch, width, rows + batch.first_row * width, args.active_mask,
                     [&](const SumsView& sums) { sum_batch(context, args, pass, sums); });
  }
}

}  // namespace

template <class T>
void run_model_sums(Context& context, ObservedMatrix<T>& observed, const Pass& pass) {
  const ModelView& model = pass.model;
  const Op op = pass.config.op;
  const ZeroMethod method = select_zero_method(observed.matrix().layout, pass);
  const bool has_poisson_term =
      pass.config.reports_poisson_term || op == Op::linearize || op == Op::step_excess;
  const Buffer<double> d = upload_values(context, model.d);
  const Buffer<T> score_bias = upload_values<T>(
      context, std::vector<T>(pass.penalties.score_bias.begin(), pass.penalties.score_bias.end()));
  const PaddedFactor<T> updated(context, model.factor[pass.axis], d.get()),
      fixed(context, model.factor[other(pass.axis)]), trial(context, pass.trial);
  const PaddedParameter<T> dispersion(context, model.dispersion, pass.axis, 1),
      dropout(context, model.dropout, pass.axis, 0),
      poisson_weight(context, has_poisson_term ? model.poisson_weight : ArrayView(), pass.axis, 0);
  const ModelArguments<T> args{.config = pass.config,
                               .matrix = observed.matrix().view(),
                               .updated = updated.view(),
                               .fixed = fixed.view(),
                               .trial = trial.view(),
                               .dispersion = dispersion.view(),
                               .dropout = dropout.view(),
                               .poisson_weight = poisson_weight.view(),
                               .score_bias = score_bias.get(),
                               .active_mask = pass.active_mask ? pass.active_mask.data : nullptr,
                               .has_closed_form_zeros = method == ZeroMethod::closed_form};
  if (pass.active_mask) context.fill_zeros(pass.sums.data, pass.sums.size());
  if (method == ZeroMethod::closed_form && op != Op::linearize && op != Op::step_excess) {
    const int width = pass.sums.columns + kStoredMeanSums;
    const Buffer<double> stored_sums = context.allocate<double>(pass.sums.rows * width);
    sum_stored_entries(context, observed, args, pass, false, width, stored_sums.get());
    return add_closed_form_sums(context, args, pass, stored_sums.get());
  }
  sum_stored_entries(context, observed, args, pass, method == ZeroMethod::densified, pass.sums.columns,
                     pass.sums.data);
  // A step treats the unstored zeros as their tangent, so they have no excess.
  if (op == Op::step_excess) return;
  if (method == ZeroMethod::closed_form) add_closed_form_gradients(context, args, pass);
  if (method == ZeroMethod::sweep) add_swept_zeros(context, args, pass.sums);
}

template void run_model_sums(Context&, ObservedMatrix<float>&, const Pass&);
template void run_model_sums(Context&, ObservedMatrix<double>&, const Pass&);

}  // namespace rml::cuda
