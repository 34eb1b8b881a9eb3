// Every op, on every layout, axis, precision and part of a hold-out. Ranks and options rotate between cases.
#include "losses/registry.hpp"
#include "tests/cuda_matrices.cuh"

namespace rml::cuda_tests {
namespace {

struct HostPass {
  KernelConfig config;
  Axis axis;
  std::string description;
  HostArray factor[2]{}, dispersion{}, dropout{}, poisson_weight{}, active_mask{}, trial{};
  HostArray linear_term{}, ridge{}, gram_weights{};
  std::vector<double> d{}, gram{}, weighted_gram{}, score_bias{};

  // Each row's solution, if the op has one, follows its sums.
  HostArray run(Data& data) const {
    Backend& backend = data.backend();
    std::vector<Array> arrays;
    const auto upload = [&](const HostArray& host) -> ArrayView {
      return arrays.emplace_back(host.upload(backend));
    };
    const auto allocate_poisoned = [&](int columns) {
      return HostArray{axis, data.size(axis), columns,
                       std::vector<double>(data.size(axis) * columns, std::nan(""))}
          .upload(backend);
    };
    const bool has_solution = config.op == Op::product || config.op == Op::least_squares;
    const Array sums = allocate_poisoned(get_sum_count(config, d.size())),
                solution = allocate_poisoned(has_solution ? d.size() : 0);
    data.run(
        {.config = config,
         .axis = axis,
         .model = {{upload(factor[kRows]), upload(factor[kColumns])},
                   d,
                   upload(dispersion),
                   upload(dropout),
                   upload(poisson_weight)},
         .penalties =
             {gram, weighted_gram, {}, score_bias, upload(linear_term), upload(ridge), upload(gram_weights)},
         .active_mask = upload(active_mask),
         .trial = upload(trial),
         .sums = sums,
         .solution = solution});
    const HostArray parts[] = {download_array(sums), download_array(solution)};
    HostArray result{axis, data.size(axis), parts[0].columns + parts[1].columns};
    for (int64_t row = 0; row < result.rows; ++row) {
      for (const HostArray& part : parts) {
        const auto first = part.values.begin() + row * part.columns;
        result.values.insert(result.values.end(), first, first + part.columns);
      }
    }
    // A family without a bound reports infinity, or 0 for a row without stored entries. Either is valid.
    if (config.op == Op::step_excess) std::ranges::replace(result.values, kInfinity, 0.0);
    return result;
  }
};

class PassTests {
 public:
  PassTests(Suite& suite, const MatrixCase& options, const TestMatrix& matrix, bool is_single)
      : suite_(suite),
        options_(options),
        is_single_(is_single),
        cpu_data_(suite.cpu->load(matrix.input(), matrix.get_layout_options(), is_single)),
        gpu_data_(suite.gpu->load(matrix.input(), matrix.get_layout_options(), true)) {
    if (is_single) return;
    create_pass(Op::moments, kRows).run(*gpu_data_);
    gpu_data_->promote_precision();
  }

  void run(Axis axis, Holdout::Part part) {
    // Each precision tests one kind of split.
    holdout_ = is_single_ ? Holdout{part, 12345, 1, 8, 3, 5} : Holdout{part, 12345, uint64_t{1} << 61};
    compare("moments", create_pass(Op::moments, axis));
    compare("count_constant", create_pass(Op::count_constant, axis));
    compare("product", create_pass(Op::product, axis));
    for (const auto& [name, solver] : kSolvers) test_least_squares(axis, name, solver);
    for (int family = 0; family < kFamilyCount; ++family) test_family(axis, static_cast<Family>(family));
  }

 private:
  bool draw_option(HostPass& pass, const char* name, double probability = 0.4) {
    const bool is_set = suite_.draw_uniform() < probability;
    if (is_set) pass.description += std::string(", ") + name;
    return is_set;
  }

  HostArray draw_parameter(Axis axis, double min, double max, double zero_fraction = 0) {
    return suite_.draw_array(cpu_data_->dimension(axis), 1, min, max, zero_fraction);
  }

