// The fused update under any loss but squared error: for each row or column, a bounded Newton step with a
// backtracking line search.
#pragma once

#include "cpu/kernels/pivoting.hpp"
#include "cpu/kernels/zero_gradients.hpp"

namespace rml::RML_ISA {

template <class T>
class NewtonStep {
 public:
  NewtonStep(const KernelArguments<T>& args, const Block<T>& block, const StepTerms<T>& terms, Arena& arena)
      : args_(args),
        block_(block),
        terms_(terms),
        rank_(args.rank),
        penalty_(args.penalties, args.config.update, rank_, get_traits(args.config.family).is_signed),
        reader_(args, block, kBatchEntries, arena),
        hessian_(rank_, arena),
        point_(rank_, arena),
        solver_(rank_, arena),
        zero_gradients_(sum_zero_gradients(args, block, terms, arena)),
        entry_buffer_(allocate<T>(arena, reader_.get_max_packets() * lanes)),
        trial_(allocate<T>(arena, rank_)) {
    for (Problem& problem : batch_) {
      problem.x = allocate<T>(arena, rank_);
      problem.gradient = allocate<double>(arena, args.padded_rank);
      problem.linear_penalty = allocate<double>(arena, args.padded_rank);
      problem.active = allocate<int>(arena, rank_ + 1);
    }
    for (int next = 0; next < block.count;) next = update_batch(next);
  }

 private:
  static constexpr int lanes = kLanes<T>;
  static constexpr int64_t kBatchEntries = 4096;  // keeps a batch's tiles in cache

  struct Problem {
    MajorVector<T> major;
    const double* zero_gradient;
    T linear_scale;
    T* x;
    double* gradient;
    double* linear_penalty;  // the linear part of the penalties
    int* active;             // the coordinates that can move
    int active_count;
    double information;
    double barrier;  // the weight of the Dirichlet prior
    bool is_pending;
  };

  // Updates major indices from `next` on, one per lane of the solver. Returns the first unprocessed one.
  int update_batch(int next) {
    reader_.restart();
    reset_lanes();
    int count = 0;
    for (; count < lanes && next < block_.count && reader_.fits(next); ++count, ++next) {
      Problem& problem = batch_[count];
      problem.major = reader_.read(next);
      problem.zero_gradient = zero_gradients_ + next * args_.padded_rank;
      problem.linear_scale = get_linear_scale(args_, problem.major.index);
      problem.is_pending = true;
      load_coefficients(args_, problem.major.index, problem.x);
      penalty_.make_interior(problem.x);
      build_quadratic_model(count);
    }
    for (int step = 1; step_pending(count) && step < args_.config.update.max_newton_steps; ++step) {
      reset_lanes();
      for (int lane = 0; lane < count; ++lane) {
        if (batch_[lane].is_pending) build_quadratic_model(lane);
      }
    }
    for (int lane = 0; lane < count; ++lane) {
      const Problem& problem = batch_[lane];
      for (int a = 0; a < rank_; ++a) args_.solution[problem.major.index * rank_ + a] = problem.x[a];
    }
    return next;
  }

  void reset_lanes() {
    hessian_.reset();
    point_.size = rank_;
    point_.reset();
    point_.size = 0;
  }

  // Writes the lane's quadratic model, over its active coordinates.
  void build_quadratic_model(int lane) {
    Problem& problem = batch_[lane];
    const auto& [major_index, tile, entries] = problem.major;
    project(tile, entries.packets, problem.x, entries.mu);
    if (entries.weight || entries.score_bias) terms_.set_robust_terms(entries, args_.score_bias);
    problem.information = terms_.linearize(entries, problem.linear_scale, entry_buffer_);
    problem.major.entries.unset_linear = nullptr;  // later steps keep the tangent of the first
    std::memcpy(problem.gradient, problem.zero_gradient, args_.padded_rank * sizeof(double));
    add_weighted_sums<1>(tile, entries.packets, &entry_buffer_, &problem.gradient);
    if (penalty_.reweights_l1()) multiply_by_hessian(problem);
    problem.barrier = penalty_.add_gradient(major_index, problem.information, problem.x,
                                            problem.linear_penalty, problem.gradient);

    int count = 0;
    for (int a = 0; a < rank_; ++a) {
      problem.active[count] = a;
      count += (problem.x[a] > args_.config.update.solver.lower) | (problem.gradient[a] < 0);
    }
    problem.active_count = count;
    point_.size = max_value(point_.size, count);
    const LaneHessian<T> hessian = hessian_;
    for (int i = 0; i < count; ++i) {
      point_.x[i * lanes + lane] = problem.x[problem.active[i]];
      point_.gradient[i * lanes + lane] = problem.gradient[problem.active[i]];
    }
    if (penalty_.is_active()) write_penalty_hessian(problem, lane);
    const T* const curvature = entries.curvature;
    add_gram(
        tile, entries.packets, problem.active, count, [&](int64_t p) { return load(curvature, p); },
        [&](int i, int j, T part) { hessian(i, j, lane) += part; });
  }

