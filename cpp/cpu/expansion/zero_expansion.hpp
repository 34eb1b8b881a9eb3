#pragma once

#include "cpu/expansion/plan.hpp"
#include "cpu/expansion/tables.hpp"
#include "cpu/kernel_arguments.hpp"
#include "support/memory.hpp"

namespace rml {

// Sums a count family's zero terms over all entries, as if the matrix had no non-zeros. The kernels then
// subtract those terms at the stored entries. The sums need no data, so they are the same for every source.
//
// Each row (or column) replaces its zero term by a polynomial in the mean. A power of the mean x . y is a dot
// product of the monomials in x and in y, so its sum over all y follows from sums of their monomials. The
// rows and columns that fail the error bound are summed exactly.
template <class T>
class ZeroExpansion {
 public:
  bool select_plan(const Pass& pass, double explicit_count, ThreadPool& pool) {
    return plan_.select(pass, explicit_count, pool);
  }

  // Non-zero for the expanded indices.
  const std::vector<uint8_t>& get_node_counts(Axis axis) const { return plan_.node_counts[axis]; }

  // Writes the sums to args.zero_totals, given the converted factor and args.exact_zeros.
  void sum_zeros(const Pass& pass, KernelArguments<T>& args, ThreadPool& pool, std::vector<Scratch>& scratch);

 private:
  ExpansionAxis describe_axis(const Pass& pass, Axis axis) const;
  void sum_powers(KernelArguments<T>& args, ThreadPool& pool, std::vector<Scratch>& scratch);

  ExpansionPlan plan_;
  MonomialTable monomials_;
  Buffer<T> power_sums_;
};

}  // namespace rml
