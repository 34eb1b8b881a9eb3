#include "cluster/message.hpp"

namespace rml::cluster {
namespace {

int64_t count_selected(ArrayView array, const RowSelection& selection) {
  return selection ? std::ssize(*selection) : array.rows;
}

// Calls visitor(the offset in the message, values, count) for contiguous ranges of the selected rows.
template <class Visitor>
void for_each_range(ArrayView array, const RowSelection& selection, ThreadPool& pool, Visitor visitor) {
  const int64_t width = array.columns;
  Slices(count_selected(array, selection), array.columns)
      .run(pool, [&](int64_t, int64_t begin, int64_t count, int) {
        if (!selection) return visitor(begin * width, array.data + begin * width, count * width);
        for (int64_t index = begin; index < begin + count; ++index)
          visitor(index * width, array.data + (*selection)[index] * width, width);
      });
}

template <class T>
void encode_values(const double* __restrict values, int64_t count, std::byte* __restrict bytes) {
  for (int64_t i = 0; i < count; ++i) {
    const T value = static_cast<T>(values[i]);
    std::memcpy(bytes + i * sizeof(T), &value, sizeof(T));
  }
}

template <class T>
void decode_values(const std::byte* __restrict bytes, int64_t count, bool adds, double* __restrict values) {
  for (int64_t i = 0; i < count; ++i) {
    T value;
    std::memcpy(&value, bytes + i * sizeof(T), sizeof(T));
    values[i] = adds ? values[i] + value : value;
  }
}

bool is_exact_in_float(ArrayView array, const RowSelection& selection, ThreadPool& pool) {
  std::atomic<bool> is_exact = true;
  for_each_range(array, selection, pool, [&](int64_t, const double* values, int64_t count) {
    if (is_exact && !std::all_of(values, values + count, [](double value) { return float(value) == value; }))
      is_exact = false;
  });
  return is_exact;
}

}  // namespace

void write_rows(Writer& writer, ArrayView source, const RowSelection& selection, bool allows_rounding,
                ThreadPool& pool) {
  const bool is_float = allows_rounding || is_exact_in_float(source, selection, pool);
  const size_t value_size = is_float ? sizeof(float) : sizeof(double);
  writer.write(is_float);
  std::byte* const bytes = writer.extend(count_selected(source, selection) * source.columns * value_size);
  for_each_range(source, selection, pool, [&](int64_t offset, const double* values, int64_t count) {
    (is_float ? encode_values<float> : encode_values<double>)(values, count, bytes + offset * value_size);
  });
}

void read_rows(std::span<Reader> readers, ArrayView destination, const RowSelection& selection,
               ThreadPool& pool) {
  std::vector<std::pair<size_t, const std::byte*>> sources;
  for (Reader& reader : readers) {
    const size_t value_size = reader.read<bool>() ? sizeof(float) : sizeof(double);
    const int64_t count = count_selected(destination, selection) * destination.columns;
    sources.emplace_back(value_size, reader.consume(count * value_size));
  }
  if (selection) std::fill_n(destination.data, destination.size(), 0.0);
  for_each_range(destination, selection, pool, [&](int64_t offset, double* values, int64_t count) {
    bool adds = false;
    for (const auto& [value_size, bytes] : sources) {
      const auto decode = value_size == sizeof(float) ? decode_values<float> : decode_values<double>;
      decode(bytes + offset * value_size, count, adds, values);
      adds = true;
    }
  });
}

}  // namespace rml::cluster
