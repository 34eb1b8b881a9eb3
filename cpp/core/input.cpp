#include "core/input.hpp"

#include <stdexcept>

namespace rml {

Holdout offset_holdout(Holdout holdout, Axis axis, int64_t first) {
  (axis == kRows ? holdout.row_offset : holdout.column_offset) += first;
  return holdout;
}

void throw_malformed(const std::string& cause) {
  throw std::invalid_argument("the sparse matrix is malformed: " + cause);
}

void check_indptr(const Input& input, int64_t array_size) {
  if (input.start[0] != 0) throw_malformed("indptr does not start at 0");
  if (!std::is_sorted(input.start, input.start + input.major_count + 1)) throw_malformed("indptr decreases");
  if (input.stored() > array_size) throw_malformed("indptr points past the end of its indices or data");
}

}  // namespace rml
