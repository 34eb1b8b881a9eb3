#include "cpu/expansion/plan.hpp"

#include <algorithm>
#include <array>

#include "cpu/eigen_map.hpp"
#include "cpu/slices.hpp"
#include "losses/zero_interpolation.hpp"

namespace rml {
namespace {

constexpr double kMinExplicitCount = 1 << 20;  // fewer zeros take less time to evaluate than to plan for
constexpr double kOutlierFractions[] = {0, 1.0 / 128, 1.0 / 32, 1.0 / 16, 1.0 / 8};
constexpr double kMinMeanRange = 1e-6;  // keeps value / mean resolved at the nodes
// The derivative in a dropout of 0 needs as many nodes as the value at a small positive one.
constexpr double kMinPlannedDropout = 0.05;
// Larger counts determine their dispersion more precisely than the tolerance, and include few zeros.
constexpr double kMaxDispersedMean = 16;

// Costs are in scalar multiply-adds at the processor's peak rate.
constexpr double kIndexCost = 2400, kDegreeCost = 600, kZeroCost = 12, kInflatedZeroCost = 60;
// Power sums with more elements than these exceed the second-level cache, and the memory allowance.
constexpr double kMaxCachedSize = 1 << 16, kMaxPowerSumSize = 1 << 19;

bool is_dispersion_op(Op op) { return op == Op::dispersion_loss || op == Op::dispersion_derivatives; }
bool is_dropout_op(Op op) { return op == Op::loss || op == Op::dropout_derivatives; }

bool supports_expansion(const Pass& pass) {
  const KernelConfig& config = pass.config;
  return config.zero_tolerance > 0 && get_traits(config.family).is_count && !pass.trial &&
         config.holdout.part == Holdout::Part::all &&
         (needs_zero_gradients(config.op) || is_dispersion_op(config.op) || is_dropout_op(config.op));
}

// The secondary indices that are expanded, and the bound on the means that they give.
struct Inliers {
  double max_norm = 0, max_dropout = 0;
  double fraction = 0;
  Vector peaks;  // of each factor
};

struct Candidate {
  Inliers inliers;
  int max_node_count = 0, dropout_node_count = 1;
  double cost = kInfinity;
};

struct NodeCounts {
  int mean, dropout;
};

class Planner {
 public:
  Planner(const Pass& pass, Axis primary_axis)
      : pass_(pass),
        model_(pass.model),
        rank_(model_.rank()),
        primary_(primary_axis),
        secondary_(other(primary_axis)),
        d_(Vector::Map(model_.d.data(), rank_)),
        samples_{draw_sample(kRows), draw_sample(kColumns)} {
    factor_means_.setZero(rank_);
    for (const int64_t index : samples_[secondary_].indices)
      factor_means_ += map_matrix(model_.factor[secondary_]).row(index) / samples_[secondary_].size();
    factor_means_ = factor_means_.array().max(1e-30);
    norm_weights_ = factor_means_.cwiseInverse();
  }

  bool is_valid() const {
    return samples_[kRows].size() > 0 && samples_[kColumns].size() > 0 && factor_means_.allFinite();
  }
  bool has_secondary_dropout() const { return model_.dropout && model_.dropout.axis == secondary_; }
  double get_zero_cost() const { return 2 * rank_ + (model_.dropout ? kInflatedZeroCost : kZeroCost); }

  // The cheapest node counts with that fraction of outliers by norm, and likewise by dropout. With
  // `excludes_dropout`, every secondary index with a positive dropout is an outlier.
  Candidate evaluate(double outlier_fraction, bool excludes_dropout) const {
    Candidate best{select_inliers(outlier_fraction, excludes_dropout)};
    const Sample& sample = samples_[primary_];
    double histogram[kMaxNodeCount + 2][kMaxNodeCount + 2] = {};
    for (const int64_t index : sample.indices) {
      const NodeCounts counts = count_nodes(index, get_max_mean(index, best.inliers), best.inliers);
      histogram[counts.mean][counts.dropout] += sample.population / sample.size();
    }
    const double secondary_count = samples_[secondary_].population;
    const double inlier_count = best.inliers.fraction * secondary_count;
    const int set_count = pass_.axis == primary_ ? 1 : count_zero_terms(pass_.config);
    // The second derivative in nb's dispersion is cubic in the mean.
    const int min_node_count = needs_zero_gradients(pass_.config.op) ? 1 : 3;
    for (int dropout_nodes = 1; dropout_nodes <= (best.inliers.max_dropout > 0 ? kMaxNodeCount : 1);
         ++dropout_nodes) {
      double cost = sample.population * secondary_count * get_zero_cost();
      for (int nodes = 1; nodes <= kMaxNodeCount; ++nodes) {
        const double index_cost = get_index_cost(nodes, set_count * dropout_nodes);
        for (int required = 1; required <= dropout_nodes; ++required)
          cost += histogram[nodes][required] * (index_cost - inlier_count * get_zero_cost());
        const double total = cost + inlier_count * index_cost;
        if (nodes < min_node_count || !(total < best.cost)) continue;
        best.cost = total, best.max_node_count = nodes, best.dropout_node_count = dropout_nodes;
      }
    }
    return best;
  }

