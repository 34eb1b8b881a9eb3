#pragma once

#include "operations/row.hpp"

namespace rml {

// The columns of Op::moments.
enum Moment { kObserved, kNonzeros, kTotal, kSquares };

}  // namespace rml
