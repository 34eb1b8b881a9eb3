// For passes that read each entry once, in double precision.
#pragma once

#include "cpu/kernels/major_reader.hpp"

namespace rml::RML_ISA {

// Calls visit(major, count) with the means computed, and no tile. Entries from `count` on are padding.
template <class T, class Visit>
void for_each_major(const KernelArguments<T>& args, const Block<T>& block, Arena& arena, Visit visit) {
  MajorReader<T> reader(args, block, 0, arena);
  T* const x = allocate_zeros<T>(arena, args.padded_rank);
  for (int l = 0; l < block.count; ++l) {
    reader.restart();
    load_coefficients(args, block.first + l, x);
    visit(MajorVector<T>{block.first + l, {}, reader.read_at(l, x)}, reader.get_entry_count(l));
  }
}

// y is NaN for a missing value or for padding.
struct WideEntry {
  Vec<double> y, mu, dispersion, dropout;
};

// The N sums of each major index are what add(entry, sums) adds.
template <int N, class T, class Add>
void sum_wide_entries(const KernelArguments<T>& args, const Block<T>& block, Arena& arena, Add add) {
  using V = Vec<double>;
  double lane_indices[V::size];
  for (size_t lane = 0; lane < V::size; ++lane) lane_indices[lane] = lane;
  for_each_major(args, block, arena, [&](const MajorVector<T>& major, int64_t count) {
    const Entries<T>& entries = major.entries;
    V sums[N] = {};
    for (int64_t e = 0; e < count; e += V::size) {
      const auto load_parameter = [&](Stream<T> stream) {
        return stream ? load_wide(stream.data + e * stream.step) : V(0);
      };
      const V y = select(load(lane_indices) < double(count - e), load_wide(entries.y + e),
                         V(std::numeric_limits<double>::quiet_NaN()));
      add(WideEntry{y, load_wide(entries.mu + e), load_parameter(entries.dispersion),
                    load_parameter(entries.dropout)},
          sums);
    }
    for (int n = 0; n < N; ++n) args.major_sums[major.index * N + n] = reduce_add(sums[n]);
  });
}

}  // namespace rml::RML_ISA