  // Classifies all indices. The bounds are recomputed, since the candidate's hold only for the sample.
  void write_plan(const Candidate& candidate, ExpansionPlan& plan, ThreadPool& pool) const {
    plan.max_node_count = candidate.max_node_count, plan.dropout_node_count = candidate.dropout_node_count;
    plan.max_dropout = candidate.inliers.max_dropout;
    Inliers inliers = candidate.inliers;
    inliers.peaks = classify_secondary(inliers, plan, pool);
    plan.factor_scales[secondary_] = (inliers.peaks.array() > 1e-300).select(inliers.peaks.cwiseInverse(), 0);
    plan.factor_scales[primary_] = inliers.peaks.cwiseProduct(d_);

    const int64_t size = model_.factor[primary_].rows;
    plan.node_counts[primary_].resize(size), plan.max_means.resize(size);
    const int extra_nodes = !needs_zero_gradients(pass_.config.op);  // for the derivatives in the parameters
    Slices(size, rank_).run(pool, [&](int64_t, int64_t begin, int64_t count, int) {
      for (int64_t index = begin; index < begin + count; ++index) {
        plan.node_counts[primary_][index] = 0;
        if (!is_active(primary_, index)) continue;
        const NodeCounts counts =
            count_nodes(index, plan.max_means[index] = get_max_mean(index, inliers), inliers);
        if (counts.mean > plan.max_node_count || counts.dropout > plan.dropout_node_count) continue;
        plan.node_counts[primary_][index] =
            std::clamp(counts.mean + extra_nodes, 1 + 2 * extra_nodes, plan.max_node_count);
      }
    });
  }

 private:
  struct Sample {
    std::vector<int64_t> indices;
    double population = 0;

    double size() const { return static_cast<double>(indices.size()); }
  };

  bool is_active(Axis axis, int64_t index) const {
    return axis != pass_.axis || !pass_.active_mask || pass_.active_mask.data[index] != 0;
  }

  // Evenly spaced among the active indices.
  Sample draw_sample(Axis axis) const {
    const int64_t size = model_.factor[axis].rows;
    const bool is_masked = axis == pass_.axis && pass_.active_mask;
    const int64_t population = is_masked ? (map_values(pass_.active_mask) != 0).count() : size;
    const int64_t stride = std::clamp<int64_t>(population / 256, 1, 61);
    Sample sample{{}, static_cast<double>(population)};
    for (int64_t index = 0, position = 0; index < size; index += is_masked ? 1 : stride) {
      if (!is_masked || (is_active(axis, index) && position++ % stride == 0)) sample.indices.push_back(index);
    }
    return sample;
  }

  const double* get_row(Axis axis, int64_t index) const { return model_.factor[axis].data + index * rank_; }

  static double get_parameter(ArrayView parameter, Axis axis, int64_t index, double absent_value) {
    return parameter && parameter.axis == axis ? parameter.data[index] : absent_value;
  }

  // The L1 norm of a secondary row, with each factor divided by its mean.
  double get_norm(int64_t index) const {
    const double* const row = get_row(secondary_, index);
    double norm = 0;
    for (int a = 0; a < rank_; ++a) norm += row[a] * norm_weights_[a];
    return norm;
  }

  // Updates `peaks` if the secondary index is an inlier, and returns whether it is.
  bool add_if_inlier(int64_t index, const Inliers& inliers, double* peaks) const {
    if (!(get_norm(index) <= inliers.max_norm) ||
        !(get_parameter(model_.dropout, secondary_, index, 0) <= inliers.max_dropout))
      return false;
    const double* const row = get_row(secondary_, index);
    for (int a = 0; a < rank_; ++a) peaks[a] = std::max(peaks[a], row[a]);
    return true;
  }

  Inliers select_inliers(double outlier_fraction, bool excludes_dropout) const {
    const Sample& sample = samples_[secondary_];
    std::vector<double> values(sample.indices.size());
    const auto get_quantile = [&](auto get_value) {
      std::ranges::transform(sample.indices, values.begin(), get_value);
      const auto quantile = values.end() - 1 - static_cast<int64_t>(outlier_fraction * sample.size());
      std::ranges::nth_element(values, quantile);
      return *quantile;
    };
    Inliers inliers{get_quantile([&](int64_t index) { return get_norm(index); }), 0, 0, Vector::Zero(rank_)};
    if (!excludes_dropout)
      inliers.max_dropout = get_quantile([&](int64_t index) { return model_.dropout.data[index]; });
    for (const int64_t index : sample.indices)
      inliers.fraction += add_if_inlier(index, inliers, inliers.peaks.data()) / sample.size();
    return inliers;
  }

