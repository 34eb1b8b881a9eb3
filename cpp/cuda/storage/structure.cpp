#include "cuda/storage/structure.hpp"

#include <algorithm>
#include <ranges>

#include "cuda/runtime/transfer.hpp"

namespace rml::cuda {
namespace {

// Enough segments to balance the load, and few enough that their partial Hessians stay small.
int64_t get_max_segment_length(int64_t entry_count) {
  constexpr int64_t kTargetSegmentCount = 1 << 14, kMinLength = 256, kMaxLength = 1 << 13;
  return std::clamp(entry_count / kTargetSegmentCount, kMinLength, kMaxLength);
}

}  // namespace

Structure::Structure(Context& context, std::vector<int64_t> start) : start_(std::move(start)) {
  const int64_t max_length = get_max_segment_length(entry_count());
  std::vector<Segment> segments;
  std::vector<SplitRow> split_rows;
  segments.reserve(row_count() + entry_count() / max_length);
  offsets_.reserve(start_.size());
  int64_t slot = 0;
  for (int32_t row = 0; row < row_count(); ++row) {
    offsets_.push_back({std::ssize(segments), slot, std::ssize(split_rows)});
    const int64_t begin = start_[row], end = start_[row + 1];
    if (end - begin <= max_length) {
      segments.push_back({begin, int32_t(end - begin), row, -1});
      continue;
    }
    const int64_t length = round_up(divide_up(end - begin, divide_up(end - begin, max_length)), 32);
    split_rows.push_back({slot, int32_t(divide_up(end - begin, length)), row});
    for (int64_t first = begin; first < end; first += length)
      segments.push_back({first, int32_t(std::min(length, end - first)), row, slot++});
  }
  offsets_.push_back({std::ssize(segments), slot, std::ssize(split_rows)});
  device_start_ = upload_values<int64_t>(context, start_);
  segments_ = upload_values<Segment>(context, segments);
  split_rows_ = upload_values<SplitRow>(context, split_rows);
}

std::shared_ptr<const Structure> Structure::create_dense(Context& context, int64_t row_count,
                                                         int64_t minor_count) {
  std::vector<int64_t> start(row_count + 1);
  for (int64_t row = 0; row <= row_count; ++row) start[row] = row * minor_count;
  return std::make_shared<Structure>(context, std::move(start));
}

Batch Structure::get_batch(int64_t first_row, int64_t end_row) const {
  const Offsets &first = offsets_[first_row], &end = offsets_[end_row];
  return {.first_row = first_row,
          .row_count = end_row - first_row,
          .first_entry = start_[first_row],
          .entry_count = start_[end_row] - start_[first_row],
          .first_slot = first.slot,
          .slot_count = end.slot - first.slot,
          .segments = segments_.get() + first.segment,
          .segment_count = end.segment - first.segment,
          .split_rows = split_rows_.get() + first.split_row,
          .split_row_count = end.split_row - first.split_row};
}

std::vector<Batch> Structure::split(int64_t bytes_per_row, int64_t bytes_per_entry, int64_t max_bytes) const {
  std::vector<Batch> batches;
  for (int64_t first = 0; first < row_count(); first += batches.back().row_count) {
    const auto ends = std::views::iota(first + 1, row_count() + 1);
    const auto is_within_limit = [&](int64_t end) {
      const Batch batch = get_batch(first, end);
      return (batch.row_count + batch.slot_count) * bytes_per_row + batch.entry_count * bytes_per_entry <=
             max_bytes;
    };
    const int64_t count = std::ranges::partition_point(ends, is_within_limit) - ends.begin();
    batches.push_back(get_batch(first, first + std::max<int64_t>(count, 1)));
  }
  return batches;
}

}  // namespace rml::cuda
