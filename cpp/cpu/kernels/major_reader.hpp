// Lays out the stored entries of a row or column as packets, with the matching rows of the fixed factor.
#pragma once

#include "cpu/kernels/tile.hpp"

namespace rml::RML_ISA {

// A value for each entry, or one packet that is broadcast.
template <class T>
struct Stream {
  const T* data = nullptr;
  int64_t step = 0;

  RML_INLINE Vec<T> operator[](int64_t packet) const { return load(data, packet * step); }
  explicit operator bool() const { return data != nullptr; }
};

template <class T>
Stream<T> make_constant_stream(double value, T* packet) {
  store(packet, 0, Vec<T>(value));
  return {packet, 0};
}

// `packet` is storage for a constant. An absent parameter is 1.
template <class T>
Stream<T> get_stream(const Parameter<T>& parameter, int64_t major_index, int64_t first_minor, T* packet) {
  if (parameter.per_minor) return {parameter.per_minor + first_minor, 1};
  return make_constant_stream(parameter.per_major ? parameter.per_major[major_index] : 1, packet);
}

template <class T>
bool is_present(const Parameter<T>& parameter) {
  return parameter.per_major || parameter.per_minor;
}

template <class T>
struct Entries {
  int64_t packets = 0;
  const T* y = nullptr;  // null if all are zeros
  T* mu = nullptr;
  bool has_zeros = false;  // if not, a y of 0 is padding
  Stream<T> dispersion;
  Stream<T> dropout;  // absent without zero inflation
  Stream<T> linear;   // the gradient with which the closed-form sum of the zeros also counted these entries
  T* unset_linear =
      nullptr;  // if present, StepTerms::linearize first writes `linear` here: the zero gradients
  Stream<T> poisson_weight;
  T* weight = nullptr;
  T* score_bias = nullptr;
  T* curvature = nullptr;
};

template <class T>
struct MajorVector {
  int64_t index;
  Tile<T> tile;
  Entries<T> entries;
};

template <class T>
bool has_explicit_zeros(const KernelArguments<T>& args, int64_t major_index) {
  return args.explicit_zeros.minor_count > 0 &&
         (!args.explicit_zeros.major_mask || args.explicit_zeros.major_mask[major_index]);
}

template <class T>
bool has_closed_form_zeros(const KernelArguments<T>& args, int64_t major_index) {
  return args.closed_form_zeros.exist &&
         (args.explicit_zeros.minor_indices || !has_explicit_zeros(args, major_index));
}

template <class T>
double* get_zero_totals(const KernelArguments<T>& args, int64_t major_index) {
  return args.zero_totals.data + major_index * args.zero_totals.stride;
}

template <class T>
bool is_active(const KernelArguments<T>& args, int64_t major_index) {
  return !args.active_mask || args.active_mask[major_index];
}

template <class T>
void load_coefficients(const KernelArguments<T>& args, int64_t major_index, T* x) {
  for (int a = 0; a < args.rank; ++a) x[a] = args.updated_factor[major_index * args.rank + a] * args.scale[a];
}

template <class T>
class MajorReader {
 public:
  // Holds several rows or columns with `capacity` entries in total, or one of any length.
  MajorReader(const KernelArguments<T>& args, const Block<T>& block, int64_t capacity, Arena& arena)
      : args_(args),
        block_(block),
        is_dense_(block.layout == Layout::dense ||
                  (block.layout == Layout::implicit_zero && args.config.densifies)) {
    for (int l = 0; l < block.count; ++l) max_packets_ = max_value(max_packets_, get_packet_count(l));
    capacity_ = max_value(max_packets_, count_packets<T>(capacity));
    const int64_t factors = is_dense_ ? 0 : Tile<T>::get_stride(args.padded_rank);
    buffer_ = allocate<T>(arena, (capacity_ * (factors + kArrays) + kLanes<T> * kArrays) * kLanes<T>);
    prefetch_all(args.updated_factor + block.first * args.rank, int64_t{block.count} * args.rank);
    restart();
  }

  int64_t get_max_packets() const { return max_packets_; }
  int64_t get_entry_count(int l) const {
    return is_dense_ ? args_.minor_count : block_.start[l + 1] - block_.start[l];
  }
  bool fits(int l) const { return used_ + get_packet_count(l) <= capacity_; }

  void restart() {
    used_ = 0;
    next_ = buffer_;
  }

  MajorVector<T> read(int l) {
    const Entries<T> entries = read_entries(l);
    if (is_dense_) return {block_.first + l, get_tile(args_, args_.tile), entries};
    T* tile = allocate_packets(entries.packets * Tile<T>::get_stride(args_.padded_rank));
    gather(get_stored_rows(l), args_.rank, tile);
    return {block_.first + l, get_tile(args_, tile), entries};
  }

