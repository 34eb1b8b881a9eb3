#pragma once

#include <vector>

#include "core/matrix.hpp"
#include "core/pass.hpp"
#include "cpu/kernel_arguments.hpp"
#include "support/memory.hpp"
#include "support/thread_pool.hpp"

namespace rml {

// Fills and owns the HoldoutArguments of a Runner's passes.
template <class T>
class HoldoutGroups {
 public:
  // Sets the fields that do not depend on the model.
  HoldoutArguments<T> assign_groups(const Pass& pass, Layout layout, int64_t minor_count);
  // Sets the others, from the fixed factor in `args`.
  void sum_factor(KernelArguments<T>& args, ThreadPool& pool, std::vector<Scratch>& scratch);

 private:
  struct AxisGroups {
    Holdout holdout;               // that the other fields describe
    std::vector<uint32_t> groups;  // by index
    std::vector<int32_t> members;  // the indices, sorted by group
    std::vector<int64_t> starts;   // of each group in `members`
  };

  const AxisGroups& get_groups(Holdout holdout, Axis axis, int64_t size);

  AxisGroups axes_[2];
  Matrix group_counts_, group_sums_, group_grams_, part_counts_, part_sums_, part_grams_;
  std::vector<int64_t> minor_counts_;
  Buffer<T> grams_;
};

}  // namespace rml
