#include "core/backend.hpp"

#include <numeric>
#include <vector>

namespace rml {

void Backend::fill_indices(ArrayView destination) {
  std::vector<double> indices(destination.rows);
  std::iota(indices.begin(), indices.end(), 0.0);
  upload(indices.data(), destination);
}

void Backend::sample_rows(ArrayView source, int64_t first, int64_t stride, double* host) {
  for (int64_t row = first; row < source.rows; row += stride, host += source.columns)
    read_row(source, row, host);
}

}  // namespace rml
