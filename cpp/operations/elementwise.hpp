// General-purpose row operations. The result may be the same array as an input, except in Transform.
#pragma once

#include "operations/row.hpp"

namespace rml {

struct Fill {
  double value;

  RML_HOST_DEVICE void operator()(Row result) const {
    for (int a = 0; a < result.size; ++a) result[a] = value;
  }
};

// result = left_weight * left + right_weight * right. An absent operand is 0.
struct Combine {
  double left_weight = 1, right_weight = 1;

  RML_HOST_DEVICE void operator()(Row result, Row left, Row right) const {
    for (int a = 0; a < result.size; ++a)
      result[a] = (left ? left_weight * left[a] : 0) + (right ? right_weight * right[a] : 0);
  }
};

// `scales` has a value for each column, or one for the whole row.
struct Scale {
  RML_HOST_DEVICE void operator()(Row result, Row values, Row scales) const {
    const int step = scales.size > 1;
    for (int a = 0; a < result.size; ++a) result[a] = values[a] * scales[a * step];
  }
};

struct Clamp {
  double min, max;

  RML_HOST_DEVICE void operator()(Row values) const {
    for (int a = 0; a < values.size; ++a)
      values[a] = values[a] < min ? min : values[a] > max ? max : values[a];
  }
};

// result = values * matrix, where `matrix` is a row-major constant.
struct Transform {
  RML_HOST_DEVICE void operator()(Row result, Row values, Row matrix) const {
    for (int b = 0; b < result.size; ++b) {
      double sum = 0;
      for (int a = 0; a < values.size; ++a) sum += values[a] * matrix[a * result.size + b];
      result[b] = sum;
    }
  }
};

// Copies the columns from `first` on, and fills any beyond the source's with `padding`.
struct SelectColumns {
  int first = 0;
  double padding = 0;

  RML_HOST_DEVICE void operator()(Row result, Row values) const {
    for (int a = 0; a < result.size; ++a) result[a] = first + a < values.size ? values[first + a] : padding;
  }
};

struct IsAbove {
  double threshold;

  RML_HOST_DEVICE void operator()(Row result, Row values) const { *result = *values > threshold; }
};

struct SumProducts {
  RML_HOST_DEVICE double operator()(Row left, Row right) const {
    double sum = 0;
    for (int a = 0; a < left.size; ++a) sum += left[a] * right[a];
    return sum;
  }
};

}  // namespace rml
