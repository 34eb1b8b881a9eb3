#pragma once

#include <algorithm>
#include <cstdint>

#include "cpu/kernel_arguments.hpp"
#include "support/thread_pool.hpp"

namespace rml {

// Partitions a factor's rows. The boundaries, and so sums over slices, do not depend on the thread count.
class Slices {
 public:
  Slices(int64_t rows, int rank) : rows_(rows) {
    const int64_t min_size = std::max<int64_t>(8192 / rank, (rows + kMaxSlices - 1) / kMaxSlices);
    size_ = (min_size / kMaxLanes + 1) * kMaxLanes;
  }

  int64_t count() const { return (rows_ + size_ - 1) / size_; }

  // Calls visitor(slice, first_row, row_count, worker).
  template <class Visitor>
  void run(ThreadPool& pool, Visitor visitor) const {
    pool.run(count(), [&](int64_t slice, int worker) {
      visitor(slice, slice * size_, std::min(size_, rows_ - slice * size_), worker);
    });
  }

 private:
  static constexpr int64_t kMaxSlices = 64;
  int64_t rows_, size_;
};

}  // namespace rml
