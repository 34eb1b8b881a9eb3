// Rank-2 alternating least squares, in one pass over the data for each iteration.
#include <optional>
#include <utility>

#include "clustering/moments.hpp"
#include "clustering/split.hpp"

namespace rml::clustering {
namespace {

// Maps dot products with two vectors to least-squares coefficients for the vectors divided by their scales.
class PairSolver {
 public:
  PairSolver(const Moments& fixed, bool is_nonnegative) : lower_bound_(is_nonnegative ? 0 : -kInfinity) {
    for (int a = 0; a < 2; ++a) {
      diagonal_.values[a] =
          fixed.compute_scale(a) / fixed.squared_norms.values[a] / fixed.compute_squared_sine();
      off_diagonal_.values[a] = diagonal_.values[a] * (fixed.cross / fixed.squared_norms.values[1 - a]);
    }
  }

  Pair operator()(Pair products) const {
    Pair x;
    for (int a = 0; a < 2; ++a)
      x.values[a] = std::max(lower_bound_, diagonal_.values[a] * products.values[a] -
                                               off_diagonal_.values[a] * products.values[1 - a]);
    return x;
  }

 private:
  double lower_bound_;
  Pair diagonal_, off_diagonal_;
};

// Pearson correlation over all elements of two normalized vector pairs. `products` is not normalized.
double compute_correlation(const Moments& x, const Moments& y, Pair products, int64_t rows) {
  double sum_x = 0, sum_y = 0, xx = 0, yy = 0, xy = 0;
  for (int a = 0; a < 2; ++a) {
    sum_x += x.sum.values[a] / x.compute_scale(a);
    sum_y += y.sum.values[a] / y.compute_scale(a);
    xx += x.squared_norms.values[a] / x.compute_scale(a) / x.compute_scale(a);
    yy += y.squared_norms.values[a] / y.compute_scale(a) / y.compute_scale(a);
    xy += products.values[a] / x.compute_scale(a) / y.compute_scale(a);
  }
  const double n = 2.0 * rows;
  return (xy - sum_x * sum_y / n) / std::sqrt((xx - sum_x * sum_x / n) * (yy - sum_y * sum_y / n));
}

// The factors are stored unnormalized, since PairSolver applies the scales at no cost.
class RankTwoAls {
 public:
  RankTwoAls(Subset& subset, const Pairs& start, bool is_nonnegative)
      : subset_(subset),
        is_nonnegative_(is_nonnegative),
        w_(start),
        h_(subset.size()),
        w_moments_(compute_moments(w_)) {}

  // Returns nullopt if a factor becomes zero or the two become parallel.
  std::optional<Split> run(double tolerance, int max_iterations) {
    for (int iteration = 1; w_moments_.is_full_rank(); ++iteration) {
      update_h();
      if (!h_moments_.is_full_rank()) break;
      if (!(1 - update_w() > tolerance) || iteration == max_iterations)
        return Split{compute_score_differences(), 0, iteration};
    }
    return std::nullopt;
  }

 private:
  void update_h() {
    const PairSolver solve(w_moments_, is_nonnegative_);
    std::vector<Moments> chunk_moments(subset_.chunk_count());
    subset_.compute_weighted_sums(products_, [&](int64_t position, int64_t chunk) {
      const Pair h = h_[position] = solve(subset_.dot(position, w_));
      chunk_moments[chunk].add(h);
      return h;
    });
    h_moments_ = {};
    for (const Moments& partial : chunk_moments) h_moments_.add(partial);
  }

  // Returns the correlation between the updated and the previous w.
  double update_w() {
    const PairSolver solve(h_moments_, is_nonnegative_);
    const int64_t rows = subset_.columns.rows();
    const Pair* const products = products_.data();
    Pair* const w = w_.data();
    Moments next;
    Pair dot_products{};
    for (int64_t row = 0; row < rows; ++row) {
      const Pair x = solve(products[row]);
      for (int a = 0; a < 2; ++a) dot_products.values[a] += x.values[a] * w[row].values[a];
      next.add(w[row] = x);
    }
    return compute_correlation(next, std::exchange(w_moments_, next), dot_products, rows);
  }

  std::vector<double> compute_score_differences() const {
    const int dominant = w_moments_.compute_scale(0) > w_moments_.compute_scale(1) ? 0 : 1,
              secondary = 1 - dominant;
    std::vector<double> v(h_.size());
    for (size_t position = 0; position < v.size(); ++position)
      v[position] = h_[position].values[dominant] / h_moments_.compute_scale(dominant) -
                    h_[position].values[secondary] / h_moments_.compute_scale(secondary);
    return v;
  }

  Subset& subset_;
  bool is_nonnegative_;
  Pairs w_, h_, products_;
  Moments w_moments_, h_moments_;
};

// Returns the column with the maximum norm, and the column with the minimum absolute cosine to it.
Pairs select_initial_columns(const Subset& subset) {
  int64_t max_norm_position = 0;
  for (int64_t position = 0; position < subset.size(); ++position) {
    if (subset.squared_norm(position) > subset.squared_norm(max_norm_position)) max_norm_position = position;
  }
  Pairs start(subset.columns.padded_rows());
  subset.add(max_norm_position, {1, 0}, start);
  std::vector<double> similarity(subset.size(), kInfinity);
  subset.for_each([&](int64_t position) {
    if (const double squared_norm = subset.squared_norm(position); squared_norm > 0)
      similarity[position] = std::abs(subset.dot(position, start).values[0]) / std::sqrt(squared_norm);
  });
  subset.add(std::ranges::min_element(similarity) - similarity.begin(), {0, 1}, start);
  return start;
}

}  // namespace

Split factorize_rank_two(Subset& subset, const SplitOptions& options) {
  const auto& [strategy, start, tolerance, max_iterations, is_nonnegative] = options;
  if (auto split = RankTwoAls(subset, start, is_nonnegative).run(tolerance, max_iterations))
    return std::move(*split);
  // A random start zeroes a factor if all columns lie on one side of it, which is common with few rows.
  const Pairs members = select_initial_columns(subset);
  if (auto split = RankTwoAls(subset, members, is_nonnegative).run(tolerance, max_iterations))
    return std::move(*split);
  // On negative data, the non-negative solution may be zero.
  if (auto split = RankTwoAls(subset, members, false).run(tolerance, 1)) return std::move(*split);
  return {std::vector<double>(subset.size())};
}

}  // namespace rml::clustering