  // Sets the linear penalty to the loss's Hessian times x, which is the input of the L1 reweighting.
  void multiply_by_hessian(const Problem& problem) const {
    const Entries<T>& entries = problem.major.entries;
    T* const weights = entry_buffer_;
    for (int64_t p = 0; p < entries.packets; ++p)
      store(weights, p, load(entries.curvature, p) * load(entries.mu, p));
    clear(problem.linear_penalty, args_.padded_rank);
    add_weighted_sums<1>(problem.major.tile, entries.packets, &weights, &problem.linear_penalty);
  }

  // Writes the lower triangle of a lane that holds zeros, over the active coordinates.
  void write_penalty_hessian(const Problem& problem, int lane) const {
    for (int i = 0; i < problem.active_count; ++i) {
      const int a = problem.active[i];
      for (int j = 0; penalty_.is_quadratic() && j <= i; ++j)
        hessian_(i, j, lane) = penalty_.get_hessian(problem.major.index, a, problem.active[j]);
      if (penalty_.has_barrier(problem.barrier, a))
        hessian_(i, i, lane) +=
            penalty_.get_barrier_curvature(problem.barrier, problem.x[a], problem.gradient[a]);
    }
  }

  // Returns whether any lane needs another step.
  bool step_pending(int count) {
    hessian_.mirror_lower_triangle(point_.size);
    solver_.solve(hessian_, point_, args_.config.update.solver);
    bool any_pending = false;
    for (int lane = 0; lane < count; ++lane) {
      Problem& problem = batch_[lane];
      if (!problem.is_pending) continue;
      const double decrease = run_line_search(problem, lane);
      problem.is_pending =
          needs_another_step(decrease, problem.information, args_.config.update.newton_tolerance);
      any_pending |= problem.is_pending;
    }
    return any_pending;
  }

  double get_value(const Problem& problem, const T* x, const T* mu) const {
    double poisson[kPoissonSums] = {};
    if (problem.major.entries.poisson_weight) terms_.add_poisson_term(problem.major.entries, mu, poisson);
    return get_family_value(problem, x, mu) + poisson[0] + poisson[1];
  }

  double get_family_value(const Problem& problem, const T* x, const T* mu) const {
    double value = terms_.get_value(problem.major.entries, problem.linear_scale, mu);
    for (int a = 0; a < rank_; ++a) value += problem.zero_gradient[a] * x[a];
    return value;
  }

  // Moves the coefficients towards the lane's solution. Returns a lower bound on the objective's decrease.
  double run_line_search(Problem& problem, int lane) {
    const auto& [major_index, tile, entries] = problem.major;
    T* const means = entry_buffer_;
    double before = kInfinity;  // until it is needed
    for (T length = 1; length > T(kMinStepLength); length = get_next_step_length(length)) {
      std::memcpy(trial_, problem.x, rank_ * sizeof(T));
      double predicted_decrease = 0;
      for (int i = 0; i < problem.active_count; ++i) {
        const int a = problem.active[i];
        trial_[a] = (1 - length) * problem.x[a] + length * point_.x[i * lanes + lane];
        predicted_decrease -= problem.gradient[a] * (double{trial_[a]} - problem.x[a]);
      }
      predicted_decrease -= penalty_.get_lasso_change(problem.x, trial_);
      const double penalty_excess = penalty_.get_excess(major_index, problem.barrier, problem.x, trial_);
      if (!(penalty_excess < kInfinity)) continue;
      project(tile, entries.packets, trial_, means);
      const auto bound = terms_.bound_step(entries, means);
      if (bound.collapses) continue;
      double rounding = get_rounding_allowance(kEpsilon<T>, problem.information);
      double decrease = predicted_decrease - bound.excess_bound - penalty_excess;
      if (!is_sufficient_decrease(decrease, predicted_decrease, rounding)) {
        if (before == kInfinity) before = get_value(problem, problem.x, entries.mu);
        decrease =
            before - get_value(problem, trial_, means) -
            penalty_.get_change(major_index, problem.barrier, problem.linear_penalty, problem.x, trial_);
        rounding += get_rounding_allowance(kEpsilon<T>, abs_value(before));
        if (!is_sufficient_decrease(decrease, predicted_decrease, rounding)) continue;
      }
      std::memcpy(problem.x, trial_, rank_ * sizeof(T));
      report_value(problem, means);
      return decrease;
    }
    report_value(problem, entries.mu);
    return 0;
  }

  void report_value(const Problem& problem, const T* mu) const {
    const KernelConfig& config = args_.config;
    if (!config.update.reports_loss) return;
    double* const sums =
        args_.major_sums + problem.major.index * (1 + config.reports_poisson_term * kPoissonSums);
    sums[0] = get_family_value(problem, problem.x, mu);
    if (!config.reports_poisson_term) return;
    clear(sums + 1, kPoissonSums);
    terms_.add_poisson_term(problem.major.entries, mu, sums + 1);
  }

  const KernelArguments<T>& args_;
  const Block<T>& block_;
  const StepTerms<T>& terms_;
  const int rank_;
  const StepPenalty penalty_;
  MajorReader<T> reader_;
  LaneHessian<T> hessian_;
  Point<T> point_;
  QuadraticSolver<T> solver_;
  Problem batch_[lanes];
  double* zero_gradients_;
  T *entry_buffer_, *trial_;
};

}  // namespace rml::RML_ISA
