#include "cuda/storage/selection.hpp"

#include <numeric>

#include "cuda/runtime/transfer.hpp"
#include "cuda/storage/cursor.cuh"
#include "cuda/storage/holdout_entries.cuh"

namespace rml::cuda {
namespace {

template <class T>
struct SelectionArguments {
  MatrixView<T> source;
  Selection selection;
  Batch batch;
  bool visits_unstored;  // then the batch is of the dense structure
  HoldoutEntries holdout;
  // For each segment: its count, written if `value` is null, and otherwise its offset in the result.
  // Null if the result is dense.
  int64_t* offsets = nullptr;
  int32_t* index = nullptr;
  T* value = nullptr;
};

template <class T>
__global__ void select_segments(const SelectionArguments<T> args) {
  const int64_t segment_index = get_warp_index();
  if (segment_index >= args.batch.segment_count) return;
  const Segment segment = args.batch.segments[segment_index];
  const Selection& selection = args.selection;
  const int64_t first_minor = segment.begin - segment.row * args.source.minor_count;
  DenseCursor cursor;
  if (args.visits_unstored) cursor = DenseCursor(args.source, segment.row, first_minor);
  int64_t offset = !args.value    ? 0
                   : args.offsets ? args.offsets[segment_index]
                                  : segment.begin - args.batch.first_entry;
  for (int first = 0; first < segment.count; first += kWarpSize) {
    const int position = first + get_lane();
    const int64_t entry = args.visits_unstored ? cursor.advance() : segment.begin + position;
    Action action = Action::omit;
    int32_t minor = 0;
    T value = 0;
    if (position < segment.count) {
      minor =
          args.visits_unstored ? first_minor + position : get_minor_index(args.source, segment.row, entry);
      if (entry >= 0) value = args.source.value[entry];
      const Actions actions =
          args.holdout.contains(segment.row, minor) ? selection.held_out_actions : selection.actions;
      action = entry < 0        ? actions.unstored
               : value == 0     ? actions.zero
               : value != value ? actions.missing
                                : actions.nonzero;
    }
    const unsigned is_written = __ballot_sync(kAllLanes, action != Action::omit);
    if (args.value && action != Action::omit) {
      const int64_t destination = offset + count_lower_lanes(is_written);
      args.value[destination] = action == Action::keep ? value : std::numeric_limits<T>::quiet_NaN();
      if (args.index) args.index[destination] = minor;
    }
    offset += __popc(is_written);
  }
  if (!args.value && get_lane() == 0) args.offsets[segment_index] = offset;
}

template <class T>
void run_selection(Context& context, const SelectionArguments<T>& args) {
  launch(context, select_segments<T>, make_warp_grid(args.batch.segment_count), args);
}

bool changes_values(const Actions& actions) {
  return actions.zero == Action::set_missing || actions.nonzero == Action::set_missing;
}

}  // namespace

template <class T>
DeviceMatrix<T> select_entries(Context& context, const DeviceMatrix<T>& source, const Selection& selection) {
  const bool visits_unstored = !source.is_dense() && (selection.actions.unstored != Action::omit ||
                                                      selection.held_out_actions.unstored != Action::omit);
  const bool is_filter =
      !visits_unstored && !changes_values(selection.actions) && !changes_values(selection.held_out_actions);
  const auto visited = visits_unstored
                           ? Structure::create_dense(context, source.row_count(), source.minor_count)
                           : source.structure;
  SelectionArguments<T> args{
      source.view(), selection, visited->get_all_rows(), visits_unstored, {selection.holdout, source.axis}};
  DeviceMatrix<T> result = source;
  result.layout = selection.layout, result.stores_missing = selection.stores_missing;
  Buffer<int64_t> offsets;
  if (result.is_dense()) {
    if (is_filter) return result;
    result.structure = visited, result.index = nullptr;
  } else {
    const int64_t segment_count = args.batch.segment_count;
    offsets = context.allocate<int64_t>(segment_count);
    args.offsets = offsets.get();
    run_selection(context, args);
    std::vector<int64_t> counts = download_values(context, offsets.get(), segment_count);
    counts.push_back(0);
    std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), int64_t{0});
    if (is_filter && !source.is_dense() && counts.back() == source.structure->entry_count()) return result;
    upload_bytes(context, counts.data(), offsets.get(), segment_count * sizeof(int64_t));
    std::vector<int64_t> start(source.row_count() + 1);
    for (int64_t row = 0; row < std::ssize(start); ++row)
      start[row] = counts[visited->get_first_segment(row)];
    result.structure = std::make_shared<Structure>(context, std::move(start));
  }
  result.allocate_entries(context);
  args.index = result.index.get(), args.value = result.value.get();
  run_selection(context, args);
  return result;
}

template <class T>
void densify_rows(Context& context, const DeviceMatrix<T>& source, const Batch& rows, T* values) {
  constexpr Action keep = Action::keep;
  const Selection selection{Layout::dense, source.stores_missing, {keep, keep, keep, keep}};
  run_selection<T>(context,
                   {source.view(), selection, rows, true, {{}, source.axis}, nullptr, nullptr, values});
}

template <class T>
DeviceMatrix<T> select_holdout_part(Context& context, const DeviceMatrix<T>& source, const Holdout& holdout) {
  constexpr Action omit = Action::omit, keep = Action::keep, set_missing = Action::set_missing;
  constexpr Actions none{omit, omit, omit, omit}, stored{omit, keep, keep, keep};
  const bool has_unstored_zeros = source.layout == Layout::implicit_zero;
  if (holdout.part == Holdout::Part::test) {
    const Actions observed{has_unstored_zeros ? keep : omit, keep, omit, keep};
    return select_entries(context, source, {Layout::implicit_missing, false, none, holdout, observed});
  }
  if (source.layout == Layout::implicit_missing)
    return select_entries(context, source, {source.layout, false, stored, holdout, none});
  constexpr Actions masked{set_missing, set_missing, set_missing, set_missing};
  return select_entries(context, source, {source.layout, true, stored, holdout, masked});
}

#define RML_INSTANTIATE(T)                                                                     \
  template DeviceMatrix<T> select_entries(Context&, const DeviceMatrix<T>&, const Selection&); \
  template void densify_rows(Context&, const DeviceMatrix<T>&, const Batch&, T*);              \
  template DeviceMatrix<T> select_holdout_part(Context&, const DeviceMatrix<T>&, const Holdout&);
RML_INSTANTIATE(float)
RML_INSTANTIATE(double)
#undef RML_INSTANTIATE

}  // namespace rml::cuda