  // Returns the peaks.
  Vector classify_secondary(const Inliers& inliers, ExpansionPlan& plan, ThreadPool& pool) const {
    const int64_t size = model_.factor[secondary_].rows;
    plan.node_counts[secondary_].resize(size);
    const Slices slices(size, rank_);
    Matrix peaks = Matrix::Zero(slices.count(), rank_ + 8);  // padded against false sharing
    slices.run(pool, [&](int64_t slice, int64_t begin, int64_t count, int) {
      for (int64_t index = begin; index < begin + count; ++index) {
        const bool is_inlier =
            is_active(secondary_, index) && add_if_inlier(index, inliers, &peaks(slice, 0));
        plan.node_counts[secondary_][index] = is_inlier ? plan.max_node_count : 0;
      }
    });
    return peaks.leftCols(rank_).colwise().maxCoeff();
  }

  // An upper bound on the means of a primary index among the inliers: the smaller of two Hölder bounds.
  double get_max_mean(int64_t index, const Inliers& inliers) const {
    const double* const row = get_row(primary_, index);
    double peak_bound = 0, max_part = 0;
    for (int a = 0; a < rank_; ++a) {
      peak_bound += row[a] * d_[a] * inliers.peaks[a];
      max_part = std::max(max_part, row[a] * d_[a] * factor_means_[a]);
    }
    return std::max(std::min(peak_bound, max_part * inliers.max_norm), kMinMeanRange);
  }

  NodeCounts count_nodes(int64_t index, double max_mean, const Inliers& inliers) const {
    const KernelConfig& config = pass_.config;
    const ZeroGradientForm form =
        get_zero_gradient_form(config.family, get_parameter(model_.dispersion, primary_, index, 1));
    if (is_dispersion_op(config.op) && form.alpha > 0 && max_mean > kMaxDispersedMean)
      return {kMaxNodeCount + 1, 1};
    double dropout = get_parameter(model_.dropout, primary_, index, inliers.max_dropout);
    if (model_.dropout && is_dropout_op(config.op)) dropout = std::max(dropout, kMinPlannedDropout);
    if (inliers.max_dropout == 0)
      return {count_mean_nodes(form, max_mean, dropout, config.zero_tolerance), 1};
    const double tolerance = config.zero_tolerance / 2;
    // The Poisson term is linear in the dropout, and needs two nodes.
    return {count_mean_nodes(form, max_mean, dropout, tolerance / kLebesgueConstant),
            std::max(count_dropout_nodes(form, max_mean, inliers.max_dropout, tolerance), 2)};
  }

  double get_index_cost(int node_count, int set_count) const {
    double monomial_count = 1;
    for (int degree = 1; degree < node_count; ++degree) monomial_count *= double(rank_ + degree) / degree;
    const double size = monomial_count * rank_ * set_count;
    if (size > kMaxPowerSumSize) return kInfinity;
    return kIndexCost + 4 * monomial_count + set_count * node_count * kDegreeCost +
           size * (size > kMaxCachedSize ? 3 : 1.5);
  }

  const Pass& pass_;
  const ModelView& model_;
  const int rank_;
  const Axis primary_, secondary_;
  const Vector d_;
  const Sample samples_[2];
  Vector factor_means_, norm_weights_;
};

}  // namespace

bool ExpansionPlan::select(const Pass& pass, double explicit_count, ThreadPool& pool) {
  if (explicit_count < kMinExplicitCount || !supports_expansion(pass)) return false;
  const ModelView& model = pass.model;
  // The dispersion and the Poisson weights share an axis.
  primary_axis = (model.dispersion       ? model.dispersion
                  : model.poisson_weight ? model.poisson_weight
                                         : model.dropout)
                     .axis;
  const Planner planner(pass, primary_axis);
  if (!planner.is_valid()) return false;
  constexpr int64_t fraction_count = std::size(kOutlierFractions);
  std::array<Candidate, 2 * fraction_count> candidates;
  pool.run(fraction_count * (1 + planner.has_secondary_dropout()), [&](int64_t index, int) {
    candidates[index] = planner.evaluate(kOutlierFractions[index % fraction_count], index < fraction_count);
  });
  const Candidate& best = *std::ranges::min_element(candidates, {}, &Candidate::cost);
  // An explicit sweep must also exclude the stored entries.
  if (!(best.cost < 1.2 * explicit_count * planner.get_zero_cost())) return false;
  planner.write_plan(best, *this, pool);
  return true;
}

}  // namespace rml
