#pragma once

#include <bit>
#include <cmath>

#include "clustering/columns.hpp"

namespace rml::clustering {

// Parallel passes over a subset of the columns. The chunk boundaries do not depend on the thread count.
class Subset {
 public:
  Subset(const Columns& columns, std::span<const int32_t> members, ThreadPool& pool)
      : columns(columns), members(members), pool_(pool) {
    const int64_t cost = columns.estimate_cost(members),
                  count = compute_chunk_count(cost, columns.padded_rows());
    for (int64_t position = 0, cumulative_cost = 0; position < size();
         cumulative_cost += columns.estimate_cost(members[position++])) {
      if (cumulative_cost * count >= cost * std::ssize(chunk_starts_)) chunk_starts_.push_back(position);
    }
    chunk_starts_.push_back(size());
  }

  const Columns& columns;
  const std::span<const int32_t> members;

  // Each chunk has its own per-row accumulator, so its cost must be large relative to `rows`.
  static int64_t compute_chunk_count(int64_t cost, int64_t rows) {
    const int64_t max_chunks = std::min(static_cast<int64_t>(std::sqrt(cost / rows) / 2), cost >> 15);
    return std::bit_floor<uint64_t>(std::clamp<int64_t>(max_chunks, 1, 64));
  }

  int64_t size() const { return std::ssize(members); }
  int64_t chunk_count() const { return std::ssize(chunk_starts_) - 1; }
  double squared_norm(int64_t position) const { return columns.squared_norm(members[position]); }
  Pair dot(int64_t position, const Pairs& rows) const { return columns.dot(members[position], rows.data()); }
  void add(int64_t position, Pair weights, Pairs& rows) const {
    columns.add(members[position], weights, rows.data());
  }

  // Calls visit(position) for each column, in parallel.
  template <class Visit>
  void for_each(Visit visit) const {
    pool_.run(chunk_count(), [&](int64_t chunk, int) {
      for (int64_t position = chunk_starts_[chunk]; position < chunk_starts_[chunk + 1]; ++position)
        visit(position);
    });
  }

  // Sets `sums` to two weighted sums of the columns. If `get_weights(position, chunk)` reads the column, it
  // is still cached when it is added.
  template <class Weights>
  void compute_weighted_sums(Pairs& sums, Weights get_weights) {
    partial_sums_.resize(chunk_count() - 1);
    pool_.run(chunk_count(), [&](int64_t chunk, int) {
      Pairs& chunk_sums = chunk ? partial_sums_[chunk - 1] : sums;
      chunk_sums.assign(columns.padded_rows(), Pair{});
      for (int64_t position = chunk_starts_[chunk]; position < chunk_starts_[chunk + 1]; ++position)
        add(position, get_weights(position, chunk), chunk_sums);
    });
    if (!partial_sums_.empty()) add_partial_sums(sums);
  }

 private:
  void add_partial_sums(Pairs& sums) const {
    const int64_t rows = columns.rows(),
                  row_block_count = std::clamp<int64_t>(rows * chunk_count() >> 14, 1, chunk_count());
    pool_.run(row_block_count, [&](int64_t row_block, int) {
      for (const Pairs& partial : partial_sums_) {
        for (int64_t row = rows * row_block / row_block_count, end = rows * (row_block + 1) / row_block_count;
             row < end; ++row) {
          for (int a = 0; a < 2; ++a) sums[row].values[a] += partial[row].values[a];
        }
      }
    });
  }

  ThreadPool& pool_;
  std::vector<int64_t> chunk_starts_;
  std::vector<Pairs> partial_sums_;
};

}  // namespace rml::clustering
