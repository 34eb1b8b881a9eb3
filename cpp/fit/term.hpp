#pragma once

#include "core/data.hpp"

namespace rml {

// One matrix's part in the objective of a factor. All terms of an update share model.factor[axis], and may
// differ in everything else: their data, their loss, their other factor and its length, and their axis.
struct Term {
  Data& data;
  KernelConfig config;  // its `op` is Op::least_squares or Op::newton_step; its `update` is ignored
  Axis axis;
  ModelView model;
  double weight = 1;
};

// Decreases the weighted sum of the terms' losses, plus the penalties, in the shared factor. The start is the
// first term's factor times its d. `solution` has d folded in. Returns the sums of the op of one unweighted
// term, and otherwise those of Op::newton_step.
Array update_factor(std::span<const Term> terms, const UpdateOptions& options, const PenaltyArrays& penalties,
                    Array& solution);

}  // namespace rml
