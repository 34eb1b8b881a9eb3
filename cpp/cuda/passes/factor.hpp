// The model's arrays in the precision of a pass.
#pragma once

#include "core/array_view.hpp"
#include "cuda/runtime/context.hpp"

namespace rml::cuda {

constexpr int kRankMultiple = 8;  // the depth of one tensor-core product
constexpr int kRowMultiple = 32;  // so that the sweep over zeros reads only whole tiles

template <class T>
struct FactorView {
  const T* data;
  int rank, padded_rank;

  __host__ __device__ const T* get_row(int64_t row) const { return data + row * padded_rank; }
};

// A factor with its rows and columns padded with zeros.
template <class T>
class PaddedFactor {
 public:
  // `column_scales` is in device memory, and may be null.
  PaddedFactor(Context& context, ArrayView factor, const double* column_scales = nullptr);

  const FactorView<T>& view() const { return view_; }

 private:
  Buffer<T> data_;
  FactorView<T> view_{};
};

// One value for each row, or for each minor index.
template <class T>
struct ParameterView {
  const T* values;  // null if absent
  bool is_by_row;

  __host__ __device__ explicit operator bool() const { return values; }
  __host__ __device__ T get(int64_t row, int64_t minor, T default_value) const {
    return values ? values[is_by_row ? row : minor] : default_value;
  }
};

template <class T>
class PaddedParameter {
 public:
  PaddedParameter(Context& context, ArrayView parameter, Axis major_axis, double padding);

  const ParameterView<T>& view() const { return view_; }

 private:
  Buffer<T> data_;
  ParameterView<T> view_{};
};

}  // namespace rml::cuda
