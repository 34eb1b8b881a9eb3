// Sums that depend on the data, but not on the fitted means.
#pragma once

#include "core/pass.hpp"
#include "cuda/passes/row_sums.hpp"
#include "cuda/storage/matrix.hpp"

namespace rml::cuda {

template <class T>
void sum_moments(Context& context, const DeviceMatrix<T>& matrix, const Pass& pass);

template <class T>
void sum_count_constants(Context& context, const DeviceMatrix<T>& matrix, const Pass& pass);

// Adds get_rising_factorial, and for Op::dispersion_derivatives its derivatives, to the sums of each segment.
// `values` are those of the batch.
template <class T>
void add_rising_factorials(Context& context, const T* values, const Pass& pass, const SumsView& sums);

}  // namespace rml::cuda
