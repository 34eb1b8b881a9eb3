// Every row operation. A back end instantiates its one loop over rows for each of them.
#pragma once

#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>

#include "operations/constraints.hpp"
#include "operations/dispersion_step.hpp"
#include "operations/dropout_step.hpp"
#include "operations/elementwise.hpp"
#include "operations/factors.hpp"
#include "operations/leverage.hpp"
#include "operations/linearization_sums.hpp"
#include "operations/mapped_data.hpp"
#include "operations/multipliers.hpp"
#include "operations/newton_step.hpp"
#include "operations/priors.hpp"
#include "operations/starts.hpp"

namespace rml {

using RowOperations =
    std::tuple<Fill, Combine, Scale, Clamp, Transform, SelectColumns, IsAbove, SumProducts, NormalizeFactor,
               ExtrapolateFactor, MatchTotals, AddCoxReidAdjustment, ProposeDispersion, DeferDispersion,
               AcceptDispersion, ProposeJointScaling, AcceptJointScaling, ComputeWorkingWeight, AddLeverage,
               CompleteLeverageSum, SumDropoutCosts, SumDropoutPenalties, InitializeDropout,
               SumDropoutEvidence, ProposeDropout, AcceptDropout, SumGaussianPenalty, SumDirichletPenalty,
               InvertWeightedTotal, ComputeShrinkage, RestoreTotal, ShiftAndClip, MajorizeGraphPenalty,
               ZeroNegligible, InitializeNewtonPoint, RescaleLinearization, AddStepPenalty, ProposeStep,
               ComputeQuadraticExcess, AddWeightedColumns, AcceptStep, GatherRows, ScatterSums,
               ScatterLinearization, AssignColumns, ComputeMultiplierDerivatives, StepSampleScale,
               ProposeScoreMultiplier, DivideFreeScale, ComputeEffect, AddEffectLinearization, StepEffect,
               ComputeRightSide, SumLeastSquares, BoundLogarithmicExcess, DrawUniforms, ScaleByRootTotal,
               NormalizeHalfway, DeflateRow, SelectIndexIfEqual>;

template <class Operation, size_t Index = 0>
constexpr int get_operation_index() {
  if constexpr (std::is_same_v<Operation, std::tuple_element_t<Index, RowOperations>>) {
    return Index;
  } else {
    return get_operation_index<Operation, Index + 1>();
  }
}

template <class Method>
struct RowSignature;

template <class Operation, class Result, class... Rows>
struct RowSignature<Result (Operation::*)(Rows...) const> {
  static constexpr int operand_count = sizeof...(Rows);
  static constexpr int sum_count =
      sizeof(std::conditional_t<std::is_void_v<Result>, char, Result>) / sizeof(double);
  static_assert(operand_count <= kMaxOperands && sum_count <= kMaxRowSums);
};

template <class Operation>
constexpr int kOperandCount = RowSignature<decltype(&Operation::operator())>::operand_count;
template <class Operation>
constexpr int kRowSumCount = RowSignature<decltype(&Operation::operator())>::sum_count;

template <class Operation, size_t... Index>
RML_HD_INLINE auto call_on_row(const Operation& operation, const Operand* operands, int64_t row,
                               std::index_sequence<Index...>) {
  return operation(Row{operands[Index].data + row * operands[Index].stride, operands[Index].size}...);
}

// Applies the operation to one row, and adds its kRowSumCount results to `sums`.
template <class Operation>
RML_HD_INLINE void apply_to_row(const Operation& operation, const Operand* operands, int64_t row,
                                [[maybe_unused]] double* sums) {
  constexpr std::make_index_sequence<kOperandCount<Operation>> indices;
  if constexpr (kRowSumCount<Operation> == 0) {
    call_on_row(operation, operands, row, indices);
  } else if constexpr (kRowSumCount<Operation> == 1) {
    sums[0] += call_on_row(operation, operands, row, indices);
  } else {
    const auto terms = call_on_row(operation, operands, row, indices);
    for (int n = 0; n < kRowSumCount<Operation>; ++n) sums[n] += terms[n];
  }
}

// Returns use(the call's functor).
template <size_t Index = 0, class Use>
RowSums visit_operation(const RowCall& call, Use use) {
  if constexpr (Index < std::tuple_size_v<RowOperations>) {
    if (call.operation != Index) return visit_operation<Index + 1>(call, use);
    return use(*static_cast<const std::tuple_element_t<Index, RowOperations>*>(call.parameters));
  } else {
    throw std::invalid_argument("the row operation is not registered");
  }
}

}  // namespace rml
