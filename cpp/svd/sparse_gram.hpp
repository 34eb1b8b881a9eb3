#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/matrix.hpp"
#include "support/thread_pool.hpp"

namespace rml::svd {

struct CompressedView {
  std::span<const int64_t> start;
  std::span<const int32_t> index;
  std::span<const float> value;
};

// x -> x A'A for up to kWidth vectors, where A's rows and columns are so short that their loop overhead would
// dominate a back-end pass. The entries form one array, with no branch at the end of a row or column.
class SparseGram {
 public:
  static constexpr int kWidth = 4;
  using Vectors = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using VectorsRef = Eigen::Ref<const Vectors>;

  SparseGram(const CompressedView& rows, const CompressedView& columns);
  Vectors apply(const VectorsRef& x, ThreadPool& pool);

 private:
  using Packet = Eigen::Array<float, kWidth, 1>;
  using Packets = Eigen::Array<float, kWidth, Eigen::Dynamic>;

  class PackedMatrix {
   public:
    PackedMatrix(const CompressedView& matrix, int64_t minor_count);
    const Packets& multiply(const Packets& x, ThreadPool& pool);

   private:
    struct Entry {
      uint32_t packed_index;  // 2 * minor index, plus 1 for the last entry of a row or column
      float value;
    };
    struct Boundary {
      int64_t major, entry;
    };

    std::vector<Entry> entries_;
    std::vector<Boundary> boundaries_{{0, 0}};  // each task processes two chunks
    Packets product_;
  };

  PackedMatrix rows_, columns_;
  Packets x_;
};

}  // namespace rml::svd
