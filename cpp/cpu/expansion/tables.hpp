#pragma once

#include <vector>

#include "cpu/expansion/arguments.hpp"

namespace rml {

// Indexed by the node count, from 1 to kMaxNodeCount.
const InterpolationRule* get_interpolation_rules();

class MonomialTable {
 public:
  // Returns a layout with at least the degrees below `degree_count`. It is valid until the next call.
  MonomialLayout get_layout(int rank, int degree_count);

 private:
  void build(int rank, int degree_count);

  int rank_ = 0, degree_count_ = 0;
  std::vector<int32_t> offsets_, prefix_counts_;
  std::vector<double> multinomials_;
};

}  // namespace rml