  HostPass create_pass(Op op, Axis axis, Family family = {}) {
    constexpr int kRanks[] = {1, 3, 8, 16, 20, 32, 37, 70};
    const int rank = kRanks[int(suite_.draw_uniform(0, std::size(kRanks)))];
    KernelConfig config;
    config.op = op, config.family = family, config.power = 1.4, config.holdout = holdout_;
    config.mean_floor = 1e-12, config.residual_floor = 0.05, config.residual_clip = 3,
    config.min_dropout = 1e-3;
    config.has_non_integers = options_.has_non_integers;
    HostPass pass;
    pass.config = config, pass.axis = axis;
    pass.description = std::string(options_.name) + ", " + get_traits(family).name + ", axis " +
                       std::to_string(axis) + ", part " + std::to_string(int(holdout_.part)) + ", rank " +
                       std::to_string(rank);
    if (!needs_means(op)) return pass;
    for (const Axis side : {kRows, kColumns})
      pass.factor[side] = suite_.draw_array(cpu_data_->dimension(side), rank, 0.05, 1, rank > 8 ? 0.3 : 0);
    pass.d = suite_.draw_array({kRows, rank}, 1, 2.0 / rank, 6.0 / rank).values;
    return pass;
  }

  void compare(const char* op_name, const HostPass& pass, double tolerance_multiple = 1) {
    suite_.compare(
        name_group(op_name, is_single_), pass.description, tolerance_multiple * (is_single_ ? 1e-4 : 1e-10),
        [&](Backend& backend) { return pass.run(backend.uses_host_memory() ? *cpu_data_ : *gpu_data_); });
  }

  void test_least_squares(Axis axis, const char* solver_name, const Solver& solver) {
    HostPass pass = create_pass(Op::least_squares, axis);
    const int rank = pass.d.size();
    UpdateOptions& update = pass.config.update;
    update.solver = solver;
    pass.description += std::string(", ") + solver_name;
    // Without a ridge, rows with fewer entries than coordinates have no unique solution.
    const bool has_short_rows = options_.layout == Layout::implicit_missing ||
                                holdout_.part == Holdout::Part::test || options_.zeros != ObservedZeros::all;
    if (draw_option(pass, "L2", has_short_rows ? 1 : 0.4)) update.l2 = 1.5;
    if (draw_option(pass, "L1")) update.l1 = 0.2;
    if (draw_option(pass, "missing_weight")) update.missing_weight = 0.1;
    if (draw_option(pass, "ridge")) pass.ridge = draw_parameter(axis, 0, 2);
    if (draw_option(pass, "linear_term"))
      pass.linear_term = suite_.draw_array(cpu_data_->dimension(axis), rank, -1, 1);
    std::vector<double> gram(rank * rank, 0.1);
    for (int a = 0; a < rank; ++a) gram[a * rank + a] = 1 + a % 3;
    if (draw_option(pass, "gram")) pass.gram = gram;
    if (draw_option(pass, "weighted_gram"))
      pass.weighted_gram = gram, pass.gram_weights = draw_parameter(axis, 0, 2);
    // A row that misses this entry must not subtract Gram matrices.
    if (draw_option(pass, "dominant entry"))
      pass.factor[other(axis)].values[5 * rank] = 300, pass.d[0] = 1e-3;
    compare("least_squares", pass, 50);
  }

