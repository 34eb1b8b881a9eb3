// For every registered family, the update that sums over terms agrees with the fused kernel for one term.
#include <deque>
#include <functional>
#include <random>

#include "cpu/backend.hpp"
#include "fit/arrays.hpp"
#include "fit/split_update.hpp"
#include "tests/loss_cases.hpp"

namespace rml::testing {
namespace {

constexpr int kMajorCount = 21, kMinorCount = 75, kRank = 5;

// An update of the row factor, in host memory.
struct Problem {
  Problem(const LossCase& loss, Layout layout, bool is_single_precision)
      : config(loss.config), layout(layout), is_single_precision(is_single_precision) {
    config.op = Op::newton_step;
    options.reports_loss = !loss.admits_zeros || loss.traits.zero_term != ZeroTerm::concave;
    // Without weights, the fused kernel gets squared error only with its zeros written out.
    config.densifies = loss.traits.is_signed;
    x = (draw(kMajorCount, kRank).array() - 0.2).max(0) * 3, x.col(0).array() += 0.1;
    fixed = draw(kMinorCount, kRank).array().cube();
    d = draw(kRank, 1).array() + 0.5;
    const Matrix means = draw(kMajorCount, kRank).array().square().matrix() * fixed.transpose();
    values = means.unaryExpr([&](double mu) {
      const double u = draw_uniform();
      return u < 0.1 ? kNaN<double> : u < 0.5 && loss.admits_zeros ? 0 : std::ceil(8 * mu * draw_uniform());
    });
    if (loss.traits.has_dispersion)
      dispersion = loss.dispersions[0] * (0.5 + 0.5 * draw(kMajorCount, 1).array());
  }

  double draw_uniform() { return (generator() + 0.5) / 4294967296.0; }
  Matrix draw(int rows, int columns) {
    return Matrix::NullaryExpr(rows, columns, [&] { return draw_uniform(); });
  }

  std::mt19937 generator{1};
  KernelConfig config;
  Layout layout;
  bool is_single_precision;
  UpdateOptions options;
  Matrix values, x, fixed;
  Vector d;
  Matrix dispersion, dropout, poisson_weight;  // per row, or per column if they have kMinorCount rows
  Matrix gram, weighted_gram, dirichlet_rates, score_bias, linear_term, ridge, gram_weights;
};

struct Result {
  Matrix solution, sums;
};

// Holds the back end's copies of a problem's arrays.
class Session {
 public:
  explicit Session(const Problem& problem) : problem_(problem), d_(problem.d) {}

  // The term of the columns from `first` on. With `transposes`, they are the rows of its data.
  Term make_term(int first = 0, int count = kMinorCount, bool transposes = false) {
    const Axis axis = transposes ? kColumns : kRows;
    const Matrix& values = matrices_.emplace_back(problem_.values.middleCols(first, count));
    const Input input{axis, kMajorCount, count, nullptr, static_cast<const int32_t*>(nullptr), values.data()};
    const LayoutOptions layout{problem_.layout, problem_.layout != Layout::implicit_missing,
                               ObservedZeros::all, 1};
    data_.push_back(backend_->load(input, layout, problem_.is_single_precision));
    const auto add_parameter = [&](const Matrix& host) {
      return host.rows() == kMinorCount ? add_array(other(axis), host.middleRows(first, count))
                                        : add_array(axis, host);
    };
    ModelView model{.factor = {},
                    .d = to_span(d_),
                    .dispersion = add_parameter(problem_.dispersion),
                    .dropout = add_parameter(problem_.dropout),
                    .poisson_weight = add_parameter(problem_.poisson_weight)};
    model.factor[axis] = add_array(axis, problem_.x),
    model.factor[other(axis)] = add_parameter(problem_.fixed);
    return {*data_.back(), problem_.config, axis, model};
  }

  ArrayView add_array(Axis axis, const Matrix& host) {
    return host.size() > 0 ? ArrayView(arrays_.emplace_back(upload(*backend_, axis, host))) : ArrayView{};
  }

