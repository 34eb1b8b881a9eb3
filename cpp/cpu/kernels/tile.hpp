// Products with the fixed factor. A tile holds some of its rows packet by packet and, within a packet,
// factor by factor, so that vectors run across entries.
#pragma once

#include <bit>

#include "cpu/simd/shuffles.hpp"

namespace rml::RML_ISA {

// Packets summed at kernel precision before the sum moves to double. A tile of them fits the first-level
// cache.
constexpr int64_t kChunk = sizeof(Vec<float>) > 32 ? 32 : 64;

template <class T>
struct Tile {
  const T* data;
  int rank;
  int64_t stride;  // vectors in a packet

  // A large power of two would map a factor's packets to the same few cache sets.
  static int64_t get_stride(int padded_rank) { return padded_rank + (padded_rank % 16 == 0); }
  static int64_t size(int padded_rank, int64_t row_count) {
    return count_packets<T>(row_count) * get_stride(padded_rank) * kLanes<T>;
  }

  RML_INLINE Vec<T> at(int64_t packet, int factor) const { return load(data, packet * stride + factor); }
  Tile from(int64_t packet) const { return {data + packet * stride * kLanes<T>, rank, stride}; }
};

template <class T>
Tile<T> get_tile(const KernelArguments<T>& args, const T* data) {
  return {data, args.rank, Tile<T>::get_stride(args.padded_rank)};
}

constexpr int kFactorGroup = 4;  // a tile holds complete groups of factors

// Selected rows of the fixed factor, read as many at a time as a RowVec has lanes.
template <class T, class GetRowIndex>
struct IndexedRows {
  static constexpr int width = RowVec<T>::size;

  const T* rows;
  int padded_rank;
  int64_t count;
  GetRowIndex get_row_index;
  bool exceeds_cache;  // the rows must be prefetched