  HostPass create_family_pass(Op op, Axis axis, Family family) {
    HostPass pass = create_pass(op, axis, family);
    const FamilyTraits traits = get_traits(family);
    const bool is_along_dispersion = op == Op::dispersion_loss || op == Op::dispersion_derivatives ||
                                     op == Op::pearson || op == Op::mean_total;
    const Axis dispersion_axis =
        is_along_dispersion || draw_option(pass, "dispersion by major", 0.5) ? axis : other(axis);
    if (traits.has_dispersion) pass.dispersion = draw_parameter(dispersion_axis, 0.05, 1);
    const bool is_by_dropout = op == Op::dropout_derivatives;
    if (traits.is_count && draw_option(pass, "dropout", is_by_dropout ? 1 : 0.4))
      pass.dropout = draw_parameter(is_by_dropout || draw_option(pass, "by major", 0.5) ? axis : other(axis),
                                    0.05, 0.5, 0.4);
    const bool is_step = op == Op::linearize || op == Op::step_excess;
    if (traits.has_poisson_limit && op != Op::pearson && op != Op::huber && op != Op::mean_total &&
        draw_option(pass, "Poisson term")) {
      pass.poisson_weight = draw_parameter(dispersion_axis, 0, 0.5);
      pass.config.reports_poisson_term = !is_step;
    }
    if (draw_option(pass, "active_mask", 0.3)) pass.active_mask = draw_parameter(axis, 1, 1, 0.6);
    return pass;
  }

  void test_family(Axis axis, Family family) {
    const FamilyTraits traits = get_traits(family);
    if (traits.zero_term == ZeroTerm::impossible && options_.layout == Layout::implicit_zero) return;
    compare("loss", create_family_pass(Op::loss, axis, family));
    if (!traits.is_signed) compare("mean_total", create_family_pass(Op::mean_total, axis, family));
    if (traits.is_count)
      compare("dropout_derivatives", create_family_pass(Op::dropout_derivatives, axis, family));
    for (const auto& [op, name] : {std::pair{Op::pearson, "pearson"},
                                   {Op::dispersion_loss, "dispersion_loss"},
                                   {Op::dispersion_derivatives, "dispersion_derivatives"}}) {
      if (op != Op::pearson && !traits.has_dispersion) continue;
      HostPass pass = create_family_pass(op, axis, family);
      if (!pass.poisson_weight.rows && draw_option(pass, "outliers")) pass.config.outlier_threshold = 6;
      compare(name, pass);
    }
    HostPass huber = create_family_pass(Op::huber, axis, family);
    huber.config.huber_threshold = 1.345, huber.config.densifies = true;
    compare("huber", huber);
    test_step(Op::linearize, axis, family);
    test_step(Op::step_excess, axis, family);
  }

  void test_step(Op op, Axis axis, Family family) {
    HostPass pass = create_family_pass(op, axis, family);
    if (draw_option(pass, "Huber weights")) {
      pass.config.huber_threshold = 1.345, pass.config.densifies = true;
      if (!get_traits(family).is_signed && draw_option(pass, "score_bias", 0.6))
        pass.score_bias =
            suite_.draw_array({kRows, kBiasDispersions.node_count}, kBiasMeans.node_count, -0.1, 0).values;
    }
    if (draw_option(pass, "missing_weight")) pass.config.update.missing_weight = 0.1;
    if (draw_option(pass, "trial", op == Op::step_excess ? 1 : 0.4)) {
      pass.trial = pass.factor[axis];
      const int rank = pass.d.size();
      for (size_t n = 0; n < pass.trial.values.size(); ++n)
        pass.trial.values[n] *= pass.d[n % rank] * suite_.draw_uniform(0.2, 1) *
                                (n / rank % 7 == 0 ? 1e-3
                                 : n / rank % 2    ? 4
                                                   : 1);
    }
    compare(op == Op::linearize ? "linearize" : "step_excess", pass);
  }

  Suite& suite_;
  const MatrixCase& options_;
  const bool is_single_;
  const std::shared_ptr<Data> cpu_data_, gpu_data_;
  Holdout holdout_;
};

}  // namespace

void test_passes(Suite& suite) {
  for (const MatrixCase& options : kMatrixCases) {
    const TestMatrix matrix(suite, options);
    for (const bool is_single : {true, false}) {
      PassTests tests(suite, options, matrix, is_single);
      for (const Holdout::Part part : {Holdout::Part::all, Holdout::Part::train, Holdout::Part::test}) {
        for (const Axis axis : {kRows, kColumns}) tests.run(axis, part);
      }
    }
  }
}

}  // namespace rml::cuda_tests
