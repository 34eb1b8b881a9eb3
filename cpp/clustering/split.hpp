#pragma once

#include "clustering/subset.hpp"

namespace rml::clustering {

// A bipartition of a subset. Side 0 holds the columns with v > 0.
struct PartitionState {
  int64_t rows;
  std::vector<double> v, squared_norms;  // per column
  Pairs dots;                            // of each column with the sum of each side
  Pair sum_squared_norms, count;         // per side

  int get_side(int64_t position) const { return v[position] > 0 ? 0 : 1; }
};

// The steps of a split that depend on the compatibility mode.
struct ClusteringStrategy {
  bool uses_refinement;
  double (*separation)(const PartitionState&);
};

// Returns the mean silhouette, using cosine distances to the two centers.
double compute_silhouette(const PartitionState& state);
constexpr ClusteringStrategy kDefaultStrategy{true, compute_silhouette};

struct SplitOptions {
  ClusteringStrategy strategy;
  Pairs start;  // the initial w, zero-padded
  double tolerance;
  int max_iterations;
  bool is_nonnegative;
};

struct Split {
  std::vector<double> v;  // all 0 if the columns are parallel
  double separation = 0;
  int iterations = 0;
};

// Sets v to the difference between each column's two scores: the dominant factor's minus the other's.
Split factorize_rank_two(Subset& subset, const SplitOptions& options);
Split compute_bipartition(Subset& subset, const SplitOptions& options);

}  // namespace rml::clustering
