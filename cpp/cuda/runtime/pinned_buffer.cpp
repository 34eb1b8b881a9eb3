#include "cuda/runtime/pinned_buffer.hpp"

#include <mutex>
#include <vector>

#include "cuda/runtime/error.hpp"

namespace rml::cuda {
namespace {

struct FreeList {
  std::mutex mutex;
  std::vector<void*> buffers;
};

// Never destroyed: a back end may be released after the static destructors have run.
FreeList& get_free_list() {
  static FreeList* const list = new FreeList;
  return *list;
}

}  // namespace

PinnedBuffer::PinnedBuffer() {
  FreeList& list = get_free_list();
  const std::lock_guard lock(list.mutex);
  if (list.buffers.empty()) {
    RML_CUDA_CALL(cudaHostAlloc, &data_, kBytes, cudaHostAllocPortable | cudaHostAllocMapped);
  } else {
    data_ = list.buffers.back();
    list.buffers.pop_back();
  }
}

PinnedBuffer::~PinnedBuffer() {
  FreeList& list = get_free_list();
  const std::lock_guard lock(list.mutex);
  list.buffers.push_back(data_);
}

}  // namespace rml::cuda