  // Also computes the means at x, which is padded with zeros, without the cost of a tile.
  Entries<T> read_at(int l, const T* x) {
    const Entries<T> entries = read_entries(l);
    compute_means(l, x, entries.mu);
    return entries;
  }

  void compute_means(int l, const T* x, T* means) const {
    is_dense_ ? project(get_tile(args_, args_.tile), get_packet_count(l), x, means)
              : project(get_stored_rows(l), args_.rank, x, means);
  }

 private:
  static constexpr int kArrays = 9;  // of Entries
  static constexpr int64_t kMaxPrefetch = 256;

  auto get_stored_rows(int l) const {
    const int32_t* index = block_.index + block_.start[l];
    return index_rows(args_.rows, args_.padded_rank, args_.minor_count, get_entry_count(l),
                      [index](int64_t e) { return index[e]; });
  }

  Entries<T> read_entries(int l) {
    const int64_t major_index = block_.first + l, start = block_.start[l],
                  count = block_.start[l + 1] - start;
    const int32_t* index = is_dense_ ? nullptr : block_.index + start;
    if (index) {
      const int64_t end = start + count, prefetch_count = min_value(min_value(count, kMaxPrefetch),
                                                                    block_.start[block_.count] - end);
      prefetch_all(block_.value + end, prefetch_count);
      prefetch_all(block_.index + end, prefetch_count);
    }
    Entries<T> entries;
    used_ += entries.packets = get_packet_count(l);
    entries.mu = allocate_packets(entries.packets);
    entries.curvature = allocate_packets(entries.packets);
    entries.has_zeros = is_dense_ || block_.layout == Layout::implicit_missing;
    entries.y = read_values(l);
    entries.dispersion = read_stream(args_.dispersion, major_index, index, count);
    if (is_present(args_.poisson_weight))
      entries.poisson_weight = read_stream(args_.poisson_weight, major_index, index, count);
    const bool has_dropout =
        args_.dropout.per_minor || (args_.dropout.per_major && args_.dropout.per_major[major_index] > 0);
    if (has_dropout && (entries.has_zeros || entries.poisson_weight || args_.zero_totals.data))
      entries.dropout = read_stream(args_.dropout, major_index, index, count);
    if (args_.score_bias) entries.score_bias = allocate_packets(entries.packets);
    if (args_.config.huber_threshold > 0) entries.weight = allocate_packets(entries.packets);
    if (has_closed_form_zeros(args_, major_index)) {
      const T* gradient = args_.closed_form_zeros.gradient.per_minor;
      entries.linear = gradient && gradient == args_.dispersion.per_minor
                           ? entries.dispersion
                           : read_stream({nullptr, gradient}, major_index, index, count);
    } else if (args_.zero_totals.data && args_.expansion.is_gradient) {
      entries.linear = {entries.unset_linear = allocate_packets(entries.packets), 1};
    }
    return entries;
  }

  int64_t get_packet_count(int l) const { return count_packets<T>(get_entry_count(l)); }

  T* allocate_packets(int64_t packets) {
    T* start = next_;
    next_ += packets * kLanes<T>;
    return start;
  }

  const T* read_values(int l) {
    const int64_t start = block_.start[l], count = block_.start[l + 1] - start;
    if (block_.layout == Layout::dense) return block_.value + start;
    T* y = allocate_packets(get_packet_count(l));
    if (is_dense_) {
      clear(y, get_packet_count(l) * kLanes<T>);
      for (int64_t e = start; e < start + count; ++e) y[block_.index[e]] = block_.value[e];
    } else if (count > 0) {
      store(y, get_packet_count(l) - 1, Vec<T>(0));
      std::memcpy(y, block_.value + start, count * sizeof(T));
    }
    return y;
  }

  Stream<T> read_stream(const Parameter<T>& parameter, int64_t major_index, const int32_t* index,
                        int64_t count) {
    if (!parameter.per_minor || is_dense_) return get_stream(parameter, major_index, 0, allocate_packets(1));
    const int64_t packets = count_packets<T>(count);
    T* gathered = allocate_packets(packets);
    if (count > 0) store(gathered, packets - 1, Vec<T>(1));
    const T* const per_minor = parameter.per_minor;
#pragma GCC unroll 8
    for (int64_t e = 0; e < count; ++e) gathered[e] = per_minor[index[e]];
    return {gathered, 1};
  }

  const KernelArguments<T>& args_;
  const Block<T>& block_;
  const bool is_dense_;  // every minor index has an entry
  int64_t max_packets_ = 0, capacity_, used_;
  T *buffer_, *next_;
};

}  // namespace rml::RML_ISA