  // Calls visit(first, load) for each run, up to a full packet. load(r, a) gives the segments that begin at
  // factor a of the run's rows r, r + kSegment and so on. Rows beyond the count are zeros.
  template <class Visit>
  RML_INLINE void for_each_run(Visit visit) const {
    constexpr int64_t kPrefetchDistance = 3 * width;
    const auto row = [&](int64_t e) RML_LAMBDA { return rows + int64_t{get_row_index(e)} * padded_rank; };
    const T* run[width];
    const auto load = [&](int r, int a) RML_LAMBDA {
      return load_segments<T>([&](int segment) RML_LAMBDA { return run[segment * kSegment<T> + r] + a; });
    };
    int64_t first = 0;
    for (; first + width <= count; first += width) {
      if (exceeds_cache && first + kPrefetchDistance + width <= count) {
        for (int r = 0; r < width; ++r) prefetch(row(first + kPrefetchDistance + r), padded_rank);
      }
      for (int r = 0; r < width; ++r) run[r] = row(first + r);
      visit(first, load);
    }
    for (; first < count_packets<T>(count) * kLanes<T>; first += width) {
      for (int r = 0; r < width; ++r) run[r] = first + r < count ? row(first + r) : rows - padded_rank;
      visit(first, load);
    }
  }
};

template <class T, class GetRowIndex>
IndexedRows<T, GetRowIndex> index_rows(const T* rows, int padded_rank, int64_t row_count, int64_t count,
                                       GetRowIndex get_row_index) {
  return {rows, padded_rank, count, get_row_index, row_count * padded_rank * sizeof(T) > (1 << 19)};
}

// Fills a tile with the rows, and pads its last packet with zeros.
template <class T, class GetRowIndex>
void gather(const IndexedRows<T, GetRowIndex> selected, int rank, T* tile) {
  const int64_t stride = Tile<T>::get_stride(selected.padded_rank) * kLanes<T>;
  const int factors = (rank + kFactorGroup - 1) / kFactorGroup * kFactorGroup;
  selected.for_each_run([&](int64_t first, auto load) RML_LAMBDA {
    T* const out =
        tile + (first >> std::countr_zero(unsigned{kLanes<T>})) * stride + (first & (kLanes<T> - 1));
    for (int a = 0; a < factors; a += kSegment<T>) {
      RowVec<T> square[kSegment<T>];
      for (int r = 0; r < kSegment<T>; ++r) square[r] = load(r, a);
      transpose_segments<T>(square);
      for (int r = 0; r < kSegment<T>; ++r) square[r].store_unaligned(out + (a + r) * kLanes<T>);
    }
  });
}

// means = rows * x, for when no tile is needed. x is padded with zeros.
template <class T, class GetRowIndex>
void project(const IndexedRows<T, GetRowIndex> selected, int rank, const T* x, T* means) {
  selected.for_each_run([&](int64_t first, auto load) RML_LAMBDA {
    RowVec<T> sum[kSegment<T>] = {};
    for (int a = 0; a < rank; a += kSegment<T>) {
      const RowVec<T> partial = load_segments<T>([&](int) RML_LAMBDA { return x + a; });
      for (int r = 0; r < kSegment<T>; ++r) sum[r] = fma(load(r, a), partial, sum[r]);
    }
    sum_segments<T>(sum).store_unaligned(means + first);
  });
}

// means = tile * x. Most coefficients of a count model are exactly 0, and those are skipped.
template <class T>
void project(Tile<T> tile, int64_t packets, const T* x, T* means) {
  constexpr int width = RowVec<T>::size;
  for (int offset = 0; offset < tile.rank; offset += 64) {
    uint64_t used = 0;
    int a = min_value(tile.rank - offset, 64);
    for (; a % width; --a) used = 2 * used + (x[offset + a - 1] != 0);
    for (; a > 0; a -= width)
      used = used << width | (RowVec<T>::load_unaligned(x + offset + a - width) != T(0)).mask();
    int64_t first = 0;
    const auto project_packets = [&]<int Packets>() RML_LAMBDA {
      for (; first + Packets <= packets; first += Packets) {
        Vec<T> sum[Packets];
        for (int p = 0; p < Packets; ++p) sum[p] = offset ? load(means, first + p) : Vec<T>(0);
        const T* const run = tile.from(first).data + offset * kLanes<T>;
        for (uint64_t remaining = used; remaining; remaining &= remaining - 1) {
          const uint64_t a = std::countr_zero(remaining);
          const T* const factor = in_register(run + a * kLanes<T>);
          for (int p = 0; p < Packets; ++p)
            sum[p] = fma(load(factor, p * tile.stride), Vec<T>(x[offset + a]), sum[p]);
        }
        for (int p = 0; p < Packets; ++p) store(means, first + p, sum[p]);
      }
    };
    project_packets.template operator()<8>();
    project_packets.template operator()<3>();
    project_packets.template operator()<1>();
  }
}

// Calls emit(r, c, the sum over packets of left(p, r) * right(p, c)); in a triangle, only for c <= r.
template <int Rows, int Columns, bool IsTriangle, class T, class Left, class Right, class Emit>
RML_INLINE void compute_dot_products(int64_t begin, int64_t end, Left left, Right right, Emit emit) {
  constexpr int count = IsTriangle ? Rows * (Rows + 1) / 2 : Rows * Columns;
  const auto get_index = [](int r, int c) { return (IsTriangle ? r * (r + 1) / 2 : r * Columns) + c; };
  Vec<T> sum[count] = {};
  for (int64_t p = begin; p < end; ++p) {
    Vec<T> lefts[Rows];
    for (int r = 0; r < Rows; ++r) lefts[r] = left(p, r);
#pragma GCC unroll 8
    for (int c = 0; c < Columns; ++c) {
      const Vec<T> column = Rows > 1 ? in_register(right(p, c)) : right(p, c);
#pragma GCC unroll 4
      for (int r = IsTriangle ? c : 0; r < Rows; ++r)
        sum[get_index(r, c)] = fma(lefts[r], column, sum[get_index(r, c)]);
    }
  }
  T totals[count];
  sum_lanes<count, T>(sum, totals);
#pragma GCC unroll 4
  for (int r = 0; r < Rows; ++r) {
#pragma GCC unroll 8
    for (int c = 0; c < (IsTriangle ? r + 1 : Columns); ++c) emit(r, c, totals[get_index(r, c)]);
  }
}

// Calls visit<Width>(first) on groups of factors that cover the rank. Wide groups need more registers.
template <bool AllowsWide, class Visit>
RML_INLINE void for_each_factor_group(int rank, Visit visit) {
  int first = 0;
  if constexpr (AllowsWide) {
    for (; first + kFactorGroup < rank; first += 2 * kFactorGroup)
      visit.template operator()<2 * kFactorGroup>(first);
  }
  for (; first < rank; first += kFactorGroup) visit.template operator()<kFactorGroup>(first);
}

// sums[l] += tile' * weights[l]. Each sums[l] has the padded rank's length.
template <int Count, class T>
void add_weighted_sums(Tile<T> tile, int64_t packets, const T* const* weights, double* const* sums) {
  for (int64_t begin = 0; begin < packets; begin += kChunk) {
    for_each_factor_group<Count == 1>(tile.rank, [&]<int Width>(int a) RML_LAMBDA {
      compute_dot_products<Count, Width, false, T>(
          begin, min_value(begin + kChunk, packets), [&](int64_t p, int l) { return load(weights[l], p); },
          [&](int64_t p, int c) { return tile.at(p, a + c); },
          [&](int l, int c, T sum) { sums[l][a + c] += sum; });
    });
  }
}

// Calls add(i, j, sum) with partial sums of the weighted product of factors[i] and factors[j], for j <= i.
template <class T, class Weight, class Add>
void add_gram(Tile<T> tile, int64_t packets, const int* factors, int count, Weight weight, Add add) {
  for (int64_t begin = 0; begin < packets; begin += kChunk) {
    for (int j = 0; j < count; j += 4) {
      int i = j;
      const auto block = [&]<int Rows, bool IsTriangle>() RML_LAMBDA {
        compute_dot_products<Rows, IsTriangle ? Rows : 4, IsTriangle, T>(
            begin, min_value(begin + kChunk, packets),
            [&](int64_t p, int r) { return weight(p) * tile.at(p, factors[i + r]); },
            [&](int64_t p, int c) { return tile.at(p, factors[j + c]); },
            [&](int r, int c, T sum) { add(i + r, j + c, sum); });
        i += Rows;
      };
      if (count - j == 1) block.template operator()<1, true>();
      if (count - j == 2) block.template operator()<2, true>();
      if (count - j == 3) block.template operator()<3, true>();
      if (count - j >= 4) block.template operator()<4, true>();
      while (count - i >= 3 && count - i != 4) block.template operator()<3, false>();
      while (count - i >= 2) block.template operator()<2, false>();
      if (i < count) block.template operator()<1, false>();
    }
  }
}

// Gram matrices of selected rows of a factor, gathered a chunk at a time.
template <class T>
class RowGram {
 public:
  RowGram(const T* rows, int64_t row_count, int rank, int padded_rank, Arena& arena)
      : rows_(rows),
        row_count_(row_count),
        rank_(rank),
        padded_rank_(padded_rank),
        factors_(allocate<int>(arena, rank)),
        tile_(allocate<T>(arena, Tile<T>::size(padded_rank, kChunk * kLanes<T>))) {
    for (int a = 0; a < rank; ++a) factors_[a] = a;
  }

