#include "cuda/storage/load.hpp"

#include "cuda/runtime/devices.hpp"
#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/transfer.hpp"
#include "cuda/storage/selection.hpp"

namespace rml::cuda {
namespace {

// Indices are not scaled.
template <class Target, class Source>
__host__ __device__ Target convert(Source value, [[maybe_unused]] double scale) {
  if constexpr (std::is_integral_v<Source>) {
    return static_cast<Target>(value);
  } else {
    return static_cast<Target>(value * scale);
  }
}

template <class Source, class Target>
__global__ void convert_values(const Source* source, int64_t count, double scale, Target* destination) {
  if (const int64_t n = get_thread_index(); n < count) destination[n] = convert<Target>(source[n], scale);
}

// Host arrays are narrowed while they are staged, which reduces the bytes to transfer.
template <class Source, class Target>
void copy_converted(Context& context, const Source* source, int64_t count, double scale,
                    Target* destination) {
  if (count == 0) return;
  if (const int device = get_pointer_device(source); device == context.device()) {
    launch(context, convert_values<Source, Target>, make_thread_grid(count), source, count, scale,
           destination);
    return context.synchronize();  // the owner of `source` does not order its release after this stream
  } else if (device != kHostMemory) {
    throw std::invalid_argument("the matrix is on CUDA device " + std::to_string(device) +
                                ", and the back end on device " + std::to_string(context.device()));
  }
  upload_chunks(context, destination, count * sizeof(Target), [=](size_t offset, size_t size, void* staging) {
    const Source* const first = source + offset / sizeof(Target);
    std::transform(first, first + size / sizeof(Target), static_cast<Target*>(staging),
                   [scale](Source value) { return convert<Target>(value, scale); });
  });
}

Actions get_layout_actions(const LayoutOptions& options) {
  constexpr Action omit = Action::omit, keep = Action::keep;
  const bool observes_unstored = options.zeros == ObservedZeros::all,
             observes_stored = options.zeros != ObservedZeros::none;
  if (options.layout == Layout::dense)
    return {observes_unstored ? keep : Action::set_missing, observes_stored ? keep : Action::set_missing,
            keep, keep};
  const bool stores_zeros = options.layout == Layout::implicit_missing;
  return {stores_zeros && observes_unstored ? keep : omit, stores_zeros && observes_stored ? keep : omit,
          options.stores_missing ? keep : omit, keep};
}

}  // namespace

std::shared_ptr<const Structure> create_structure(Context& context, const Input& input) {
  if (!input.start) return Structure::create_dense(context, input.major_count, input.minor_count);
  std::vector<int64_t> start(input.start, input.start + input.major_count + 1);
  for (int64_t& offset : start) offset -= input.start[0];
  return std::make_shared<Structure>(context, std::move(start));
}

template <class T>
DeviceMatrix<T> load_matrix(Context& context, const Input& input, const LayoutOptions& options) {
  DeviceMatrix<T> stored{input.axis, input.start ? Layout::implicit_zero : Layout::dense, true,
                         input.minor_count, create_structure(context, input)};
  stored.allocate_entries(context);
  const auto copy = [&](const auto& source, auto* destination) {
    std::visit(
        [&](auto* values) {
          copy_converted(context, values + input.begin(0), input.stored(), 1 / options.data_scale,
                         destination);
        },
        source);
  };
  if (input.start) copy(input.index, stored.index.get());
  copy(input.value, stored.value.get());
  return select_entries(context, stored,
                        {options.layout, options.stores_missing, get_layout_actions(options)});
}

template DeviceMatrix<float> load_matrix(Context&, const Input&, const LayoutOptions&);
template DeviceMatrix<double> load_matrix(Context&, const Input&, const LayoutOptions&);

}  // namespace rml::cuda
