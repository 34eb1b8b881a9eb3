// A worker's side: it runs the client's commands on a CPU back end.
#pragma once

#include <string>
#include <unordered_map>

#include "cluster/protocol.hpp"
#include "core/data.hpp"
#include "cpu/backend.hpp"

namespace rml::cluster {

// The consecutive panels of a shard. All of its sessions share it, one at a time.
class ShardPanels {
 public:
  struct Layouts {
    LayoutOptions options;
    bool is_single_precision;
    std::vector<std::shared_ptr<Data>> panels;
  };

  // The inputs must outlive this. `offset` is the index of the first one along `axis`.
  ShardPanels(std::vector<Input> inputs, Axis axis, int64_t offset, int threads);

  Axis axis() const { return axis_; }
  int64_t offset() const { return offset_; }
  int64_t size() const { return bounds_.back(); }
  const std::vector<int64_t>& bounds() const { return bounds_; }  // relative to offset()
  CpuBackend& backend() const { return *backend_; }
  // For the arrays of one pass.
  Scratch& scratch() { return scratch_; }

  // Makes `layouts` those for the pass. The last ones are retained for the next session.
  void update_layouts(const PassHeader&, std::shared_ptr<Layouts>& layouts);

 private:
  const std::vector<Input> inputs_;
  const Axis axis_;
  const int64_t offset_;
  const std::shared_ptr<CpuBackend> backend_;
  std::vector<int64_t> bounds_{0};
  std::shared_ptr<Layouts> last_layouts_;
  Scratch scratch_;
};

// The resident arrays of one Connection.
class ShardSession {
 public:
  using FindKernel = std::function<const RegisteredKernel*(const std::string&)>;

  ShardSession(ShardPanels& panels, FindKernel find_kernel)
      : panels_(panels), backend_(panels.backend()), find_kernel_(std::move(find_kernel)) {}

  // Returns the replies.
  Writer execute(Reader commands, Reader slices);

 private:
  ArrayView get_array(ResidentArray);
  ArrayView allocate_scratch(Dimension, int columns);
  void map_rows(Reader& commands);
  void run_pass(Reader& commands, Reader& slices, Writer& reply);
  void run_on_panels(const Pass&);

  ShardPanels& panels_;
  CpuBackend& backend_;
  const FindKernel find_kernel_;
  std::shared_ptr<ShardPanels::Layouts> layouts_;
  std::unordered_map<uint64_t, Array> arrays_;
  RowSums row_sums_{};
};

}  // namespace rml::cluster
