// A warp computes one square panel of one segment's Hessian on tensor cores, 8 entries at a time. Column
// Tiles * n + j of a panel is column n of its tile j, so that a lane loads its part of all tiles at once.
#include "cuda/passes/hessians.hpp"

#include "cuda/runtime/mma.cuh"
#include "cuda/storage/cursor.cuh"

namespace rml::cuda {
namespace {

template <class T, int Tiles, bool IsDiagonal>
class PanelAccumulator {
 public:
  static constexpr int kWidth = 8 * Tiles;

  __device__ PanelAccumulator(const FactorView<T>& factor, int row_panel, int column_panel)
      : factor_(factor), first_row_(row_panel * kWidth), first_column_(column_panel * kWidth) {}

  // Each lane passes one entry.
  __device__ void add_entries(int32_t minor, T gradient, T curvature) {
    constexpr bool kTruncates = std::is_same_v<T, float>;
    T products[Tiles / 2][Tiles][4] = {}, gradients[Tiles] = {};
#pragma unroll(kTruncates ? 4 : 1)
    for (int first = 0; first < kWarpSize; first += 8) {
      MmaOperand<T> left[Tiles / 2][4], right[Tiles][2];
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        const int source = first + 4 * half + get_lane() % 4;
        const T* const row = factor_.get_row(read_lane(minor, source));
        const auto rows = load_panel(row, first_row_),
                   columns = IsDiagonal ? rows : load_panel(row, first_column_);
        const T weight = read_lane(curvature, source), slope = IsDiagonal ? read_lane(gradient, source) : 0;
#pragma unroll
        for (int j = 0; j < Tiles; ++j) {
          left[j / 2][2 * half + j % 2] = weight * rows[j];
          right[j][half] = columns[j];
          gradients[j] += slope * rows[j];
        }
      }
      for_each_product([&](int i, int j) {
        multiply_add(kTruncates ? products[i][j] : totals_[i][j], left[i], right[j]);
      });
    }
    for (int j = 0; IsDiagonal && j < Tiles; ++j) gradient_[j] += gradients[j];
    for_each_product([&](int i, int j) {
      for (int n = 0; kTruncates && n < 4; ++n) totals_[i][j][n] += products[i][j][n];
    });
  }

  __device__ void store_gradient(double* gradient) const {
#pragma unroll
    for (int j = 0; j < Tiles; ++j) {
      const double sum = sum_lanes<4>(gradient_[j]);
      const int a = first_row_ + get_lane() / 4 * Tiles + j;
      if (get_lane() % 4 == 0 && a < factor_.rank) gradient[a] = sum;
    }
  }

  __device__ void store_hessian(double* hessian) const {
    for_each_product([&](int i, int j) {
#pragma unroll
      for (int n = 0; n < 4; ++n) {
        const int row_tile = 2 * i + n / 2;
        const int a = first_row_ + get_lane() / 4 * Tiles + row_tile;
        const int b = first_column_ + (get_lane() % 4 * 2 + n % 2) * Tiles + j;
        const bool is_duplicate = IsDiagonal && (row_tile < j || (row_tile == j && a < b));
        const int row = max(a, b);
        if (!is_duplicate && row < factor_.rank) hessian[row * (row + 1) / 2 + min(a, b)] = totals_[i][j][n];
      }
    });
  }

 private:
  // The product (i, j) is of the row tiles 2i and 2i + 1 with the column tile j.
  template <class Visit>
  __device__ static void for_each_product(Visit visit) {
#pragma unroll
    for (int i = 0; i < Tiles / 2; ++i) {
#pragma unroll
      for (int j = 0; j < Tiles; ++j) {
        if (!IsDiagonal || j <= 2 * i + 1) visit(i, j);
      }
    }
  }

  // Lanes beyond the rank repeat the last packet. Their sums are not stored.
  __device__ Packet<T, Tiles> load_panel(const T* row, int first) const {
    return Packet<T, Tiles>::load(row + min(first + get_lane() / 4 * Tiles, factor_.padded_rank - Tiles));
  }

  const FactorView<T> factor_;
  const int first_row_, first_column_;
  T totals_[Tiles / 2][Tiles][4] = {};
  double gradient_[Tiles] = {};
};

// blockIdx.y numbers the panels on the diagonal, or those below it by rows.
template <class T, int Tiles, bool IsDiagonal>
__global__ void accumulate_panels(const HessianTerms<T> terms, const SumsView sums) {
  if (get_warp_index() >= sums.batch.segment_count) return;
  const Segment segment = sums.batch.segments[get_warp_index()];
  if (!sums.is_active(segment.row)) return;
  int row_panel = IsDiagonal ? blockIdx.y : 1, column_panel = blockIdx.y;
  while (!IsDiagonal && column_panel >= row_panel) column_panel -= row_panel++;
  PanelAccumulator<T, Tiles, IsDiagonal> accumulator(terms.factor, row_panel, column_panel);

  const int64_t first_minor = segment.begin - segment.row * terms.pattern.minor_count;
  DenseCursor excluded;
  if (terms.is_complement) excluded = DenseCursor(terms.pattern, segment.row, first_minor);
  struct Entry {
    int32_t minor;
    T gradient, curvature;
  };
  const auto read_entry = [&](int position) -> Entry {
    const bool is_excluded = terms.is_complement && excluded.advance() >= 0;
    if (is_excluded || position >= segment.count) return {0, 0, 0};
    const int64_t entry = segment.begin + position, offset = entry - sums.batch.first_entry;
    const int32_t minor =
        terms.is_complement ? first_minor + position : get_minor_index(terms.pattern, segment.row, entry);
    return terms.gradients ? Entry{minor, terms.gradients[offset], terms.curvatures[offset]}
                           : Entry{minor, 0, 1};
  };
  Entry next = read_entry(get_lane());
  for (int first = 0; first < segment.count; first += kWarpSize) {
    const Entry entry = next;
    next = read_entry(first + kWarpSize + get_lane());
    accumulator.add_entries(entry.minor, entry.gradient, entry.curvature);
  }
  double* const destination = sums.get_destination(segment) + terms.first_column;
  if (IsDiagonal && terms.gradients) accumulator.store_gradient(destination);
  accumulator.store_hessian(destination + (terms.gradients ? terms.factor.rank : 0));
}

}  // namespace

template <class T>
void accumulate_hessians(Context& context, const HessianTerms<T>& terms, const SumsView& sums) {
  const int64_t segment_count = sums.batch.segment_count, panel_count = divide_up(terms.factor.rank, 32);
  launch(context, terms.factor.rank <= 16 ? accumulate_panels<T, 2, true> : accumulate_panels<T, 4, true>,
         make_warp_grid(segment_count, panel_count), terms, sums);
  launch(context, accumulate_panels<T, 4, false>,
         make_warp_grid(segment_count, panel_count * (panel_count - 1) / 2), terms, sums);
}

template void accumulate_hessians(Context&, const HessianTerms<float>&, const SumsView&);
template void accumulate_hessians(Context&, const HessianTerms<double>&, const SumsView&);

}  // namespace rml::cuda
