// The terms of the stored entries. Arrays of entries are those of the batch.
#pragma once

#include "cuda/passes/model_arguments.hpp"
#include "cuda/passes/row_sums.hpp"

namespace rml::cuda {

// With closed-form zeros, sum_entries appends the sums of the stored entries' means, weighted by a dispersion
// that varies along the row, and of their squares.
constexpr int kStoredMeanSums = 2;

// `inliers`, unless it is null, receives the values with the outliers missing.
template <class T>
void sum_entries(Context& context, const ModelArguments<T>& args, const SumsView& sums, T* inliers);

// Writes the information, which is the first of the sums of Op::linearize.
template <class T>
void differentiate_entries(Context& context, const ModelArguments<T>& args, const SumsView& sums,
                           T* gradients, T* curvatures);

template <class T>
void sum_step_excess(Context& context, const ModelArguments<T>& args, const SumsView& sums);

}  // namespace rml::cuda
