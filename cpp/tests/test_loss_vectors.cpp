// Every registered family gives the same numbers for scalars and SIMD vectors, and in both precisions.

#include "cpu/kernels/counts.hpp"
#include "cpu/kernels/logarithmic_zeros.hpp"
#include "losses/entry_sums.hpp"
#include "tests/loss_cases.hpp"

namespace rml::testing {
namespace {

using RML_ISA::Vec;

template <class V>
double get_last_lane(V value) {
  if constexpr (std::is_floating_point_v<V>) {
    return value;
  } else {
    return value.get(V::size - 1);
  }
}

template <class T>
const T* get_bias_table() {
  static const std::vector<T> table = [] {
    std::vector<T> values(kBiasDispersions.node_count * kBiasMeans.node_count);
    for (size_t n = 0; n < values.size(); ++n) values[n] = std::sin(0.1 * n);
    return values;
  }();
  return table.data();
}

// Every per-entry quantity that a back end computes.
template <class V>
std::vector<double> evaluate_entry(const LossCase& loss, double datum, double mean, double dispersion) {
  using T = ScalarOf<V>;
  std::vector<double> results;
  const auto append = [&](const auto& values) {
    for (const V& value : values) results.push_back(get_last_lane(value));
  };
  KernelConfig config = loss.config;
  config.huber_threshold = 1.3, config.residual_clip = 2, config.min_dropout = 1e-4;
  const bool is_count = loss.traits.is_count;
  const ScalarEntry<V> entry{V(T(dispersion)), V(T(0.2)), V(T(0.3)), V(T(0.7)), V(T(0.1)),
                             is_count,         is_count,  true,      true};
  const V y(static_cast<T>(datum)), mu(static_cast<T>(mean));
  visit_family<V>(config.family, config.power, config.mean_floor, [&]<class F>(F family) {
    const EntryTerms<F, V> terms(family, config);
    const Derivatives<V> step = terms.get_step_derivatives(entry, y, mu);
    const V values[] = {terms.get_step_value(entry, y, mu), step.gradient, step.curvature,
                        terms.get_huber_weight(entry, y, mu),
                        terms.get_score_bias(entry, y, mu, get_bias_table<T>())};
    V excess[kStepExcessSums] = {};
    terms.add_step_excess(entry, y, mu, mu * T(0.003), excess);
    append(values), append(excess);
    if (std::isnan(datum)) return;
    for (const Op op :
         {Op::loss, Op::pearson, Op::huber, Op::dispersion_derivatives, Op::dropout_derivatives}) {
      config.op = op;
      for (const bool has_dropout : {false, true}) {
        visit_entry_sums(terms, config, has_dropout, [&](const auto& sums) {
          if (datum != 0) return append(sums.get_nonzero_terms(entry, y, mu).term);
          if constexpr (kAdmitsZeros<F>) append(sums.get_zero_terms(entry, mu).term);
        });
      }
    }
  });
  return results;
}

void check_value_types(const LossCase& loss) {
  for_each_point(loss, [&](double nonzero, double mu, double dispersion) {
    for (const double y : {nonzero, loss.admits_zeros ? 0 : nonzero, kNaN<double>}) {
      const std::vector<double> expected = evaluate_entry<double>(loss, y, mu, dispersion);
      const auto compare = [&](const char* name, const std::vector<double>& actual, double tolerance) {
        for (size_t n = 0; n < expected.size(); ++n)
          check_close(name, actual.at(n), expected[n], tolerance, 1);
      };
      compare("SIMD double", evaluate_entry<Vec<double>>(loss, y, mu, dispersion), 1e-12);
      compare("scalar float", evaluate_entry<float>(loss, y, mu, dispersion), 1e-4);
      compare("SIMD float", evaluate_entry<Vec<float>>(loss, y, mu, dispersion), 1e-4);
    }
  });
}

void check_jets_close(const char* name, const Jet<double>& actual, const Jet<double>& expected,
                      double tolerance) {
  check_close(name, actual.value, expected.value, tolerance);
  check_close(name, actual.first, expected.first, tolerance);
  check_close(name, actual.second, expected.second, tolerance);
}

class HeapArena final : public Arena {
 public:
  void* allocate(size_t bytes) override { return blocks_.emplace_back(bytes / sizeof(double) + 1).data(); }

 private:
  std::vector<std::vector<double>> blocks_;
};

// The CPU sums these from a histogram, and a CUDA thread takes one entry at a time.
void check_count_terms(bool has_non_integers) {
  const std::vector<double> counts = {0,  1,    1,  0.4,  2.75, 7,   kNaN<double>, 30.5,
                                      31, 31.5, 32, 32.5, 33,   250, 1e4};
  const int64_t size = std::ssize(counts), start[] = {0, size};
  HeapArena arena;
  RML_ISA::CountHistogram histogram(size, arena);
  histogram.count(counts.data(), size, has_non_integers);
  for (const double alpha : {1e-7, 0.02, 3.0}) {
    set_context("alpha", alpha, "has_non_integers", has_non_integers);
    Jet<double> expected{};
    for (const double y : counts)
      expected = subtract_multiple(expected, -1.0, get_rising_factorial(y, alpha, has_non_integers));
    check_jets_close("rising factorial", RML_ISA::sum_rising_factorials(histogram, alpha), expected, 1e-11);
  }
  double actual = 0, expected = 0;
  KernelArguments<double> args{};
  args.config.has_non_integers = has_non_integers, args.minor_count = size, args.major_sums = &actual;
  RML_ISA::sum_count_constants(args, {Layout::dense, true, 0, 1, start, nullptr, counts.data()}, arena);
  for (const double y : counts) expected += get_count_constant(y, has_non_integers);
  check_close("count constants", actual, expected, 1e-13);
}

template <class F>
void check_logarithmic_zeros(const F& family, const LossCase& loss) {
  constexpr int kPackets = 7;
  std::vector<double> means(kPackets * Vec<double>::size);
  for (size_t n = 0; n < means.size(); ++n) means[n] = loss.means[n % loss.means.size()];
  for (const double dispersion : loss.dispersions) {
    set_context(loss.traits.name, "dispersion", dispersion);
    Jet<double> expected{};
    for (const double mu : means)
      expected = subtract_multiple(expected, -1.0, family.get_zero_dispersion_derivatives(mu, dispersion));
    check_jets_close("logarithmic zeros",
                     RML_ISA::sum_logarithmic_zeros<true>(means.data(), kPackets, dispersion), expected,
                     1e-11);
  }
}

}  // namespace
}  // namespace rml::testing

int main() {
  using namespace rml;
  using namespace rml::testing;
  for (const LossCase& loss : list_loss_cases()) {
    check_value_types(loss);
    visit_family<double>(loss.config.family, loss.config.power, 0, [&]<class F>(F family) {
      if constexpr (F::has_logarithmic_zero) check_logarithmic_zeros(family, loss);
    });
  }
  for (const bool has_non_integers : {false, true}) check_count_terms(has_non_integers);
  return report_results();
}
