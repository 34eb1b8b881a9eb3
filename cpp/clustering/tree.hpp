#pragma once

#include <string>

#include "clustering/split.hpp"

namespace rml::clustering {

struct Node {
  std::string id;
  ColumnIndices members;  // ascending; empty once the node is split
  double separation = 0;
};

// Splits the columns recursively while both children have at least `min_samples` columns and, if `min_dist`
// is positive, a separation of at least `min_dist`. Returns all nodes in breadth-first order.
std::vector<Node> build_tree(const Columns& columns, const SplitOptions& options, int64_t min_samples,
                             double min_dist, ThreadPool& pool);

}  // namespace rml::clustering
