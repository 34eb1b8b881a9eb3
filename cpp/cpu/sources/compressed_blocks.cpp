#include "cpu/sources/compressed_blocks.hpp"

#include <atomic>
#include <cmath>
#include <numeric>
#include <utility>

#include <xsimd/xsimd.hpp>

#include "cpu/slices.hpp"

namespace rml {
namespace {

// Calls visit(minor, value) for each entry of row or column `major` that the sparse layout stores.
template <class Index, class Value, class Visitor>
void for_each_stored(const Input& input, const LayoutOptions& layout_options, int64_t major,
                     const Index* index, const Value* value, Visitor visit) {
  const bool stores_zeros =
      layout_options.layout == Layout::implicit_missing && layout_options.zeros != ObservedZeros::none;
  const bool stores_implicit_zeros = stores_zeros && layout_options.zeros == ObservedZeros::all;
  const bool stores_missing = layout_options.stores_missing;
  const int64_t begin = input.begin(major), end = input.begin(major + 1);
  int64_t next = 0;
  for (int64_t e = begin; e < end; ++e) {
    const int64_t minor = input.start ? index[e] : e - begin;
    if (stores_implicit_zeros) {
      for (; next < minor; ++next) visit(next, 0.0);
      ++next;
    }
    if (value[e] == 0 ? stores_zeros : stores_missing || value[e] == value[e]) visit(minor, value[e]);
  }
  for (; stores_implicit_zeros && next < input.minor_count; ++next) visit(next, 0.0);
}

template <class Value>
bool has_no_zero_or_nan(const Value* begin, const Value* end) {
  using V = xsimd::batch<Value>;
  typename V::batch_bool_type is_nonzero(true);
  for (; end - begin >= int64_t{V::size}; begin += V::size)
    is_nonzero = is_nonzero && abs(V::load_unaligned(begin)) > Value(0);
  return all(is_nonzero) && std::all_of(begin, end, [](Value y) { return std::abs(y) > 0; });
}

}  // namespace

template <class T>
void CompressedBlocks<T>::read(const Input& input, const LayoutOptions& layout_options, ThreadPool& pool,
                               int64_t first_major, InputArrays arrays) {
  layout_options_ = layout_options;
  minor_count_ = input.minor_count;
  start_.assign(input.major_count + 1, 0);
  if (layout_options.layout == Layout::dense) {
    read_dense(input, pool);
  } else if (!read_unfiltered(input, pool, arrays)) {
    read_filtered(input, pool);
  }
  build_blocks(first_major);
}

template <class T>
CompressedBlocks<T>::CompressedBlocks(const CompressedBlocks& transpose, ThreadPool& pool)
    : layout_options_(transpose.layout_options_),
      minor_count_(transpose.major_count()),
      start_(transpose.minor_count_ + 1) {
  layout_options_.layout == Layout::dense ? transpose_dense(transpose, pool)
                                          : transpose_sparse(transpose, pool);
  build_blocks(0);
}

template <class T>
void CompressedBlocks<T>::allocate_dense(ThreadPool& pool) {
  const int64_t stride = (minor_count_ + kMaxLanes - 1) / kMaxLanes * kMaxLanes;
  for (int64_t major = 0; major <= major_count(); ++major) start_[major] = major * stride;
  value_ = value_buffer_.resize(start_.back(), pool);
}

// Expects the entry count of each row or column in start_[major + 1].
template <class T>
void CompressedBlocks<T>::allocate_sparse(ThreadPool& pool) {
  std::partial_sum(start_.begin(), start_.end(), start_.begin());
  index_ = index_buffer_.resize(start_.back() + 1, pool);
  value_ = value_buffer_.resize(start_.back() + 1, pool);
}

template <class T>
void CompressedBlocks<T>::read_dense(const Input& input, ThreadPool& pool) {
  allocate_dense(pool);
  constexpr T missing = std::numeric_limits<T>::quiet_NaN();
  const double scale = 1 / layout_options_.data_scale;
  input.for_each_partition(pool, [&](int64_t, int64_t first, int64_t end, auto index, auto value) {
    for (int64_t major = first; major < end; ++major) {
      T* out = value_buffer_.data() + start_[major];
      const int64_t begin = input.begin(major), count = input.begin(major + 1) - begin;
      if (input.start) {
        std::fill_n(out, minor_count_, layout_options_.zeros == ObservedZeros::all ? 0 : missing);
        for (int64_t e = begin; e < begin + count; ++e) out[index[e]] = static_cast<T>(value[e] * scale);
      } else {
        for (int64_t e = 0; e < count; ++e) out[e] = static_cast<T>(value[begin + e] * scale);
      }
      if (layout_options_.zeros == ObservedZeros::none) std::replace(out, out + minor_count_, T(0), missing);
      std::fill(out + minor_count_, value_buffer_.data() + start_[major + 1], T(0));
    }
  });
}

// The common case, in one pass: the layout stores the input's entries and no others. Returns false at a
// stored zero or NaN.
template <class T>
bool CompressedBlocks<T>::read_unfiltered(const Input& input, ThreadPool& pool, InputArrays arrays) {
  if (!input.start ||
      (layout_options_.layout == Layout::implicit_missing && layout_options_.zeros == ObservedZeros::all))
    return false;
  const int64_t origin = input.begin(0), count = input.stored();
  const double scale = 1 / layout_options_.data_scale;
  const bool may_borrow = arrays == InputArrays::borrowed && count > 0;
  const bool borrows_indices = may_borrow && std::holds_alternative<const int32_t*>(input.index),
             borrows_values = may_borrow && std::holds_alternative<const T*>(input.value) && scale == 1;
  index_ = borrows_indices ? std::get<const int32_t*>(input.index) + origin
                           : index_buffer_.resize(count + 1, pool);
  value_ = borrows_values ? std::get<const T*>(input.value) + origin : value_buffer_.resize(count + 1, pool);
  std::atomic<bool> is_unfiltered = true;
  input.for_each_partition(pool, [&](int64_t, int64_t first, int64_t end, auto index, auto value) {
    const int64_t begin = input.begin(first), stop = input.begin(end);
    if (!is_unfiltered || !(input.stores_only_nonzeros || has_no_zero_or_nan(value + begin, value + stop)))
      return is_unfiltered.store(false);
    for (int64_t major = first + 1; major <= end; ++major) start_[major] = input.begin(major) - origin;
    if (!borrows_indices) std::copy(index + begin, index + stop, index_buffer_.data() + (begin - origin));
    if (borrows_values) return;
    std::transform(value + begin, value + stop, value_buffer_.data() + (begin - origin),
                   [scale](double y) { return static_cast<T>(y * scale); });
  });
  return is_unfiltered;
}

template <class T>
void CompressedBlocks<T>::read_filtered(const Input& input, ThreadPool& pool) {
  input.for_each_partition(pool, [&](int64_t, int64_t first, int64_t end, auto index, auto value) {
    for (int64_t major = first; major < end; ++major) {
      int64_t count = 0;
      for_each_stored(input, layout_options_, major, index, value, [&](int64_t, double) { ++count; });
      start_[major + 1] = count;
    }
  });
  allocate_sparse(pool);
  const double scale = 1 / layout_options_.data_scale;
  input.for_each_partition(pool, [&](int64_t, int64_t first, int64_t end, auto index, auto value) {
    int32_t* indices = index_buffer_.data() + start_[first];
    T* values = value_buffer_.data() + start_[first];
    for (int64_t major = first; major < end; ++major) {
      for_each_stored(input, layout_options_, major, index, value, [&](int64_t minor, double y) {
        *indices++ = static_cast<int32_t>(minor);
        *values++ = static_cast<T>(y * scale);
      });
    }
  });
}

template <class T>
void CompressedBlocks<T>::transpose_dense(const CompressedBlocks& source, ThreadPool& pool) {
  allocate_dense(pool);
  using V = xsimd::batch<T>;
  constexpr int64_t tile_size = kMaxLanes, lanes = V::size;
  const int64_t stride = start_[1], source_stride = source.start_[1];
  const int64_t block_size = tile_size * std::max<int64_t>(1, 4096 / minor_count_);
  pool.run((major_count() + block_size - 1) / block_size, [&](int64_t task, int) {
    const int64_t first = task * block_size, end = std::min(major_count(), first + block_size),
                  minor_count = minor_count_;
    const T* const in = source.value_;
    T* const out = value_buffer_.data();
    for (int64_t tile_offset = 0; tile_offset < minor_count; tile_offset += tile_size) {
      for (int64_t major = first; major < end; major += lanes) {
        for (int64_t minor = tile_offset; minor < tile_offset + tile_size; minor += lanes) {
          V tile[lanes];
          for (int64_t e = 0; e < lanes; ++e)
            tile[e] =
                minor + e < minor_count ? V::load_unaligned(in + (minor + e) * source_stride + major) : V(0);
          xsimd::transpose(tile, tile + lanes);
          for (int64_t l = 0; l < lanes; ++l) {
            if (major + l < end) tile[l].store_unaligned(out + (major + l) * stride + minor);
          }
        }
      }
    }
  });
}

// A counting sort. Each thread processes a range of the minor axis, with one cursor per major index.
template <class T>
void CompressedBlocks<T>::transpose_sparse(const CompressedBlocks& source, ThreadPool& pool) {
  const int64_t total = source.start_.back();
  const int64_t partition_count =
      std::clamp<int64_t>(std::min(total / major_count() / 4, total >> 15), 1, pool.size());
  std::vector<int64_t> partition_starts(partition_count + 1, minor_count_);
  for (int64_t partition = 0; partition < partition_count; ++partition) {
    partition_starts[partition] =
        std::ranges::lower_bound(source.start_, total / partition_count * partition) - source.start_.begin();
  }
  Buffer<int64_t> cursors;
  cursors.resize(partition_count * major_count(), pool);
  const int32_t* const source_index = source.index_;
  pool.run(partition_count, [&](int64_t partition, int) {
    int64_t* const counts = cursors.data() + partition * major_count();
    std::fill_n(counts, major_count(), 0);
    for (int64_t e = source.start_[partition_starts[partition]],
                 end = source.start_[partition_starts[partition + 1]];
         e < end; ++e)
      ++counts[source_index[e]];
  });
  // Each count becomes the offset of its partition within the row or column.
  Slices(major_count(), 1).run(pool, [&](int64_t, int64_t first, int64_t count, int) {
    for (int64_t partition = 0; partition < partition_count; ++partition) {
      int64_t* const counts = cursors.data() + partition * major_count();
      for (int64_t major = first; major < first + count; ++major)
        start_[major + 1] += std::exchange(counts[major], start_[major + 1]);
    }
  });
  allocate_sparse(pool);

  // Blocking the major axis keeps the scattered writes in cache, and allows polling for signals.
  std::vector<int64_t> next(source.start_);
  const int64_t row_block_count =
      std::clamp<int64_t>(std::min(major_count() / 2048, total / minor_count_ / 64), 1, 256);
  for (int64_t row_block = 1; row_block <= row_block_count; ++row_block) {
    const int64_t first_major = major_count() * (row_block - 1) / row_block_count,
                  end_major = major_count() * row_block / row_block_count;
    pool.run(partition_count, [&](int64_t partition, int) {
      int64_t* const cursor = cursors.data() + partition * major_count();
      for (int64_t major = first_major; major < end_major; ++major) cursor[major] += start_[major];
      int32_t* const index = index_buffer_.data();
      T* const value = value_buffer_.data();
      const T* const source_value = source.value_;
      for (int64_t minor = partition_starts[partition]; minor < partition_starts[partition + 1]; ++minor) {
        int64_t e = next[minor];
        for (const int64_t end = source.start_[minor + 1]; e < end && source_index[e] < end_major; ++e) {
          const int64_t position = cursor[source_index[e]]++;
          index[position] = static_cast<int32_t>(minor);
          value[position] = source_value[e];
        }
        next[minor] = e;
      }
    });
  }
}

// A block is one thread-pool task. Its major count is a multiple of kMaxLanes unless it reaches kMaxEntries
// or is the last. So that threads finish together, oversized blocks come first and the last ones are small.
template <class T>
void CompressedBlocks<T>::build_blocks(int64_t first_major) {
  blocks_.clear();
  constexpr int64_t kMaxMajorCount = 96, kMinTarget = 1 << 11, kMaxTarget = 1 << 15, kMaxEntries = 1 << 18;
  const int64_t total = start_.back();
  for (int64_t first = 0, end = 1; end <= major_count(); ++end) {
    const int64_t count = end - first, entries = start_[end] - start_[first];
    const int64_t target =
        std::clamp(std::min(total, 2 * (total - start_[first])) / 64, kMinTarget, kMaxTarget);
    if (end == major_count() || count == kMaxMajorCount ||
        entries >= (count % kMaxLanes ? kMaxEntries : target)) {
      blocks_.push_back({layout_options_.layout, layout_options_.stores_missing, first_major + first,
                         static_cast<int>(count), start_.data() + first, index_, value_});
      first = end;
    }
  }
  std::ranges::stable_partition(blocks_, [](const Block<T>& block) {
    return block.start[block.count] - block.start[0] > 2 * kMaxTarget;
  });
}

template class CompressedBlocks<float>;
template class CompressedBlocks<double>;

}  // namespace rml
