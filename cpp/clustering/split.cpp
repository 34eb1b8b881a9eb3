// Derives two clusters from a rank-2 factorization. The sign of v bisects a group that both factors fit
// equally well, so the clusters are refined by spherical 2-means: Hartigan moves that increase the summed
// norms of the two cluster sums.
#include "clustering/split.hpp"

#include <limits>

#include "clustering/moments.hpp"

namespace rml::clustering {
namespace {

class Partition {
 public:
  Partition(Subset& subset, std::vector<double> v) : subset_(subset) {
    state_ = {subset.columns.rows(), std::move(v), std::vector<double>(subset.size()), {}, {}, {}};
    for (int64_t position = 0; position < subset.size(); ++position) {
      state_.squared_norms[position] = subset.squared_norm(position);
      ++state_.count.values[state_.get_side(position)];
    }
    subset.compute_weighted_sums(sums_, [&](int64_t position, int64_t) {
      return state_.get_side(position) == 0 ? Pair{1, 0} : Pair{0, 1};
    });
    update_statistics();
  }

  const PartitionState& state() const { return state_; }
  bool has_distinct_centers() const { return 2 * (1 - cosine_) > kMinSquaredSine; }

  void refine(int max_rounds) {
    for (int round = 0; round < max_rounds && run_sweeps(select_candidates()); ++round) update_statistics();
  }

 private:
  using Candidate = std::pair<double, int64_t>;  // the negated improvement, and the position in the subset
  static constexpr double kMinImprovement = 1e-13;
  static constexpr double kCandidateMargin = 8;  // in multiples of the round's maximum improvement

  void update_statistics() {
    const Moments moments = compute_moments(sums_);
    cosine_ = moments.compute_cosine();
    state_.sum_squared_norms = moments.squared_norms;
    state_.dots.resize(subset_.size());
    improvements_.resize(subset_.size());
    subset_.for_each([&](int64_t position) {
      state_.dots[position] = subset_.dot(position, sums_);
      improvements_[position] = compute_improvement(position, state_.dots[position]);
    });
  }

  // Returns the squared norms of the two cluster sums after moving the column at `position`.
  Pair compute_squared_norms_after_move(int64_t position, Pair dots) const {
    const int current = state_.get_side(position);
    Pair after = state_.sum_squared_norms;
    after.values[current] =
        std::max(after.values[current] - 2 * dots.values[current] + state_.squared_norms[position], 0.0);
    after.values[1 - current] = std::max(
        after.values[1 - current] + 2 * dots.values[1 - current] + state_.squared_norms[position], 0.0);
    return after;
  }

  // Returns the objective's increase divided by the column's norm. The norms are not subtracted directly, to
  // avoid cancellation.
  double compute_improvement(int64_t position, Pair dots) const {
    const int current = state_.get_side(position);
    const double squared_norm = state_.squared_norms[position];
    if (squared_norm == 0 || state_.count.values[current] == 1) return -kInfinity;
    const Pair after = compute_squared_norms_after_move(position, dots);
    const auto sum_norms = [&](int a) {
      return std::sqrt(after.values[a]) + std::sqrt(state_.sum_squared_norms.values[a]);
    };
    const double increase = (2 * dots.values[1 - current] + squared_norm) / sum_norms(1 - current);
    return (increase - (2 * dots.values[current] - squared_norm) / sum_norms(current)) /
           std::sqrt(squared_norm);
  }

  // Returns the improving moves, best first, then moves that may become improving once those are applied.
  std::vector<Candidate> select_candidates() const {
    const double max_improvement = std::ranges::max(improvements_);
    if (!(max_improvement > kMinImprovement)) return {};
    std::vector<Candidate> candidates;
    int64_t improving_count = 0;
    for (int64_t position = 0; position < subset_.size(); ++position) {
      if (improvements_[position] > -kCandidateMargin * max_improvement)
        candidates.emplace_back(-improvements_[position], position);
      improving_count += improvements_[position] > kMinImprovement;
    }
    const int64_t count = std::min<int64_t>(candidates.size(), 2 * improving_count + subset_.size() / 32);
    std::nth_element(candidates.begin(), candidates.begin() + count, candidates.end());
    candidates.resize(count);
    std::sort(candidates.begin(), candidates.end());
    return candidates;
  }

  // Returns whether any column changed cluster.
  bool run_sweeps(const std::vector<Candidate>& candidates) {
    constexpr int kMaxSweeps = 3;
    int sweeps = 0;
    for (bool moved = true; moved && sweeps < kMaxSweeps; sweeps += moved) {
      moved = false;
      for (const auto& [loss, position] : candidates) moved |= try_move(position);
    }
    return sweeps > 0;
  }

  bool try_move(int64_t position) {
    const Pair dots = subset_.dot(position, sums_);
    if (!(compute_improvement(position, dots) > kMinImprovement)) return false;
    const double direction = state_.get_side(position) == 0 ? -1 : 1;
    state_.sum_squared_norms = compute_squared_norms_after_move(position, dots);
    subset_.add(position, {direction, -direction}, sums_);
    state_.count.values[0] += direction;
    state_.count.values[1] -= direction;
    double& v = state_.v[position];
    v = direction * std::max(std::abs(v), std::numeric_limits<double>::min());
    return true;
  }

  Subset& subset_;
  PartitionState state_;
  Pairs sums_;
  std::vector<double> improvements_;
  double cosine_;
};

}  // namespace

double compute_silhouette(const PartitionState& state) {
  double total = 0;
  for (int64_t position = 0; position < std::ssize(state.v); ++position) {
    if (state.squared_norms[position] == 0) continue;
    const auto compute_distance = [&](int side) {
      const double norm_product =
          std::sqrt(state.squared_norms[position]) * std::sqrt(state.sum_squared_norms.values[side]);
      return std::max(1 - state.dots[position].values[side] / norm_product, 0.0);
    };
    const double current_distance = compute_distance(state.get_side(position)),
                 other_distance = compute_distance(1 - state.get_side(position));
    if (current_distance != other_distance)
      total += (other_distance - current_distance) / std::max(current_distance, other_distance);
  }
  return total / state.v.size();
}

Split compute_bipartition(Subset& subset, const SplitOptions& options) {
  const Split fitted = factorize_rank_two(subset, options);
  Partition partition(subset, fitted.v);
  if (options.strategy.uses_refinement && partition.has_distinct_centers())
    partition.refine(options.max_iterations);
  if (!partition.has_distinct_centers()) return {std::vector<double>(subset.size()), 0, fitted.iterations};
  return {partition.state().v, options.strategy.separation(partition.state()), fitted.iterations};
}

}  // namespace rml::clustering
