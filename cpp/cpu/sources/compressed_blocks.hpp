#pragma once

#include <vector>

#include "core/layout_options.hpp"
#include "cpu/kernel_arguments.hpp"
#include "support/memory.hpp"

namespace rml {

// Borrowed indices and values are used without a copy if their type and layout allow it. They must outlive
// the blocks.
enum class InputArrays { copied, borrowed };

// The matrix compressed along one major axis, in the layout that the kernels read.
template <class T>
class CompressedBlocks {
 public:
  CompressedBlocks() = default;
  CompressedBlocks(const Input& input, const LayoutOptions& layout_options, ThreadPool& pool,
                   InputArrays arrays = InputArrays::copied) {
    read(input, layout_options, pool, 0, arrays);
  }
  // Constructs the transpose.
  CompressedBlocks(const CompressedBlocks& transpose, ThreadPool& pool);

  // Replaces the contents on the calling thread, reusing the buffers if their capacity suffices. Major
  // indices start at `first_major`, and the input's arrays are borrowed.
  const std::vector<Block<T>>& read_partition(const Input& input, const LayoutOptions& layout_options,
                                              int64_t first_major) {
    ThreadPool serial_pool(1);
    read(input, layout_options, serial_pool, first_major, InputArrays::borrowed);
    return blocks_;
  }

  const std::vector<Block<T>>& blocks() const { return blocks_; }

 private:
  int64_t major_count() const { return std::ssize(start_) - 1; }
  void read(const Input& input, const LayoutOptions& layout_options, ThreadPool& pool, int64_t first_major,
            InputArrays arrays);
  void allocate_dense(ThreadPool& pool);
  void allocate_sparse(ThreadPool& pool);
  void read_dense(const Input& input, ThreadPool& pool);
  bool read_unfiltered(const Input& input, ThreadPool& pool, InputArrays arrays);
  void read_filtered(const Input& input, ThreadPool& pool);
  void transpose_dense(const CompressedBlocks& source, ThreadPool& pool);
  void transpose_sparse(const CompressedBlocks& source, ThreadPool& pool);
  void build_blocks(int64_t first_major);

  LayoutOptions layout_options_{};
  int64_t minor_count_ = 0;
  std::vector<int64_t> start_;
  const int32_t* index_ = nullptr;  // these two point to the buffers or to the input's arrays
  const T* value_ = nullptr;
  Buffer<int32_t> index_buffer_;
  Buffer<T> value_buffer_;
  std::vector<Block<T>> blocks_;
};

}  // namespace rml
