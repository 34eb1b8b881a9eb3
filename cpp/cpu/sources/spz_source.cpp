#include "cpu/sources/spz_source.hpp"

#include <stdexcept>

namespace rml {
namespace {

bool has_active_major(const Pass& pass, int64_t first, int64_t count) {
  const double* const mask = pass.active_mask.data;
  return !pass.active_mask || std::any_of(mask + first, mask + first + count, std::identity());
}

}  // namespace

template <class T>
SpzSource::TypedState<T>::TypedState(const SpzSource& source)
    : runner(source.pool_), blocks(source.pool_.size()) {
  const auto& [file, capacity] = source.cache_file_;
  if (file) cache.emplace(*file, capacity, source.layout_options_, source.pool_.size());
}

SpzSource::SpzSource(CpuBackend& backend, const Extent& extent, std::function<Sections(Axis)> get_sections,
                     CacheFile cache_file, const LayoutOptions& layout_options, bool is_single_precision)
    : BlockSource(backend, extent),
      get_sections_(std::move(get_sections)),
      cache_file_(std::move(cache_file)),
      layout_options_(layout_options),
      buffers_(pool_.size()),
      state_(std::in_place_index<0>, *this) {
  if (!is_single_precision) promote_precision();
}

void SpzSource::promote_precision() { state_.emplace<TypedState<double>>(*this); }

void SpzSource::run(const Pass& pass) {
  check_shapes(pass, *this);
  std::visit([&](auto& state) { run(pass, state); }, state_);
}

template <class T>
void SpzSource::run(const Pass& pass, TypedState<T>& state) {
  const std::vector<Chunk>& chunks = get_chunks(pass.axis);
  auto& cached_blocks = state.cached_blocks[pass.axis];
  cached_blocks.resize(chunks.size());
  std::vector<size_t> chunk_tasks;
  std::vector<const CachedBlock*> block_tasks;
  for (size_t index = 0; index < chunks.size(); ++index) {
    if (cached_blocks[index].empty()) chunk_tasks.push_back(index);
    for (const CachedBlock& cached : cached_blocks[index]) block_tasks.push_back(&cached);
  }
  if (chunk_tasks.empty()) {  // the buffers of whole chunks are no longer needed
    for (DecodeBuffers& buffers : buffers_) buffers = {};
    for (CompressedBlocks<T>& blocks : state.blocks) blocks = {};
  }
  state.runner.prepare(pass, layout_options_.layout, size(other(pass.axis)));
  pool_.run(std::ssize(chunk_tasks) + std::ssize(block_tasks), [&](size_t task, int worker) {
    if (task < chunk_tasks.size()) {
      cached_blocks[chunk_tasks[task]] = run_chunk(pass, chunks[chunk_tasks[task]], state, worker);
      return;
    }
    const CachedBlock& cached = *block_tasks[task - chunk_tasks.size()];
    if (has_active_major(pass, cached.first, cached.count))
      state.runner.run(state.cache->read(cached, worker), worker);
  });
}

// Returns the chunk's blocks if all of them were cached.
template <class T>
std::vector<CachedBlock> SpzSource::run_chunk(const Pass& pass, const Chunk& chunk, TypedState<T>& state,
                                              int worker) {
  if (!has_active_major(pass, chunk.first_major, chunk.section->chunk(chunk.index).columns)) return {};
  const Input input = decode_chunk(chunk, pass.axis, buffers_[worker]);
  const auto& blocks = state.blocks[worker].read_partition(input, layout_options_, chunk.first_major);
  std::vector<CachedBlock> cached_blocks;
  for (const Block<T>& block : blocks) {
    if (has_active_major(pass, block.first, block.count)) state.runner.run(block, worker);
    if (!state.cache || state.cache->is_full() || is_score(pass)) continue;
    if (const auto cached = state.cache->write(block, worker)) cached_blocks.push_back(*cached);
  }
  if (cached_blocks.size() < blocks.size()) cached_blocks.clear();
  return cached_blocks;
}

const std::vector<SpzSource::Chunk>& SpzSource::get_chunks(Axis axis) {
  if (!chunks_[axis].empty()) return chunks_[axis];
  std::vector<Chunk> chunks;
  int64_t major_count = 0;
  bool is_valid = true;
  for (const auto& section : get_sections_(axis)) {
    is_valid &= section->layout().rows == size(other(axis));
    for (size_t index = 0; index < section->chunk_count(); major_count += section->chunk(index++).columns)
      chunks.push_back({section, index, major_count});
  }
  if (!is_valid || major_count != size(axis))
    throw std::invalid_argument("the sections' shapes do not add up to the matrix's");
  return chunks_[axis] = std::move(chunks);
}

Input SpzSource::decode_chunk(const Chunk& chunk, Axis axis, DecodeBuffers& buffers) const {
  const spz::ChunkEntry& entry = chunk.section->chunk(chunk.index);
  int64_t* const start = buffers.start.resize(size_t{entry.columns} + 1);
  int32_t* const index = buffers.index.resize(size_t{entry.entries} + 1);
  double* const value = buffers.value.resize(size_t{entry.entries} + 1);
  start[0] = 0;
  chunk.section->decode(chunk.index, {start + 1, index, value});
  return {axis, entry.columns, size(other(axis)), start, index, value};
}

}  // namespace rml
