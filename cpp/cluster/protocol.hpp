// What the client and the shards agree on. A *shard* is a range of the rows or of the columns of the data,
// in another process. An array is *resident* if each shard holds its own range of it.
#pragma once

#include "cluster/message.hpp"
#include "core/layout_options.hpp"
#include "core/pass.hpp"

namespace rml::cluster {

enum class Command : uint8_t {
  release,
  copy,
  upload,
  fill_indices,
  map_rows,
  run_pass,  // has a reply if its outputs are not resident
  // These only reply.
  download,
  sample_rows,
  read_row_sums,  // of the last Command::map_rows
  reduce_columns,
  compute_gram,
};

// A shard allocates an array when a command first refers to it.
struct ResidentArray {
  uint64_t id = 0;  // 0 for an array that is absent or not resident
  int64_t columns = 0;
};

// A pass without its arrays.
struct PassHeader {
  KernelConfig config;
  Axis axis;
  LayoutOptions layout_options;
  bool is_single_precision;
  uint64_t total_count;

  // The kernels compute these sums at the precision of the pass, and they are the largest replies.
  bool allows_rounded_outputs() const {
    return is_single_precision && (config.op == Op::linearize || config.op == Op::product);
  }
};

enum class ArrayRole { fixed_factor, parameter, per_major, output };

// Precedes the values of an input that is not resident.
struct ArrayHeader {
  ResidentArray resident;
  Dimension dimension;  // in the full matrix; the size is 0 if the array is absent
};

// Calls visitor(array, its axis, its role) in a fixed order. The structured bindings fail to compile if a
// pass gains a member that would not be sent.
template <class Visitor>
void for_each_array(Pass& pass, Visitor visitor) {
  [[maybe_unused]] auto& [config, axis, model, penalties, active_mask, trial, sums, solution, kernel,
                          kernel_options, totals] = pass;
  [[maybe_unused]] auto& [factor, d, dispersion, dropout, poisson_weight] = model;
  [[maybe_unused]] auto& [gram, weighted_gram, dirichlet_rates, score_bias, linear_term, ridge,
                          gram_weights] = penalties;
  visitor(factor[other(axis)], other(axis), ArrayRole::fixed_factor);
  for (ArrayView* array : {&dispersion, &dropout, &poisson_weight})
    visitor(*array, array->axis, ArrayRole::parameter);
  for (ArrayView* array : {&factor[axis], &linear_term, &ridge, &gram_weights, &active_mask, &trial})
    visitor(*array, axis, ArrayRole::per_major);
  for (ArrayView* array : {&sums, &solution}) visitor(*array, axis, ArrayRole::output);
}

inline auto get_spans(Pass& pass) {
  PenaltyArrays& penalties = pass.penalties;
  return std::array{&pass.model.d, &penalties.gram, &penalties.weighted_gram, &penalties.dirichlet_rates,
                    &penalties.score_bias};
}

}  // namespace rml::cluster
