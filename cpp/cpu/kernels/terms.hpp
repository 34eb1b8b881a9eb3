// Applies the per-entry formulas of cpp/losses to packets of entries.
#pragma once

#include "cpu/kernels/major_reader.hpp"
#include "cpu/simd/math.hpp"
#include "losses/entry_terms.hpp"
#include "losses/registry.hpp"

namespace rml::RML_ISA {

// sums[n] += what body(packet, lanes) adds to lanes[n].
template <int N, class T, class Body>
RML_INLINE void accumulate(int64_t packets, double* sums, Body body) {
  for (int64_t begin = 0; begin < packets; begin += kChunk) {
    Vec<T> lanes[N] = {};
    for (int64_t p = begin, end = min_value(begin + kChunk, packets); p < end; ++p) body(p, lanes);
    for (int n = 0; n < N; ++n) sums[n] += reduce_add(lanes[n]);
  }
}

// The entry accessor for one packet; see losses/entry.hpp.
template <class T>
struct Packet {
  const Entries<T>& entries;
  int64_t index;

  RML_INLINE bool has_zeros() const { return entries.has_zeros; }
  RML_INLINE bool has_dropout() const { return bool(entries.dropout); }
  RML_INLINE bool has_poisson_weight() const { return bool(entries.poisson_weight); }
  RML_INLINE bool has_weight() const { return entries.weight; }
  RML_INLINE bool has_score_bias() const { return entries.score_bias; }

  RML_INLINE Vec<T> get_dispersion() const { return entries.dispersion[index]; }
  RML_INLINE Vec<T> get_dropout() const { return entries.dropout[index]; }
  RML_INLINE Vec<T> get_poisson_weight() const { return entries.poisson_weight[index]; }
  RML_INLINE Vec<T> get_weight() const { return load(entries.weight, index); }
  RML_INLINE Vec<T> get_score_bias() const { return load(entries.score_bias, index); }
};

// The accessor for zeros without dropout. With a Poisson weight, a loop over it has no branches.
template <class T>
struct UninflatedPacket : Packet<T> {
  RML_INLINE bool has_dropout() const { return false; }
  RML_INLINE bool has_poisson_weight() const { return true; }
};

// Calls visit(get_packet) with the most specific accessor for implicit zeros.
template <class T, class Visit>
RML_INLINE void visit_zero_packets(const Entries<T>& entries, Visit visit) {
  if (entries.dropout || !entries.poisson_weight)
    return visit([&](int64_t p) RML_LAMBDA { return Packet<T>{entries, p}; });
  visit([&](int64_t p) RML_LAMBDA { return UninflatedPacket<T>{{entries, p}}; });
}

// Adds the two parts of the Poisson term; see kPoissonSums.
template <class F, class T>
void sum_poisson_term(const EntryTerms<F, Vec<T>>& terms, const Entries<T>& entries, const T* means,
                      double* sums) {
  if (!entries.y) {
    return accumulate<1, T>(entries.packets, sums, [&](int64_t p, Vec<T>* lanes) RML_LAMBDA {
      terms.add_zero_poisson_term(Packet<T>{entries, p}, load(means, p), lanes);
    });
  }
  accumulate<2, T>(entries.packets, sums, [&](int64_t p, Vec<T>* lanes) RML_LAMBDA {
    terms.add_poisson_term(Packet<T>{entries, p}, load(entries.y, p), load(means, p), lanes);
  });
}

}  // namespace rml::RML_ISA
