#include "cpu/expansion/zero_expansion.hpp"

#include <algorithm>

#include "cpu/dispatch.hpp"
#include "cpu/flush_subnormals.hpp"

namespace rml {
namespace {

// Calls visit(task, begin, end, arena) on ranges of `length` indices.
template <class Visit>
void for_each_range(int64_t size, int64_t length, ThreadPool& pool, std::vector<Scratch>& scratch,
                    Visit visit) {
  pool.run((size + length - 1) / length, [&](int64_t task, int worker) {
    [[maybe_unused]] const FlushSubnormals flush;
    scratch[worker].release_all();
    visit(task, task * length, std::min(size, (task + 1) * length), scratch[worker]);
  });
}

}  // namespace

template <class T>
void ZeroExpansion<T>::sum_zeros(const Pass& pass, KernelArguments<T>& args, ThreadPool& pool,
                                 std::vector<Scratch>& scratch) {
  const MonomialLayout monomials = monomials_.get_layout(args.rank, plan_.max_node_count);
  const int term_count = count_zero_terms(pass.config);
  args.expansion = {describe_axis(pass, pass.axis),
                    describe_axis(pass, other(pass.axis)),
                    plan_.max_node_count,
                    plan_.dropout_node_count,
                    plan_.max_dropout,
                    needs_zero_gradients(pass.config.op),
                    term_count,
                    pass.axis == plan_.primary_axis ? 1 : term_count,
                    get_interpolation_rules(),
                    monomials,
                    nullptr,
                    kernels<T>().get_tile_size(args.padded_rank, monomials.offsets[plan_.max_node_count])};
  sum_powers(args, pool, scratch);

  // The outputs hold the sums until the kernels overwrite them.
  if (pass.config.op == Op::newton_step) {
    args.zero_totals = {pass.solution.data, pass.solution.columns};
  } else {
    args.zero_totals = {pass.sums.data + (pass.config.op == Op::linearize), pass.sums.columns};
  }
  constexpr int64_t kMajorsPerTask = 128;
  for_each_range(pass.sums.rows, kMajorsPerTask, pool, scratch,
                 [&](int64_t, int64_t begin, int64_t end, Arena& arena) {
                   kernels<T>().sum_zero_totals(args, begin, end, arena);
                 });
}

template <class T>
ExpansionAxis ZeroExpansion<T>::describe_axis(const Pass& pass, Axis axis) const {
  const auto get_values = [&](ArrayView parameter) {
    return parameter && parameter.axis == axis ? parameter.data : nullptr;
  };
  const bool has_poisson_term = needs_zero_gradients(pass.config.op) || pass.config.reports_poisson_term;
  return {plan_.node_counts[axis].data(),
          pass.model.factor[axis].data,
          plan_.factor_scales[axis].data(),
          axis == plan_.primary_axis ? plan_.max_means.data() : nullptr,
          get_values(pass.model.dispersion),
          get_values(pass.model.dropout),
          has_poisson_term ? get_values(pass.model.poisson_weight) : nullptr};
}

// The ranges depend only on the sizes, so the sums do not depend on the thread count.
template <class T>
void ZeroExpansion<T>::sum_powers(KernelArguments<T>& args, ThreadPool& pool, std::vector<Scratch>& scratch) {
  constexpr int64_t kMaxRangeCount = 64, kMinRangeLength = 256, kMaxBufferSize = 1 << 23, kSumLength = 2048;
  ExpansionArguments<T>& expansion = args.expansion;
  const int64_t size = expansion.tile_size * expansion.dropout_node_count * expansion.minor_term_count;
  const int64_t max_range_count = std::clamp<int64_t>(kMaxBufferSize / size, 1, kMaxRangeCount);
  const int64_t length = std::max((args.minor_count - 1) / max_range_count + 1, kMinRangeLength);
  const int64_t range_count = (args.minor_count - 1) / length + 1;
  T* const sums = power_sums_.resize(range_count * size);
  for_each_range(args.minor_count, length, pool, scratch,
                 [&](int64_t range, int64_t begin, int64_t end, Arena& arena) {
                   kernels<T>().sum_powers(args, begin, end, sums + range * size, arena);
                 });
  for_each_range(size, kSumLength, pool, scratch, [&](int64_t, int64_t begin, int64_t end, Arena&) {
    double totals[kSumLength] = {};
    for (const T* part = sums; part < sums + range_count * size; part += size) {
      for (int64_t n = begin; n < end; ++n) totals[n - begin] += part[n];
    }
    std::copy_n(totals, end - begin, sums + begin);
  });
  expansion.power_sums = sums;
}

template class ZeroExpansion<float>;
template class ZeroExpansion<double>;

}  // namespace rml
