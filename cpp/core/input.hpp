#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <variant>

#include "core/kernel_config.hpp"
#include "core/value_stats.hpp"
#include "support/thread_pool.hpp"

namespace rml {

// A non-owning view of the caller's matrix, whose major axis is `axis`.
struct Input {
  Axis axis;
  int64_t major_count, minor_count;
  const int64_t* start;  // null if dense
  std::variant<const int32_t*, const int64_t*> index;
  std::variant<const float*, const double*> value;
  bool stores_only_nonzeros = false;  // if true, no stored value is zero or NaN

  int64_t begin(int64_t major) const { return start ? start[major] : major * minor_count; }
  int64_t stored() const { return begin(major_count) - begin(0); }

  Input slice(int64_t first, int64_t end) const {
    Input result = *this;
    result.major_count = end - first;
    if (start) {
      result.start += first;
    } else {
      std::visit([&](auto& values) { values += begin(first); }, result.value);
    }
    return result;
  }

  // The partitions of the major axis do not depend on the thread count.
  int64_t partition_count() const {
    return std::clamp<int64_t>(stored() >> 16, 1, std::max<int64_t>(major_count, 1));
  }
  int64_t get_partition_start(int64_t partition) const { return major_count * partition / partition_count(); }

  // Calls visitor(partition, first_major, end_major, index, value).
  template <class Visitor>
  void for_each_partition(ThreadPool& pool, Visitor visitor) const {
    pool.run(partition_count(), [&](int64_t partition, int) {
      std::visit(
          [&](auto indices, auto values) {
            visitor(partition, get_partition_start(partition), get_partition_start(partition + 1), indices,
                    values);
          },
          index, value);
    });
  }
};

// Which of the input's zeros are observed. The others are missing values, like NaN.
enum class ObservedZeros { all, stored, none };

// Returns the same holdout for a submatrix that starts at index `first` along `axis`.
Holdout offset_holdout(Holdout holdout, Axis axis, int64_t first);

[[noreturn]] void throw_malformed(const std::string& cause);
// These throw std::invalid_argument if a sparse matrix has an offset or index out of range.
void check_indptr(const Input& input, int64_t array_size);
// Held-out values count as zeros, so that no decision based on the statistics depends on them.
ValueStats compute_value_stats(const Input& input, const Holdout& holdout, ThreadPool& pool);

}  // namespace rml
