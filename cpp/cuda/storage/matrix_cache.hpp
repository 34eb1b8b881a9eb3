#pragma once

#include <optional>

#include "core/layout_options.hpp"
#include "cuda/storage/matrix.hpp"

namespace rml::cuda {

// The observed entries of a pass, with what is derived from them when first needed.
template <class T>
class ObservedMatrix {
 public:
  ObservedMatrix(Context& context, DeviceMatrix<T> matrix) : context_(context), matrix_(std::move(matrix)) {}

  const DeviceMatrix<T>& matrix() const { return matrix_; }
  const DeviceMatrix<T>& get_missing_entries();
  // Of a dense matrix with the same shape.
  const Structure& get_dense_structure();

 private:
  Context& context_;
  const DeviceMatrix<T> matrix_;
  std::optional<DeviceMatrix<T>> missing_entries_;
  std::shared_ptr<const Structure> dense_structure_;
};

// The forms of one input that passes have used: either axis, and the parts of the latest hold-out.
template <class T>
class MatrixCache {
 public:
  MatrixCache(Context& context, const Input& input, const LayoutOptions& options);

  ObservedMatrix<T>& get_matrix(Axis axis, const Holdout& holdout);

 private:
  Context& context_;
  Holdout split_;  // of train_ and test_
  std::optional<ObservedMatrix<T>> all_[2], train_[2], test_[2];
};

}  // namespace rml::cuda
