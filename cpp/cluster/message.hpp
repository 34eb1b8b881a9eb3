// The encoding of commands and replies. Values are copied byte for byte, so both ends must be the same
// version on the same byte order.
#pragma once

#include <cstring>
#include <optional>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "core/array_view.hpp"
#include "cpu/slices.hpp"
#include "support/memory.hpp"

namespace rml::cluster {

using Bytes = std::span<const std::byte>;

class Writer {
 public:
  Bytes get_bytes() const { return {memory_.data(), size_}; }

  // Returns the new bytes, which are uninitialized.
  std::byte* extend(size_t count) {
    if (size_ + count > memory_.size()) {
      Memory larger(std::max(2 * memory_.size(), size_ + count + kExtraBytes));
      std::copy_n(memory_.data(), size_, larger.data());
      memory_ = std::move(larger);
    }
    size_ += count;
    return memory_.data() + size_ - count;
  }

  template <class... T>
  void write(const T&... values) {
    static_assert((std::is_trivially_copyable_v<T> && ...));
    (std::memcpy(extend(sizeof(T)), &values, sizeof(T)), ...);
  }

  template <class T>
  void write_span(std::span<const T> values) {
    write(uint64_t{values.size()});
    std::ranges::copy(std::as_bytes(values), extend(values.size_bytes()));
  }

 private:
  static constexpr size_t kExtraBytes = 1024;
  Memory memory_;
  size_t size_ = 0;
};

class Reader {
 public:
  explicit Reader(Bytes bytes) : bytes_(bytes) {}

  bool is_empty() const { return bytes_.empty(); }

  const std::byte* consume(size_t count) {
    if (count > bytes_.size()) throw std::length_error("a message between client and worker is truncated");
    const std::byte* const data = bytes_.data();
    bytes_ = bytes_.subspan(count);
    return data;
  }

  template <class T>
  T read() {
    static_assert(std::is_trivially_copyable_v<T>);
    T value;
    std::memcpy(&value, consume(sizeof(T)), sizeof(T));
    return value;
  }

  template <class T>
  std::vector<T> read_vector() {
    const size_t byte_count = read<uint64_t>() * sizeof(T);
    const std::byte* const data = consume(byte_count);
    std::vector<T> values(byte_count / sizeof(T));
    std::copy_n(data, byte_count, reinterpret_cast<std::byte*>(values.data()));
    return values;
  }

 private:
  Bytes bytes_;
};

// The indices of the rows that a message holds; nullopt means all.
using RowSelection = std::optional<std::vector<int64_t>>;

// Encodes the values as float if `allows_rounding`, or if that is lossless.
void write_rows(Writer&, ArrayView source, const RowSelection&, bool allows_rounding, ThreadPool&);
// Sets `destination` to the sum, in order, of one array from each reader. Unselected rows are 0.
void read_rows(std::span<Reader>, ArrayView destination, const RowSelection&, ThreadPool&);

inline void read_rows(Reader& reader, ArrayView destination, ThreadPool& pool) {
  read_rows({&reader, 1}, destination, {}, pool);
}

// Of an array in host memory.
inline ArrayView slice_rows(ArrayView array, int64_t begin, int64_t end) {
  return {array.data + begin * array.columns, array.axis, end - begin, array.columns};
}

}  // namespace rml::cluster
