#pragma once

#include <vector>

#include "core/data.hpp"
#include "core/matrix.hpp"

namespace rml {

// Some of the columns of a matrix, stored as a matrix of their own.
struct ColumnBlock {
  std::shared_ptr<Data> data;
  Array columns;  // the index of each of them; absent if the block has all columns, in order
};

// A matrix that is assembled from blocks of columns, where a column in no block is missing. Its passes take
// the mean of entry (i, j) in block b to be
//
//   row_scales[b][i] * column_scale[j] * (the model's mean + offset[kRows] * offset[kColumns]').
//
// It changes only the factors that a block's passes see, so it works on any back end and keeps sparse blocks
// sparse. Op::product ignores the scales and the offset. A hold-out counts the columns block by block.
class MappedData final : public Data {
 public:
  MappedData(std::vector<ColumnBlock> blocks, int64_t column_count);

  void run(const Pass& pass) override;
  bool has_fused_newton_step() const override { return blocks_.front().data->has_fused_newton_step(); }
  bool is_single_precision() const override { return blocks_.front().data->is_single_precision(); }
  void promote_precision() override;

  size_t block_count() const { return blocks_.size(); }
  // The part of one block in the sums of a pass that updates no factor.
  Array compute_block_sums(size_t block, Pass pass);
  // Whether an update runs the block's own kernel. Otherwise Op::least_squares reports no sums.
  bool can_forward_update(Axis axis) const;

  // Each may be absent or empty.
  std::vector<Array> row_scales;
  Array column_scale, offset[2];
  Matrix score_bias;  // replaces that of the passes, which has one table for all terms of an update

 private:
  void run_block(size_t block, const Pass& pass);
  void run_split(const Pass& pass);

  std::vector<ColumnBlock> blocks_;
};

}  // namespace rml
