#include "cpu/sources/block_cache.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <tuple>

#include "cpu/dispatch.hpp"

RML_DECLARE_PER_INSTRUCTION_SET(rml::UnpackingKernels, unpacking_kernels)

namespace rml {
namespace {

constexpr int kWordBits = 16;
// In bytes. Besides its size, a run has the cost of a mispredicted branch.
constexpr int64_t kRunCost = 4 * sizeof(IndexRun);

// The number of values whose code has each bit width. The last element counts those without a code.
using CodeWidths = std::array<int64_t, kWordBits + 2>;

template <class Element>
Element* get_record_array(uint8_t* record, size_t offset) {
  return reinterpret_cast<Element*>(record + offset);
}

template <class T>
CodeWidths compute_codes(const T* values, int64_t count, double data_scale, uint16_t* codes) {
  CodeWidths widths[2] = {};  // a repeated width would serialize the increments of one counter
  for (int64_t e = 0; e < count; ++e) {
    const double value = values[e] * data_scale;
    const int32_t code = value >= 0 && value <= UINT16_MAX ? static_cast<int32_t>(value + 0.5) : 0;
    codes[e] = static_cast<uint16_t>(code);
    const bool is_integer = std::abs(value - code) <= 1e-6 * code;
    ++widths[e & 1][is_integer ? std::bit_width(2u * code + 1) - 1 : kWordBits + 1];
  }
  std::ranges::transform(widths[0], widths[1], widths[0].begin(), std::plus());
  return widths[0];
}

template <class T>
int64_t estimate_run_count(const Block<T>& block, int index_bits) {
  int64_t total = 0;
  for (int l = 0; block.index && l < block.count; ++l) {
    if (const int64_t count = block.start[l + 1] - block.start[l])
      total += std::min<int64_t>(count, (block.index[block.start[l + 1] - 1] >> index_bits) + 1);
  }
  return total;
}

// More bits for the index mean fewer runs, but more values whose code does not fit.
template <class T>
int select_index_bits(const Block<T>& block, const CodeWidths& widths, int64_t patch_size) {
  int best_bits = 0;
  for (int64_t bits = 0, patch_count = 0, min_cost = INT64_MAX; bits < kWordBits; ++bits) {
    patch_count += widths[kWordBits + 1 - bits];
    const int64_t cost =
        patch_count * patch_size + kRunCost * estimate_run_count(block, static_cast<int>(bits));
    if (cost <= min_cost) min_cost = cost, best_bits = static_cast<int>(bits);
  }
  return best_bits;
}

// Adds the low bits of the indices to the words, and lists the runs.
template <class T>
void pack_indices(const Block<T>& block, int index_bits, uint16_t* words, std::vector<IndexRun>& runs) {
  const int32_t* const index = block.index + block.start[0];
  const int32_t mask = (1 << index_bits) - 1;
  const auto count = static_cast<uint32_t>(block.start[block.count] - block.start[0]);
  for (uint32_t e = 0; e < count;) {
    const int32_t base = index[e] & ~mask;
    for (; e < count && (index[e] & ~mask) == base; ++e) words[e] |= static_cast<uint16_t>(index[e] & mask);
    runs.push_back({e, base});
  }
}

}  // namespace

template <class T>
BlockCache<T>::RecordOffsets::RecordOffsets(const CachedBlock& cached, Layout layout)
    : starts(cached.has_raw_values ? (cached.entry_count * sizeof(T) + 7) / 8 * 8 : 0),
      patches(starts + (cached.count + 1) * sizeof(int64_t)),
      runs(patches + cached.patch_count * sizeof(Patch)),
      words(runs + cached.run_count * sizeof(IndexRun)),
      end(words +
          (layout == Layout::dense && cached.has_raw_values ? 0 : cached.entry_count * sizeof(uint16_t))) {}

template <class T>
BlockCache<T>::BlockCache(spz::File& file, uint64_t capacity, const LayoutOptions& layout_options,
                          int worker_count)
    : file_(file), capacity_(capacity), layout_options_(layout_options), buffers_(worker_count) {}

template <class T>
T* BlockCache<T>::unpack_values(const uint16_t* words, const CachedBlock& cached,
                                WorkerBuffers& buffers) const {
  const UnpackingKernels& unpacking = RML_SELECT_FOR_INSTRUCTION_SET(unpacking_kernels);
  T* const values = buffers.value.resize(cached.entry_count + kUnpackingGroupSize);
  std::get<void (*)(const PackedEntries&, T*)>(std::pair(unpacking.unpack_floats, unpacking.unpack_doubles))(
      {words, cached.entry_count, cached.index_bits, nullptr, 0, 1 / layout_options_.data_scale}, values);
  return values;
}

// Fills the words, runs and patches of `buffers`.
template <class T>
CachedBlock BlockCache<T>::encode(const Block<T>& block, WorkerBuffers& buffers) const {
  const T* const values = block.value + block.start[0];
  const auto count = static_cast<uint32_t>(block.start[block.count] - block.start[0]);
  uint16_t* const words = buffers.words.resize(count + kUnpackingGroupSize);
  const CodeWidths widths = compute_codes(values, count, layout_options_.data_scale, words);
  CachedBlock cached{
      0, block.first, block.count, count, 0, 0, select_index_bits(block, widths, sizeof(Patch)), false};
  for (uint32_t e = 0; e < count; ++e) words[e] = static_cast<uint16_t>(words[e] << cached.index_bits);

  const T* const decoded = unpack_values(words, cached, buffers);
  const size_t max_patch_count = count * sizeof(T) / sizeof(Patch) / 2;
  buffers.patches.clear();
  for (uint32_t e = 0; e < count && !cached.has_raw_values; ++e) {
    if (decoded[e] == values[e]) continue;
    buffers.patches.push_back({values[e], e});
    cached.has_raw_values = buffers.patches.size() > max_patch_count;
  }
  if (cached.has_raw_values) {
    buffers.patches.clear();
    std::fill_n(words, count, 0);
    cached.index_bits = kWordBits;
  }
  buffers.runs.clear();
  if (block.index) pack_indices(block, cached.index_bits, words, buffers.runs);
  cached.run_count = static_cast<uint32_t>(buffers.runs.size());
  cached.patch_count = static_cast<uint32_t>(buffers.patches.size());
  return cached;
}

template <class T>
std::optional<CachedBlock> BlockCache<T>::write(const Block<T>& block, int worker) {
  WorkerBuffers& buffers = buffers_[worker];
  CachedBlock cached = encode(block, buffers);
  const RecordOffsets offsets(cached, block.layout);
  uint8_t* const record = buffers.record.resize(offsets.end);
  const int64_t origin = block.start[0];
  if (cached.has_raw_values)
    std::copy_n(block.value + origin, cached.entry_count, get_record_array<T>(record, 0));
  std::transform(block.start, block.start + block.count + 1,
                 get_record_array<int64_t>(record, offsets.starts),
                 [origin](int64_t start) { return start - origin; });
  std::ranges::copy(buffers.patches, get_record_array<Patch>(record, offsets.patches));
  std::ranges::copy(buffers.runs, get_record_array<IndexRun>(record, offsets.runs));
  std::memcpy(record + offsets.words, buffers.words.data(), offsets.end - offsets.words);

  cached.offset = size_.fetch_add(offsets.end);
  if (cached.offset + offsets.end <= capacity_ && file_.write(cached.offset, {record, offsets.end}))
    return cached;
  is_full_ = true;
  return std::nullopt;
}

template <class T>
Block<T> BlockCache<T>::read(const CachedBlock& cached, int worker) {
  WorkerBuffers& buffers = buffers_[worker];
  const RecordOffsets offsets(cached, layout_options_.layout);
  uint8_t* const record = buffers.record.resize(offsets.end + kUnpackingGroupSize * sizeof(uint16_t));
  file_.read_into(cached.offset, {record, offsets.end});

  const uint16_t* const words = get_record_array<uint16_t>(record, offsets.words);
  T* const value =
      cached.has_raw_values ? get_record_array<T>(record, 0) : unpack_values(words, cached, buffers);
  for (const Patch& patch : std::span(get_record_array<Patch>(record, offsets.patches), cached.patch_count))
    value[patch.position] = patch.value;
  int32_t* const index = layout_options_.layout == Layout::dense
                             ? nullptr
                             : buffers.index.resize(cached.entry_count + kUnpackingGroupSize);
  RML_SELECT_FOR_INSTRUCTION_SET(unpacking_kernels)
      .unpack_indices({words, cached.entry_count, cached.index_bits,
                       get_record_array<IndexRun>(record, offsets.runs), cached.run_count, 0},
                      index);
  return {layout_options_.layout,
          layout_options_.stores_missing,
          cached.first,
          cached.count,
          get_record_array<int64_t>(record, offsets.starts),
          index,
          value};
}

template class BlockCache<float>;
template class BlockCache<double>;

}  // namespace rml
