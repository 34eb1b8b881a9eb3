#include "svd/sparse_gram.hpp"

#include <algorithm>
#include <stdexcept>

namespace rml::svd {

SparseGram::PackedMatrix::PackedMatrix(const CompressedView& matrix, int64_t minor_count) {
  constexpr int64_t kChunkEntries = 1 << 13;
  const auto& [start, index, value] = matrix;
  if (start.empty() || start[0] != 0 || !std::ranges::is_sorted(start) ||
      start.back() > std::min(std::ssize(index), std::ssize(value)) ||
      std::ranges::any_of(index, [&](int32_t i) { return i < 0 || i >= minor_count; }))
    throw std::invalid_argument("the sparse matrix is malformed");
  product_.setZero(kWidth, std::ssize(start) - 1);
  entries_.reserve(start.back() + product_.cols());
  for (int64_t major = 0; major < product_.cols(); ++major) {
    if (start[major] == start[major + 1]) entries_.push_back({0, 0});
    for (int64_t e = start[major]; e < start[major + 1]; ++e)
      entries_.push_back({2 * uint32_t(index[e]), value[e]});
    entries_.back().packed_index += 1;
    if (std::ssize(entries_) - boundaries_.back().entry >= kChunkEntries || major + 1 == product_.cols())
      boundaries_.push_back({major + 1, std::ssize(entries_)});
  }
  if (boundaries_.size() % 2 == 0) boundaries_.push_back(boundaries_.back());
}

const SparseGram::Packets& SparseGram::PackedMatrix::multiply(const Packets& x, ThreadPool& pool) {
  pool.run(std::ssize(boundaries_) / 2, [&](int64_t task, int) {
    const Packet carry_mask[2] = {Packet::Ones(), Packet::Zero()};
    const auto add = [&, in = x.data()](const Entry*& next, float*& out, Packet& sum) {
      const Entry entry = *next++;
      const size_t is_last = entry.packed_index % 2;
      sum += entry.value * Packet::Map(in + size_t{entry.packed_index / 2} * kWidth);
      Packet::Map(out) = sum;
      sum *= carry_mask[is_last];
      out += is_last * kWidth;
    };
    // Each sum is a serial dependency chain, so two chunks are interleaved.
    const Boundary* const boundary = &boundaries_[2 * task];
    const Entry *first = entries_.data() + boundary[0].entry, *second = entries_.data() + boundary[1].entry;
    const Entry *const middle = second, *const end = entries_.data() + boundary[2].entry;
    float *first_out = product_.data() + boundary[0].major * kWidth,
          *second_out = product_.data() + boundary[1].major * kWidth;
    Packet first_sum = Packet::Zero(), second_sum = Packet::Zero();
    for (int64_t common_count = std::min(middle - first, end - second); common_count > 0; --common_count)
      add(first, first_out, first_sum), add(second, second_out, second_sum);
    while (first < middle) add(first, first_out, first_sum);
    while (second < end) add(second, second_out, second_sum);
  });
  return product_;
}

SparseGram::SparseGram(const CompressedView& rows, const CompressedView& columns)
    : rows_(rows, std::ssize(columns.start) - 1),
      columns_(columns, std::ssize(rows.start) - 1),
      x_(Packets::Zero(kWidth, std::ssize(columns.start) - 1)) {}

SparseGram::Vectors SparseGram::apply(const VectorsRef& x, ThreadPool& pool) {
  if (x.rows() > kWidth || x.cols() != x_.cols())
    throw std::invalid_argument("x must have at most WIDTH rows, and as many columns as the matrix");
  for (int64_t a = 0; a < x.rows(); ++a) x_.row(a) = x.row(a);
  return columns_.multiply(rows_.multiply(x_, pool), pool).topRows(x.rows());
}

}  // namespace rml::svd
