#include "cpu/holdout_groups.hpp"

#include <numeric>
#include <stdexcept>

#include "cpu/dispatch.hpp"
#include "cpu/flush_subnormals.hpp"
#include "cpu/slices.hpp"
#include "losses/registry.hpp"

namespace rml {
namespace {

// Whether the pass needs its zeros only as a count, a sum or a Gram matrix of the fixed factor's rows.
bool can_use_group_sums(const Pass& pass, Layout layout) {
  const KernelConfig& config = pass.config;
  if (pass.registered_kernel || config.densifies || layout == Layout::implicit_missing) return false;
  if (layout == Layout::dense) {
    return config.holdout.part == Holdout::Part::train &&
           (config.op == Op::least_squares || config.op == Op::product);
  }
  return !needs_means(config.op) ||
         (get_traits(config.family).zero_term != ZeroTerm::concave && !pass.model.dropout);
}

// Sets row g of `parts` to the sum of the rows of `groups` that are in the hold-out's part for major group g.
// These are a circular window, which is summed as a suffix of one run of groups and a prefix of the next. A
// difference of cumulative sums would leave rounding error where a factor is nearly 0 throughout the part.
void sum_windows(const Holdout& holdout, const Matrix& groups, Matrix& parts) {
  const int64_t count = holdout.group_count, threshold = holdout.threshold;
  const bool is_test = holdout.part == Holdout::Part::test;
  const int64_t first_key_sum = is_test ? 0 : threshold, length = is_test ? threshold : count - threshold;
  const auto get_window = [&](int64_t start) { return parts.row((first_key_sum + count - start) % count); };
  parts.resize(count, groups.cols());
  Eigen::RowVectorXd sum(groups.cols());
  for (int64_t begin = 0; begin < count; begin += length) {
    sum.setZero();
    for (int64_t start = begin + length; start-- > begin;) {
      sum += groups.row(start % count);
      if (start < count) get_window(start) = sum;
    }
    sum.setZero();
    for (int64_t start = begin + 1; start < std::min(begin + length, count); ++start) {
      sum += groups.row((start + length - 1) % count);
      get_window(start) += sum;
    }
  }
}

}  // namespace

template <class T>
auto HoldoutGroups<T>::get_groups(Holdout holdout, Axis axis, int64_t size) -> const AxisGroups& {
  AxisGroups& cached = axes_[axis];
  holdout.part = Holdout::Part::all;
  if (cached.holdout == holdout && std::ssize(cached.members) == size) return cached;
  if (holdout.threshold == 0 || holdout.threshold >= holdout.group_count)
    throw std::invalid_argument("the hold-out's threshold must be between 1 and group_count - 1");
  AxisGroups result{holdout, std::vector<uint32_t>((size + 63) / 64 * 64), std::vector<int32_t>(size),
                    std::vector<int64_t>(holdout.group_count + 1)};
  for (int64_t index = 0; index < size; ++index)
    ++result.starts[result.groups[index] = static_cast<uint32_t>(get_holdout_key(holdout, axis, index))];
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  for (int64_t index = size; index-- > 0;)
    result.members[--result.starts[result.groups[index]]] = static_cast<int32_t>(index);
  return cached = std::move(result);
}

template <class T>
HoldoutArguments<T> HoldoutGroups<T>::assign_groups(const Pass& pass, Layout layout, int64_t minor_count) {
  const Holdout& holdout = pass.config.holdout;
  if (holdout.part == Holdout::Part::all || holdout.group_count == 0) return {};
  const AxisGroups& minor = get_groups(holdout, other(pass.axis), minor_count);
  HoldoutArguments<T> arguments{get_groups(holdout, pass.axis, pass.sums.rows).groups.data(),
                                minor.groups.data(), can_use_group_sums(pass, layout)};
  if (!arguments.has_group_sums) return arguments;
  group_counts_.resize(holdout.group_count, 1);
  for (int64_t group = 0; group < holdout.group_count; ++group)
    group_counts_(group, 0) = static_cast<double>(minor.starts[group + 1] - minor.starts[group]);
  sum_windows(holdout, group_counts_, part_counts_);
  minor_counts_.assign(part_counts_.data(), part_counts_.data() + holdout.group_count);
  arguments.minor_counts = minor_counts_.data();
  return arguments;
}

template <class T>
void HoldoutGroups<T>::sum_factor(KernelArguments<T>& args, ThreadPool& pool, std::vector<Scratch>& scratch) {
  if (!args.holdout.has_group_sums || args.config.op == Op::product) return;
  const Holdout& holdout = args.config.holdout;
  const AxisGroups& minor = axes_[other(args.axis)];
  const int rank = args.rank;
  const int64_t group_count = holdout.group_count;
  const bool with_sums = args.config.op != Op::least_squares;
  const T* const weights = args.closed_form_zeros.gradient.per_minor;
  group_sums_.setZero(group_count, rank);
  group_grams_.setZero(group_count, args.gram ? rank * rank : 0);
  const auto sum_group = [&](int64_t group, Scratch& arena) {
    const int64_t begin = minor.starts[group], end = minor.starts[group + 1];
    double* __restrict sums = &group_sums_(group, 0);
    for (int64_t e = begin; with_sums && e < end; ++e) {
      const T* __restrict row = args.rows + int64_t{minor.members[e]} * args.padded_rank;
      const double weight = weights ? weights[minor.members[e]] : 1;
      for (int a = 0; a < rank; ++a) sums[a] += weight * row[a];
    }
    if (!args.gram) return;
    arena.release_all();
    kernels<T>().pack({rank, args.padded_rank, begin, end, args.rows, minor.members.data(), nullptr,
                       &group_grams_(group, 0)},
                      arena);
  };
  const int64_t task_count = std::min(Slices(args.minor_count, rank).count(), group_count);
  pool.run(task_count, [&](int64_t task, int worker) {
    [[maybe_unused]] const FlushSubnormals flush;
    for (int64_t group = group_count * task / task_count; group < group_count * (task + 1) / task_count;
         ++group)
      sum_group(group, scratch[worker]);
  });

  sum_windows(holdout, group_sums_, part_sums_);
  args.holdout.closed_form_sums = part_sums_.data();
  if (!args.gram) return;
  sum_windows(holdout, group_grams_, part_grams_);
  T* gram = grams_.resize(part_grams_.size());
  args.holdout.grams = gram;
  for (int64_t group = 0; group < group_count; ++group, gram += rank * rank) {
    for (int a = 0; a < rank; ++a) {
      for (int b = 0; b <= a; ++b)
        gram[a * rank + b] = gram[b * rank + a] = static_cast<T>(part_grams_(group, a * rank + b));
    }
  }
}

template class HoldoutGroups<float>;
template class HoldoutGroups<double>;

}  // namespace rml
