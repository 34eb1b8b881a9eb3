#include "cuda/storage/matrix_cache.hpp"

#include "cuda/storage/load.hpp"
#include "cuda/storage/selection.hpp"
#include "cuda/storage/transpose.hpp"

namespace rml::cuda {

template <class T>
const DeviceMatrix<T>& ObservedMatrix<T>::get_missing_entries() {
  if (!missing_entries_) missing_entries_ = select_missing(context_, matrix_);
  return *missing_entries_;
}

template <class T>
const Structure& ObservedMatrix<T>::get_dense_structure() {
  if (matrix_.is_dense()) return *matrix_.structure;
  if (!dense_structure_)
    dense_structure_ = Structure::create_dense(context_, matrix_.row_count(), matrix_.minor_count);
  return *dense_structure_;
}

template <class T>
MatrixCache<T>::MatrixCache(Context& context, const Input& input, const LayoutOptions& options)
    : context_(context) {
  all_[input.axis].emplace(context, load_matrix<T>(context, input, options));
}

template <class T>
ObservedMatrix<T>& MatrixCache<T>::get_matrix(Axis axis, const Holdout& holdout) {
  if (!all_[axis]) all_[axis].emplace(context_, transpose(context_, all_[other(axis)]->matrix()));
  if (holdout.part == Holdout::Part::all) return *all_[axis];
  Holdout split = holdout;
  split.part = Holdout::Part::all;
  if (split != split_) {
    for (const Axis cached : {kRows, kColumns}) train_[cached].reset(), test_[cached].reset();
    split_ = split;
  }
  std::optional<ObservedMatrix<T>>& part = (holdout.part == Holdout::Part::train ? train_ : test_)[axis];
  if (!part) part.emplace(context_, select_holdout_part(context_, all_[axis]->matrix(), holdout));
  return *part;
}

template class ObservedMatrix<float>;
template class ObservedMatrix<double>;
template class MatrixCache<float>;
template class MatrixCache<double>;

}  // namespace rml::cuda
