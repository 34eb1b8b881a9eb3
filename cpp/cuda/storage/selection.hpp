// Derives one matrix from another entry by entry. Layouts, hold-outs and the pattern of missing values are
// all selections, so no other kernel knows about them.
#pragma once

#include "cuda/storage/matrix.hpp"

namespace rml::cuda {

enum class Action : uint8_t { omit, keep, set_missing };

// By the kind of entry. `unstored` entries of a sparse matrix have the value 0.
struct Actions {
  Action unstored, zero, missing, nonzero;
};

struct Selection {
  Layout layout;  // of the result; a dense one omits nothing
  bool stores_missing;
  Actions actions;
  Holdout holdout{};
  Actions held_out_actions = actions;
};

template <class T>
DeviceMatrix<T> select_entries(Context& context, const DeviceMatrix<T>& source, const Selection& selection);

// Writes some rows of a sparse matrix in full. `rows` is a batch of the dense structure of the same shape.
template <class T>
void densify_rows(Context& context, const DeviceMatrix<T>& source, const Batch& rows, T* values);

// The training or the test entries.
template <class T>
DeviceMatrix<T> select_holdout_part(Context& context, const DeviceMatrix<T>& source, const Holdout& holdout);

template <class T>
DeviceMatrix<T> select_missing(Context& context, const DeviceMatrix<T>& source) {
  constexpr Action omit = Action::omit;
  return select_entries(context, source, {Layout::implicit_zero, true, {omit, omit, Action::keep, omit}});
}

}  // namespace rml::cuda
