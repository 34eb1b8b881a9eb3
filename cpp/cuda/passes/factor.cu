#include "cuda/passes/factor.hpp"

#include "cuda/runtime/launch.cuh"

namespace rml::cuda {
namespace {

template <class T>
__global__ void pad_rows(const ArrayView array, const double* column_scales, int width, int64_t size,
                         T padding, T* result) {
  const int64_t index = get_thread_index(), row = index / width, column = index % width;
  if (index >= size) return;
  const bool is_padding = row >= array.rows || column >= array.columns;
  result[index] =
      is_padding ? padding
                 : array.data[row * array.columns + column] * (column_scales ? column_scales[column] : 1);
}

template <class T>
Buffer<T> pad_array(Context& context, ArrayView array, const double* column_scales, int width, T padding) {
  const int64_t size = array ? round_up(array.rows, kRowMultiple) * width : 0;
  Buffer<T> result = context.allocate<T>(size);
  launch(context, pad_rows<T>, make_thread_grid(size), array, column_scales, width, size, padding,
         result.get());
  return result;
}

}  // namespace

template <class T>
PaddedFactor<T>::PaddedFactor(Context& context, ArrayView factor, const double* column_scales) {
  const int padded_rank = round_up(factor.columns, kRankMultiple);
  data_ = pad_array<T>(context, factor, column_scales, padded_rank, 0);
  view_ = {data_.get(), factor.columns, padded_rank};
}

template <class T>
PaddedParameter<T>::PaddedParameter(Context& context, ArrayView parameter, Axis major_axis, double padding)
    : data_(pad_array<T>(context, parameter, nullptr, 1, padding)),
      view_{data_.get(), parameter.axis == major_axis} {}

template class PaddedFactor<float>;
template class PaddedFactor<double>;
template class PaddedParameter<float>;
template class PaddedParameter<double>;

}  // namespace rml::cuda
