// How a matrix's entries are divided among warps. In this directory and in passes/, a *row* is an index of
// the major axis.
#pragma once

#include <vector>

#include "cuda/runtime/context.hpp"

namespace rml::cuda {

// The consecutive entries of one row that one warp processes. An empty row has one empty segment.
struct Segment {
  int64_t begin;
  int32_t count;
  int32_t row;
  int64_t slot;  // the index of its partial sums, or -1 if it is its row's only segment
};

// A row with several segments.
struct SplitRow {
  int64_t first_slot;
  int32_t slot_count;
  int32_t row;
};

// Consecutive rows, with their segments in device memory.
struct Batch {
  int64_t first_row, row_count;
  int64_t first_entry, entry_count;
  int64_t first_slot, slot_count;
  const Segment* segments;
  int64_t segment_count;
  const SplitRow* split_rows;
  int64_t split_row_count;
};

class Structure {
 public:
  // Row i has the entries from start[i] to start[i + 1], and start[0] is 0.
  Structure(Context& context, std::vector<int64_t> start);
  static std::shared_ptr<const Structure> create_dense(Context& context, int64_t row_count,
                                                       int64_t minor_count);

  int64_t row_count() const { return std::ssize(start_) - 1; }
  int64_t entry_count() const { return start_.back(); }
  const std::vector<int64_t>& start() const { return start_; }
  const int64_t* device_start() const { return device_start_.get(); }
  int64_t get_first_segment(int64_t row) const { return offsets_[row].segment; }

  Batch get_batch(int64_t first_row, int64_t end_row) const;
  Batch get_all_rows() const { return get_batch(0, row_count()); }
  // Batches of at least one row, whose temporary arrays otherwise take at most `max_bytes`.
  std::vector<Batch> split(int64_t bytes_per_row, int64_t bytes_per_entry, int64_t max_bytes) const;

 private:
  // The counts in all earlier rows.
  struct Offsets {
    int64_t segment, slot, split_row;
  };

  std::vector<int64_t> start_;
  std::vector<Offsets> offsets_;
  Buffer<int64_t> device_start_;
  Buffer<Segment> segments_;
  Buffer<SplitRow> split_rows_;
};

}  // namespace rml::cuda
