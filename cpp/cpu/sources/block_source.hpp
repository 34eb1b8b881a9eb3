#pragma once

#include "core/data.hpp"
#include "cpu/backend.hpp"

namespace rml {

// Data on the CPU back end. Each kind differs in where the blocks of a pass come from.
class BlockSource : public Data {
 public:
  BlockSource(CpuBackend& backend, const Extent& extent) : Data(backend, extent), pool_(backend.pool()) {}

  bool has_fused_newton_step() const override { return true; }

 protected:
  // A score reads the data once, so it is not worth a copy in another layout.
  static bool is_score(const Pass& pass) {
    return pass.config.op == Op::loss || pass.config.op == Op::count_constant;
  }

  ThreadPool& pool_;
};

}  // namespace rml
