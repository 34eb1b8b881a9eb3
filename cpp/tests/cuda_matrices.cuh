#pragma once

#include "tests/cuda_support.cuh"

namespace rml::cuda_tests {

struct MatrixCase {
  const char* name;
  int64_t row_count, column_count;
  double density, missing_fraction;
  Layout layout;
  ObservedZeros zeros;
  Axis axis;  // of the storage
  bool is_compressed, is_narrow;
  bool has_non_integers = false;
};

// Counts whose rows and columns differ widely in length. Row 1 and column 2 are empty, and row 3 is missing
// if any values are. A few zeros are stored.
class TestMatrix {
 public:
  TestMatrix(Suite& suite, const MatrixCase& options) : options_(options) {
    const int64_t major_count = options.axis == kRows ? options.row_count : options.column_count;
    const int64_t minor_count = options.row_count + options.column_count - major_count;
    for (int64_t major = 0; major < major_count; ++major) {
      for (int64_t minor = 0; minor < minor_count; ++minor) {
        const double value =
            options.axis == kRows ? draw_value(suite, major, minor) : draw_value(suite, minor, major);
        if (options.is_compressed && value == 0 && suite.draw_uniform() > 0.02) continue;
        values_.push_back(value), indices_.push_back(minor);
      }
      start_.push_back(values_.size());
    }
    narrow_values_.assign(values_.begin(), values_.end());
    narrow_indices_.assign(indices_.begin(), indices_.end());
    input_ = {options.axis,    major_count,   minor_count, options.is_compressed ? start_.data() : nullptr,
              indices_.data(), values_.data()};
    if (options.is_narrow) input_.index = narrow_indices_.data(), input_.value = narrow_values_.data();
  }

  const Input& input() const { return input_; }

  LayoutOptions get_layout_options() const {
    const bool has_missing = options_.missing_fraction > 0 || options_.zeros != ObservedZeros::all;
    return {options_.layout, has_missing && options_.layout != Layout::implicit_missing, options_.zeros,
            options_.has_non_integers ? 3.0 : 1.0};
  }

 private:
  double draw_value(Suite& suite, int64_t row, int64_t column) const {
    if (options_.missing_fraction > 0 && (row == 3 || suite.draw_uniform() < options_.missing_fraction))
      return std::nan("");
    const double density = options_.density * (row % 16 == 0 ? 6 : 1) * (column % 16 == 0 ? 6 : 1);
    if (row == 1 || column == 2 || suite.draw_uniform() > density) return 0;
    return std::ceil(std::pow(suite.draw_uniform(1e-5, 1), -0.6) - 0.7);
  }

  const MatrixCase options_;
  std::vector<int64_t> start_{0}, indices_;
  std::vector<int32_t> narrow_indices_;
  std::vector<double> values_;
  std::vector<float> narrow_values_;
  Input input_;
};

inline const MatrixCase kMatrixCases[] = {
    {"sparse", 150, 1300, 0.1, 0, Layout::implicit_zero, ObservedZeros::all, kColumns, true, true},
    {"sparse with NaN", 1100, 171, 0.1, 0.03, Layout::implicit_zero, ObservedZeros::all, kRows, true, false,
     true},
    {"sparse from dense", 160, 290, 0.1, 0.02, Layout::implicit_zero, ObservedZeros::all, kRows, false, true},
    {"dense", 170, 300, 0.7, 0, Layout::dense, ObservedZeros::all, kColumns, false, false},
    {"dense from sparse", 300, 170, 0.6, 0.05, Layout::dense, ObservedZeros::stored, kRows, true, true},
    {"dense without zeros", 190, 200, 0.8, 0, Layout::dense, ObservedZeros::none, kRows, false, true, true},
    {"masked zeros", 200, 600, 0.3, 0.01, Layout::implicit_missing, ObservedZeros::none, kColumns, true,
     false},
    {"stored zeros", 400, 230, 0.3, 0, Layout::implicit_missing, ObservedZeros::stored, kRows, true, true},
    {"mostly NaN", 240, 400, 0.4, 0.6, Layout::implicit_missing, ObservedZeros::all, kColumns, true, true}};

}  // namespace rml::cuda_tests
