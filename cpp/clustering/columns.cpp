#include "clustering/columns.hpp"

#include <cmath>

#include "cpu/dispatch.hpp"
#include "cpu/sources/compressed_blocks.hpp"

RML_DECLARE_PER_INSTRUCTION_SET(rml::clustering::Kernels, clustering_kernels)

namespace rml::clustering {

Columns::Columns(const Input& input, const ValueStats& stats, ThreadPool& pool)
    : rows_(input.axis == kRows ? input.major_count : input.minor_count) {
  const Kernels& kernels = RML_SELECT_FOR_INSTRUCTION_SET(clustering_kernels);
  const bool is_dense = 2 * stats.nonzeros > input.major_count * input.minor_count;
  const bool is_exact_as_float = std::holds_alternative<const float*>(input.value) ||
                                 (!stats.has_non_integers && stats.max_abs <= 0x1p24);
  if (is_exact_as_float) {
    kernels_ = is_dense ? kernels.dense_float : kernels.sparse_float;
    read_columns<float>(input, is_dense, pool);
  } else {
    kernels_ = is_dense ? kernels.dense_double : kernels.sparse_double;
    data_scale_ = std::ldexp(1.0, std::clamp(std::ilogb(stats.max_abs), -1000, 1000));
    read_columns<double>(input, is_dense, pool);
  }
}

template <class T>
void Columns::read_columns(const Input& input, bool is_dense, ThreadPool& pool) {
  const LayoutOptions layout_options{is_dense ? Layout::dense : Layout::implicit_zero, false,
                                     ObservedZeros::all, data_scale_};
  auto blocks = std::make_shared<CompressedBlocks<T>>(input, layout_options, pool);
  if (input.axis == kRows) blocks = std::make_shared<CompressedBlocks<T>>(*blocks, pool);
  storage_ = blocks;
  columns_.resize(input.axis == kRows ? input.minor_count : input.major_count);
  squared_norms_.resize(columns_.size());
  pool.run(std::ssize(blocks->blocks()), [&](int64_t task, int) {
    const Block<T>& block = blocks->blocks()[task];
    for (int l = 0; l < block.count; ++l) {
      const int64_t begin = block.start[l], column = block.first + l;
      columns_[column] = {is_dense ? nullptr : block.index + begin, block.value + begin,
                          block.start[l + 1] - begin};
      squared_norms_[column] = kernels_.squared_norm(columns_[column]);
    }
  });
}

int64_t Columns::estimate_cost(std::span<const int32_t> members) const {
  int64_t total = 0;
  for (const int32_t column : members) total += estimate_cost(column);
  return total;
}

void Columns::compute_mean(std::span<const int32_t> members, double* mean) const {
  Pairs sums(padded_rows());
  for (const int32_t column : members) add(column, {1, 0}, sums.data());
  const double size = std::max<double>(members.size(), 1);
  for (int64_t row = 0; row < rows_; ++row) mean[row] = sums[row].values[0] / size * data_scale_;
}

}  // namespace rml::clustering
