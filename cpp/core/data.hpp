#pragma once

#include <map>
#include <tuple>

#include "core/array.hpp"

namespace rml {

struct Extent {
  int64_t size[2];
  Axis preferred_axis;  // the major axis of a pass that could take either
};

// The sums of an op that needs no model.
struct DataSums {
  Array per_major;
  RowSums totals{};
};

// A matrix that a back end holds. The fit loop sees it only through passes over its rows or its columns.
class Data {
 public:
  Data(Backend& backend, const Extent& extent) : backend_(backend.shared_from_this()), extent_(extent) {}
  virtual ~Data() = default;

  virtual void run(const Pass& pass) = 0;
  // Whether run() takes Op::newton_step. Otherwise the step is assembled from Op::linearize and
  // Op::step_excess, as it is for several terms.
  virtual bool has_fused_newton_step() const = 0;
  // Whether run() takes this Op::least_squares or Op::newton_step along this axis.
  virtual bool has_update_kernel(const KernelConfig& config, Axis) const {
    return config.op != Op::newton_step || has_fused_newton_step();
  }
  virtual bool is_single_precision() const = 0;
  virtual void promote_precision() = 0;

  Backend& backend() const { return *backend_; }
  int64_t size(Axis axis) const { return extent_.size[axis]; }
  Dimension dimension(Axis axis) const { return {axis, size(axis)}; }
  Axis preferred_axis() const { return extent_.preferred_axis; }

  // Runs a pass whose `sums` are not allocated yet, and returns them.
  Array compute_sums(Pass pass);
  // Cached, since fits that share the data ask again.
  const DataSums& get_data_sums(const KernelConfig& config, Axis axis);

 private:
  const std::shared_ptr<Backend> backend_;
  const Extent extent_;
  std::map<std::tuple<Op, Axis, bool, bool, Holdout>, DataSums> cache_;
};

// These throw std::invalid_argument unless every array has the shape that the data implies. Passes can
// be assembled in Python, and the kernels trust their sizes.
void check_model_shapes(const ModelView& model, const Data& data);
void check_shapes(const Pass& pass, const Data& data);

}  // namespace rml