  Result update(const std::vector<Term>& terms, bool forces_split) {
    const Problem& p = problem_;
    const PenaltyArrays penalties{to_span(p.gram),
                                  to_span(p.weighted_gram),
                                  to_span(p.dirichlet_rates),
                                  to_span(p.score_bias),
                                  add_array(kRows, p.linear_term),
                                  add_array(kRows, p.ridge),
                                  add_array(kRows, p.gram_weights)};
    Array solution(*backend_, {kRows, kMajorCount}, kRank);
    const Array sums = forces_split ? run_split_update(terms, p.options, penalties, solution)
                                    : update_factor(terms, p.options, penalties, solution);
    return {download(solution), download(sums)};
  }

 private:
  const Problem& problem_;
  const Vector d_;
  const std::shared_ptr<Backend> backend_ = std::make_shared<CpuBackend>(2);
  std::deque<Matrix> matrices_;
  std::deque<Array> arrays_;
  std::vector<std::shared_ptr<Data>> data_;
};

void check_same_update(const char* name, const Result& actual, const Result& expected,
                       const Problem& problem) {
  const double tolerance = problem.is_single_precision ? 1e-3 : 1e-10;
  check_close(name, (actual.solution - expected.solution).norm(), 0, tolerance, expected.solution.norm());
  if (problem.options.reports_loss)
    check_close(name, (actual.sums - expected.sums).norm(), 0, tolerance, expected.sums.norm());
}

void check_problem(const Problem& problem) {
  Session session(problem);
  Term term = session.make_term();
  const Result fused = session.update({term}, false);
  check("the update moves the factor", (fused.solution - problem.x * problem.d.asDiagonal()).norm() > 0.1);

  // Unweighted squared error needs no explicit zeros in the split update.
  const auto make_term = [&](int first, int count, bool transposes, double weight) {
    Term result = session.make_term(first, count, transposes);
    result.config.densifies &= problem.config.huber_threshold > 0;
    result.weight = weight;
    return result;
  };
  check_same_update("one term", session.update({make_term(0, kMinorCount, false, 1)}, true), fused, problem);
  check_same_update(
      "weighted terms",
      session.update({make_term(0, kMinorCount, false, 0.25), make_term(0, kMinorCount, false, 0.75)}, false),
      fused, problem);
  if (problem.config.holdout.part != Holdout::Part::all) return;  // the hash depends on the indices

  // The second part is transposed, and has a different d, which its fixed factor compensates.
  constexpr int kBoundary = 30, kRest = kMinorCount - kBoundary;
  Term second = make_term(kBoundary, kRest, true, 1);
  const Vector scales = Vector::LinSpaced(kRank, 0.5, 2), d = problem.d.cwiseProduct(scales);
  second.model.d = to_span(d);
  second.model.factor[kRows] =
      session.add_array(kRows, problem.fixed.bottomRows(kRest) * scales.cwiseInverse().asDiagonal());
  check_same_update("partitioned columns", session.update({make_term(0, kBoundary, false, 1), second}, false),
                    fused, problem);
}

void add_quadratic_penalties(Problem& p) {
  const Matrix root = p.draw(kRank, kRank);
  p.gram = 0.1 * root * root.transpose(), p.weighted_gram = root.transpose() * root;
  p.gram_weights = 0.1 * p.draw(kMajorCount, 1), p.ridge = p.draw(kMajorCount, 1);
  p.linear_term = p.draw(kMajorCount, kRank);
  p.options.l2 = 0.2;
}

void add_huber_weights(Problem& p) {
  p.config.huber_threshold = 1.2, p.config.densifies = true, p.config.residual_floor = 0.05;
  p.score_bias = 0.02 * p.draw(kBiasDispersions.node_count, kBiasMeans.node_count);
  p.options.reports_loss = false, p.options.max_newton_steps = 3;
}

struct Variant {
  const char* name;
  std::function<void(Problem&)> apply;
};

std::vector<Variant> list_variants(const FamilyTraits& traits) {
  std::vector<Variant> variants = {
      {"default", [](Problem&) {}},
      {"distant start", [](Problem& p) { p.x *= 30; }},
      {"repeats", [](Problem& p) { p.options.max_newton_steps = 4, p.options.newton_tolerance = 1e-5; }},
      {"L1", [](Problem& p) { p.options.l1 = 0.3; }},
      {"quadratic penalties", add_quadratic_penalties},
      {"upper bound", [](Problem& p) { p.x = p.x.cwiseMin(0.6), p.options.solver.upper = 1; }},
      {"coordinate descent", [](Problem& p) { p.options.solver.method = Solver::Method::descent; }},
      {"Dirichlet prior",
       [](Problem& p) {
         p.dirichlet_rates = p.draw(kRank, 1), p.options.dirichlet_weight = 0.4,
         p.options.max_newton_steps = 2;
       }},
      {"hold-out", [](Problem& p) { p.config.holdout = {Holdout::Part::train, 7, ~uint64_t{0} / 5}; }},
      {"Huber weights", add_huber_weights}};
  if (traits.is_signed) {
    variants.push_back(
        {"lasso", [](Problem& p) { p.options.solver.lower = -kInfinity, p.options.solver.lasso = 0.5; }});
    variants.push_back({"least squares", [](Problem& p) {
                          add_quadratic_penalties(p);
                          p.config.op = Op::least_squares, p.config.densifies = false;
                          p.options.l1 = 0.3, p.options.missing_weight = 0.2, p.options.reports_loss = false;
                        }});
  }
  if (traits.has_dispersion)
    variants.push_back({"dispersion per column", [](Problem& p) {
                          p.dispersion = p.dispersion(0) * (0.5 + 0.5 * p.draw(kMinorCount, 1).array());
                        }});
  if (traits.is_count) {
    variants.push_back({"dropout", [](Problem& p) {
                          p.dropout = (p.draw(kMinorCount, 1).array() - 0.5).max(0);
                          p.options.reports_loss = false, p.options.max_newton_steps = 2;
                        }});
  }
  if (traits.has_poisson_limit) {
    variants.push_back({"Poisson limit", [](Problem& p) { p.dispersion.topRows(9).setConstant(1e-14); }});
    variants.push_back({"Poisson term", [](Problem& p) { p.poisson_weight = p.draw(kMajorCount, 1); }});
  }
  return variants;
}

void check_invalid_weights_throw(const LossCase& loss) {
  const Problem problem(loss, Layout::dense, false);
  Session session(problem);
  for (const double weight : {-1.0, 0.0, kInfinity, kNaN<double>}) {
    set_context("weight", weight);
    Term term = session.make_term();
    term.weight = weight;
    bool has_thrown = false;
    try {
      session.update({term}, false);
    } catch (const std::invalid_argument&) {
      has_thrown = true;
    }
    check("an invalid weight throws", has_thrown);
  }
}

}  // namespace
}  // namespace rml::testing

int main() {
  using namespace rml;
  using namespace rml::testing;
  for (const LossCase& loss : list_loss_cases()) {
    for (const Layout layout : {Layout::dense, Layout::implicit_zero, Layout::implicit_missing}) {
      if (layout == Layout::implicit_zero && !loss.admits_zeros) continue;
      for (const Variant& variant : list_variants(loss.traits)) {
        for (const bool is_single_precision : {false, true}) {
          set_context(loss.traits.name, loss.config.power, variant.name, "layout", int(layout),
                      is_single_precision ? "float" : "double");
          Problem problem(loss, layout, is_single_precision);
          variant.apply(problem);
          check_problem(problem);
        }
      }
    }
  }
  check_invalid_weights_throw(list_loss_cases().front());
  return report_results();
}
