// The parameters of a factor graph. A term's mean is the sum over its paths of
//
//   loadings * (mixing matrices) * scores',
//
// times its sample scales and its LogLinearEffect. No layer has a d: the scores hold its scale.
#pragma once

#include <vector>

#include "fit/model.hpp"

namespace rml {

// The rows of an upper layer's mixing matrix that belong to one layer below it.
struct MixingRows {
  int layer = 0, first = 0;

  bool operator==(const MixingRows&) const = default;
};

struct GraphPath {
  int loadings = 0;
  std::vector<MixingRows> mixings;  // from the bottom up
  int layer = 0;                    // whose scores it ends in
};

// Each may be absent.
struct TermParameters {
  Array sample_scale, coefficients, dispersion, dropout, poisson_weight;
};

struct GraphModel {
  std::vector<Array> loadings;
  // By layer. An additive covariate is a layer with fixed scores, and only upper layers have a mixing matrix.
  std::vector<Array> scores;
  std::vector<Matrix> mixings;
  std::vector<TermParameters> terms;

  // The product of these mixing matrices, for a layer of that rank below the first.
  Matrix multiply_mixings(int rank, std::span<const MixingRows> rows) const;
  // The loadings times the mixing matrices.
  Array compute_decoder(int index, std::span<const MixingRows> rows) const;
  // The layer's scores times the transposes of the mixing matrices.
  Array propagate_scores(int rank, std::span<const MixingRows> rows, int layer) const;
  // The factors of the sum of these paths, with the columns of one layer after another.
  std::array<Array, 2> compute_factors(std::span<const GraphPath> paths) const;
};

// These may return the memory of an argument.
Array concatenate_columns(std::vector<Array> parts);
Array add_arrays(Array total, Array values);

}  // namespace rml
