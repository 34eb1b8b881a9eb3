#include "fit/graph_model.hpp"

#include <map>
#include <stdexcept>

namespace rml {

Matrix GraphModel::multiply_mixings(int rank, std::span<const MixingRows> rows) const {
  Matrix product = Matrix::Identity(rank, rank);
  for (const auto& [layer, first] : rows) {
    const Matrix& mixing = mixings.at(layer);
    if (first < 0 || first + product.cols() > mixing.rows() || mixing.cols() != scores.at(layer).columns())
      throw std::invalid_argument("a mixing matrix does not match the ranks of its layers");
    product = product * mixing.middleRows(first, product.cols());
  }
  return product;
}

Array GraphModel::compute_decoder(int index, std::span<const MixingRows> rows) const {
  const Array& factor = loadings.at(index);
  return rows.empty() ? factor.share_with(factor.backend())
                      : transform(factor, multiply_mixings(factor.columns(), rows));
}

Array GraphModel::propagate_scores(int rank, std::span<const MixingRows> rows, int layer) const {
  const Array& factor = scores.at(layer);
  return rows.empty() ? factor.share_with(factor.backend())
                      : transform(factor, multiply_mixings(rank, rows).transpose());
}

std::array<Array, 2> GraphModel::compute_factors(std::span<const GraphPath> paths) const {
  std::map<int, Array> decoders;
  for (const GraphPath& path : paths) {
    Array& total = decoders[path.layer];
    total = add_arrays(std::move(total), compute_decoder(path.loadings, path.mixings));
  }
  std::vector<Array> parts[2];
  for (auto& [layer, decoder] : decoders) {
    parts[kRows].push_back(std::move(decoder));
    parts[kColumns].push_back(propagate_scores(0, {}, layer));
  }
  return {concatenate_columns(std::move(parts[kRows])), concatenate_columns(std::move(parts[kColumns]))};
}

Array concatenate_columns(std::vector<Array> parts) {
  if (parts.size() < 2) return parts.empty() ? Array() : std::move(parts[0]);
  int column_count = 0;
  for (const Array& part : parts) {
    if (part.rows() != parts[0].rows()) throw std::invalid_argument("the factors differ in length");
    column_count += part.columns();
  }
  Array result(parts[0].backend(), parts[0].dimension(), column_count);
  for (int first = 0; const Array& part : parts) {
    map_rows(AssignColumns{first}, result, part);
    first += part.columns();
  }
  return result;
}

Array add_arrays(Array total, Array values) {
  if (!total) return values;
  if (total.rows() != values.rows() || total.columns() != values.columns())
    throw std::invalid_argument("the factors differ in shape");
  return compute_rows(Combine{}, total, total.columns(), total, values);
}

}  // namespace rml
