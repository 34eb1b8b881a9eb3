#include "cpu/runner.hpp"

#include <limits>
#include <utility>

#include "cpu/dispatch.hpp"
#include "cpu/eigen_map.hpp"
#include "cpu/flush_subnormals.hpp"
#include "cpu/slices.hpp"
#include "losses/registry.hpp"

namespace rml {
namespace {

int64_t round_up(int64_t count, int64_t multiple) { return (count + multiple - 1) / multiple * multiple; }

const double* get_data_or_null(std::span<const double> values) {
  return values.empty() ? nullptr : values.data();
}
const double* get_data_or_null(ArrayView array) { return array ? array.data : nullptr; }

// Whether the zeros enter through their gradient, and not their value.
bool is_update(const Pass& pass) {
  return pass.solution || pass.config.op == Op::linearize || pass.config.op == Op::step_excess;
}

}  // namespace

template <class T>
void Runner<T>::prepare(const Pass& pass, Layout layout, int64_t minor_count) {
  const ModelView& model = pass.model;
  const KernelConfig& config = pass.config;
  args_ = {};
  args_.config = config;
  args_.axis = pass.axis;
  args_.options = pass.kernel_options;
  if (const RegisteredKernel* kernel = pass.registered_kernel)
    args_.registered_kernel = std::get<BlockKernel<T>>(std::pair(kernel->for_float, kernel->for_double));
  args_.totals = pass.totals.data();
  std::ranges::fill(pass.totals, 0);
  args_.minor_count = minor_count;
  if (pass.active_mask) {
    const auto is_active = map_values(pass.active_mask) != 0;
    active_mask_.assign(is_active.begin(), is_active.end());
    args_.active_mask = active_mask_.data();
  }
  args_.major_sums = map_values(pass.sums).setZero().data();
  args_.holdout = holdout_groups_.assign_groups(pass, layout, minor_count);
  if (!needs_means(config.op)) return;

  args_.rank = model.rank();
  args_.padded_rank = static_cast<int>(round_up(args_.rank, kRankMultiple));
  args_.updated_factor = model.factor[pass.axis].data;
  args_.scale = model.d.data();
  args_.trial = get_data_or_null(pass.trial);
  args_.solution = pass.solution.data;
  args_.dispersion = convert_parameter(model.dispersion, 1, dispersion_);
  args_.dropout = convert_parameter(model.dropout, 0, dropout_);
  const bool is_newton =
      config.op == Op::newton_step || config.op == Op::linearize || config.op == Op::step_excess;
  if (is_newton || config.reports_poisson_term)
    args_.poisson_weight = convert_parameter(model.poisson_weight, 0, poisson_weight_);
  convert_penalties(pass.penalties);

  if (config.holdout.part == Holdout::Part::test && !args_.holdout.has_group_sums)
    layout = Layout::implicit_missing;
  const bool is_implicit = layout == Layout::implicit_zero && !config.densifies;
  if (is_implicit && !pass.registered_kernel) split_zeros(pass);
  if (expansion_.select_plan(pass, count_explicit_zeros(pass.sums.rows), pool_)) return expand_zeros(pass);
  const ZeroTerm term = get_traits(config.family).zero_term;
  const bool pools_squares = args_.closed_form_zeros.exist && term != ZeroTerm::linear && !is_update(pass);
  const bool is_quadratic =
      config.op == Op::linearize && is_unweighted_squared_error(config, bool(model.poisson_weight));
  const bool with_gram = config.op == Op::least_squares || is_quadratic || pools_squares ||
                         (pass.registered_kernel && pass.solution && is_implicit);
  ExplicitZeros<T>& explicit_zeros = args_.explicit_zeros;
  const bool with_tile = is_implicit ? explicit_zeros.minor_count && !explicit_zeros.minor_indices
                                     : layout != Layout::implicit_missing;
  convert_factor(model.factor[other(pass.axis)], with_tile, with_gram);
  holdout_groups_.sum_factor(args_, pool_, scratch_);
  explicit_zeros.tile = explicit_zeros.minor_indices ? pack_explicit_minors() : args_.tile;
}

template <class T>
void Runner<T>::run(const std::vector<Block<T>>& blocks) {
  pool_.run(std::ssize(blocks), [&](int64_t block, int worker) { run(blocks[block], worker); });
}

template <class T>
void Runner<T>::run(const Block<T>& block, int worker) {
  [[maybe_unused]] const FlushSubnormals flush;
  scratch_[worker].release_all();
  kernels<T>().run(args_, block, scratch_[worker]);
}

template <class T>
Parameter<T> Runner<T>::convert_parameter(ArrayView parameter, T padding, Buffer<T>& buffer) const {
  if (!parameter) return {};
  if (parameter.axis == args_.axis) return {parameter.data, nullptr};
  const int64_t padded = round_up(args_.minor_count, kMaxLanes);
  T* values = buffer.resize(padded);
  std::fill(std::copy_n(parameter.data, args_.minor_count, values), values + padded, padding);
  return {nullptr, values};
}

template <class T>
void Runner<T>::convert_penalties(const PenaltyArrays& penalties) {
  args_.penalties = {get_data_or_null(penalties.gram),          get_data_or_null(penalties.ridge),
                     get_data_or_null(penalties.linear_term),   get_data_or_null(penalties.gram_weights),
                     get_data_or_null(penalties.weighted_gram), get_data_or_null(penalties.dirichlet_rates)};
  if (penalties.score_bias.empty()) return;
  T* const table = score_bias_.resize(penalties.score_bias.size());
  std::ranges::copy(penalties.score_bias, table);
  args_.score_bias = table;
}

// Marks the rows or the columns whose zeros are not linear in the mean, and returns that axis. Without marks,
// all zeros are treated alike.
template <class T>
Axis Runner<T>::mark_nonlinear_zeros(const Pass& pass) {
  const ModelView& model = pass.model;
  const FamilyTraits traits = get_traits(pass.config.family);
  const auto mark = [&](const auto& flags) { is_nonlinear_.assign(flags.begin(), flags.end()); };
  is_nonlinear_.clear();
  if (traits.zero_term == ZeroTerm::linear && model.dropout) {
    // The closed form does not cover the Poisson term.
    if (pass.config.op != Op::dropout_derivatives && !model.poisson_weight)
      mark(map_values(model.dropout) > 0);
    return model.dropout.axis;
  }
  const Axis axis = model.dispersion.axis;
  if (traits.has_poisson_limit && model.dispersion && (is_update(pass) || pass.axis == axis) &&
      !model.dropout && pass.config.holdout.part == Holdout::Part::all) {
    // Where dispersion * mean is this small, its square is lost in rounding.
    const double negligible = std::sqrt(std::numeric_limits<T>::epsilon()) / 4;
    const Vector peaks = map_matrix(model.factor[other(axis)]).colwise().maxCoeff();
    const Vector max_means =
        map_matrix(model.factor[axis]) * peaks.cwiseProduct(Vector::Map(model.d.data(), model.rank()));
    mark(max_means.array() * map_values(model.dispersion) > negligible);
  }
  return axis;
}

template <class T>
void Runner<T>::split_zeros(const Pass& pass) {
  const bool is_concave = get_traits(pass.config.family).zero_term == ZeroTerm::concave;
  const Axis axis = mark_nonlinear_zeros(pass);
  const bool are_all_explicit = is_nonlinear_.empty() && (is_concave || pass.model.dropout);
  args_.closed_form_zeros.exist = !are_all_explicit;
  if (!is_concave) args_.closed_form_zeros.gradient = args_.dispersion;
  if (is_concave && !are_all_explicit && is_update(pass) && pass.model.poisson_weight) {
    linear_gradients_ = map_values(pass.model.poisson_weight) + 1;
    args_.closed_form_zeros.gradient =
        convert_parameter({linear_gradients_.data(), axis, linear_gradients_.size(), 1}, 1, linear_gradient_);
  }
  if (!are_all_explicit && is_nonlinear_.empty()) return;
  args_.explicit_zeros = {are_all_explicit ? nullptr : is_nonlinear_.data(),
                          args_.minor_count,
                          nullptr,
                          nullptr,
                          nullptr,
                          args_.dispersion,
                          args_.dropout,
                          args_.poisson_weight};
  if (!are_all_explicit && axis != pass.axis) select_explicit_minors();
}

template <class T>
double Runner<T>::count_explicit_zeros(int64_t major_count) const {
  const ExplicitZeros<T>& zeros = args_.explicit_zeros;
  if (zeros.minor_count == 0) return 0;
  int64_t count = 0;
  for (int64_t i = 0; i < major_count; ++i)
    count += (!args_.active_mask || args_.active_mask[i]) && (!zeros.major_mask || zeros.major_mask[i]);
  return double(count) * zeros.minor_count;
}

template <class T>
void Runner<T>::expand_zeros(const Pass& pass) {
  const auto mark_exact = [&](Axis axis, std::vector<uint8_t>& flags) {
    flags.resize(pass.model.factor[axis].rows);
    std::ranges::transform(expansion_.get_node_counts(axis), flags.begin(), std::logical_not());
  };
  mark_exact(pass.axis, is_exact_major_), mark_exact(other(pass.axis), is_nonlinear_);
  args_.closed_form_zeros = {};
  select_explicit_minors();
  convert_factor(pass.model.factor[other(pass.axis)], true, false);
  args_.explicit_zeros.major_mask = expansion_.get_node_counts(pass.axis).data();
  args_.explicit_zeros.tile = pack_explicit_minors();
  args_.exact_zeros[0] = {
      is_exact_major_.data(), args_.minor_count,   nullptr, nullptr, args_.tile, args_.dispersion,
      args_.dropout,          args_.poisson_weight};
  args_.exact_zeros[1] = std::exchange(args_.explicit_zeros, {});
  expansion_.sum_zeros(pass, args_, pool_, scratch_);
}

template <class T>
void Runner<T>::select_explicit_minors() {
  ExplicitZeros<T>& explicit_zeros = args_.explicit_zeros;
  const int64_t padded = round_up(args_.minor_count, kMaxLanes);
  int32_t *minors = explicit_minors_.resize(padded), *position = explicit_positions_.resize(padded),
          count = 0;
  T* gradient = closed_form_gradient_.resize(padded);
  for (int32_t e = 0; e < args_.minor_count; ++e) {
    gradient[e] = is_nonlinear_[e]                             ? 0
                  : args_.closed_form_zeros.gradient.per_minor ? args_.closed_form_zeros.gradient.per_minor[e]
                                                               : 1;
    position[e] = is_nonlinear_[e] ? count : std::numeric_limits<int32_t>::max();
    if (is_nonlinear_[e]) minors[count++] = e;
  }
  const auto select = [&](Parameter<T> parameter, T padding, Buffer<T>& buffer) -> Parameter<T> {
    if (!parameter.per_minor) return parameter;
    T* selected = buffer.resize(padded);
    for (int64_t e = 0; e < padded; ++e) selected[e] = e < count ? parameter.per_minor[minors[e]] : padding;
    return {nullptr, selected};
  };
  args_.closed_form_zeros.gradient.per_minor = gradient;
  explicit_zeros = {nullptr,
                    count,
                    minors,
                    position,
                    nullptr,
                    select(args_.dispersion, 1, explicit_dispersion_),
                    select(args_.dropout, 0, explicit_dropout_),
                    select(args_.poisson_weight, 0, explicit_poisson_weight_)};
}

template <class T>
const T* Runner<T>::pack_explicit_minors() {
  T* tile =
      explicit_tile_.resize(kernels<T>().get_tile_size(args_.padded_rank, args_.explicit_zeros.minor_count));
  Slices(args_.explicit_zeros.minor_count, args_.rank)
      .run(pool_, [&](int64_t, int64_t begin, int64_t count, int worker) {
        pack(begin, count, args_.explicit_zeros.minor_indices, tile, nullptr, worker);
      });
  return tile;
}

template <class T>
void Runner<T>::convert_factor(ArrayView factor, bool with_tile, bool with_gram) {
  const int rank = args_.rank, padded = args_.padded_rank;
  const bool with_sums = args_.closed_form_zeros.exist && args_.config.op != Op::least_squares;
  const int64_t zero_row_size = round_up(padded, kMaxLanes);  // keeps the rows aligned
  T* rows = std::fill_n(rows_.resize(zero_row_size + args_.minor_count * padded), zero_row_size, T(0));
  T* tile = with_tile ? tile_.resize(kernels<T>().get_tile_size(padded, args_.minor_count)) : nullptr;
  args_.rows = rows;
  args_.tile = tile;
  const Slices slices(args_.minor_count, rank);
  partial_sums_.resize(slices.count(), rank * (1 + (with_gram ? rank : 0)));
  slices.run(pool_, [&](int64_t slice, int64_t begin, int64_t count, int worker) {
    double* __restrict sums = partial_sums_.row(slice).setZero().data();
    std::fill_n(rows + begin * padded, count * padded, T(0));
    for (int64_t i = begin; i < begin + count; ++i) {
      T* __restrict row = rows + i * padded;
      const double* __restrict exact = factor.data + i * rank;
      for (int a = 0; a < rank; ++a) row[a] = static_cast<T>(exact[a]);
      if (!with_sums) continue;
      const double weight =
          args_.closed_form_zeros.gradient.per_minor ? args_.closed_form_zeros.gradient.per_minor[i] : 1;
      for (int a = 0; a < rank; ++a) sums[a] += weight * row[a];
    }
    pack(begin, count, nullptr, tile, with_gram ? sums + rank : nullptr, worker);
  });
  totals_.setZero(partial_sums_.cols());
  for (const auto& part : partial_sums_.rowwise()) totals_ += part;
  args_.closed_form_zeros.sums = totals_.data();
  if (!with_gram) return;
  T* gram = gram_.resize(rank * rank);
  for (int a = 0; a < rank; ++a) {
    for (int b = 0; b <= a; ++b)
      gram[a * rank + b] = gram[b * rank + a] = static_cast<T>(totals_[(1 + a) * rank + b]);
  }
  args_.gram = gram;
}

template <class T>
void Runner<T>::pack(int64_t begin, int64_t count, const int32_t* minors, T* tile, double* gram, int worker) {
  [[maybe_unused]] const FlushSubnormals flush;
  scratch_[worker].release_all();
  kernels<T>().pack({args_.rank, args_.padded_rank, begin, begin + count, args_.rows, minors, tile, gram},
                    scratch_[worker]);
}

template class Runner<float>;
template class Runner<double>;

}  // namespace rml