  template <class GetRowIndex, class Add>
  void operator()(int64_t count, GetRowIndex get_row_index, Add add) const {
    for (int64_t first = 0; first < count; first += kChunk * kLanes<T>) {
      const int64_t size = min_value(kChunk * kLanes<T>, count - first);
      gather(index_rows(rows_, padded_rank_, row_count_, size,
                        [=](int64_t e) { return get_row_index(first + e); }),
             rank_, tile_);
      add_gram(
          Tile<T>{tile_, rank_, Tile<T>::get_stride(padded_rank_)}, count_packets<T>(size), factors_, rank_,
          [](int64_t) { return Vec<T>(1); }, add);
    }
  }

 private:
  const T* rows_;
  int64_t row_count_;
  int rank_, padded_rank_;
  int* factors_;
  T* tile_;
};

template <class T>
void pack(const Packing<T>& packing, Arena& arena) {
  const auto get_row_index = [&](int64_t e) -> int64_t {
    return packing.row_indices ? packing.row_indices[packing.begin + e] : packing.begin + e;
  };
  const int64_t count = packing.end - packing.begin;
  if (packing.tile)
    gather(index_rows(packing.rows, packing.padded_rank, count, count, get_row_index), packing.rank,
           packing.tile + Tile<T>::size(packing.padded_rank, packing.begin));
  if (packing.gram) {
    RowGram<T>(packing.rows, count, packing.rank, packing.padded_rank, arena)(
        count, get_row_index,
        [&](int i, int j, T partial) { packing.gram[i * packing.rank + j] += partial; });
  }
}

}  // namespace rml::RML_ISA
