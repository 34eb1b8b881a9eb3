// The client's side of the shards along one axis.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "cluster/protocol.hpp"
#include "cpu/backend.hpp"

namespace rml::cluster {

// Commands for all shards, and the values that differ between them.
struct Message {
  Writer commands;
  std::vector<Writer> slices;  // one for each shard
};

struct Replies {
  std::shared_ptr<void> owner;
  std::vector<Reader> readers;  // one for each shard
};

// Runs `updates` and then `query` on every shard, and returns the replies to `query`. Only updates change a
// shard's arrays, so running all of them again restores a lost shard.
using Exchange = std::function<Replies(Message updates, Message query)>;

struct ShardSet {
  Axis axis;
  std::vector<int64_t> bounds;  // shard i has the indices from bounds[i] to bounds[i + 1]
  Exchange exchange;
};

// Updates are deferred until the next query, so that only a query costs a round trip.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(ShardSet shards, std::shared_ptr<CpuBackend> host)
      : shards_(std::move(shards)), host_(std::move(host)), updates_(create_message()) {}

  Axis axis() const { return shards_.axis; }
  int64_t size() const { return shards_.bounds.back(); }
  const std::vector<int64_t>& bounds() const { return shards_.bounds; }
  CpuBackend& host() const { return *host_; }

  // The pointer only identifies the resident array.
  std::shared_ptr<double> allocate(int columns);
  ResidentArray find(const double* data) const;
  bool is_resident(ArrayView array) const { return find(array.data).id != 0; }

  Message create_message() const { return {{}, std::vector<Writer>(shards_.bounds.size() - 1)}; }
  Message& get_updates() { return updates_; }
  Replies run_query(Message query);
  template <class... Arguments>
  Replies run_query(Command command, const Arguments&... arguments) {
    Message query = create_message();
    query.commands.write(command, arguments...);
    return run_query(std::move(query));
  }

  // These split and join an array in host memory that has size() rows.
  void write_slices(Message& message, ArrayView source, bool allows_rounding = false) const;
  void read_slices(Replies& replies, ArrayView destination) const;

  void upload(const double* host, ArrayView destination);
  void download(ArrayView source, double* host);

 private:
  const ShardSet shards_;
  const std::shared_ptr<CpuBackend> host_;
  Message updates_;
  mutable std::mutex mutex_;  // Python's garbage collector can release an array on any thread
  std::unordered_map<const double*, ResidentArray> arrays_;
  std::vector<uint64_t> released_ids_;
  uint64_t last_id_ = 0;
};

// Host copies of resident arrays, for an operation that cannot run on the shards.
class HostCopies {
 public:
  explicit HostCopies(Connection& connection) : connection_(connection) {}

  // Returns `array` itself unless it is resident.
  ArrayView get(ArrayView array, bool is_read = true, bool is_written = false);
  Pass get(Pass pass);
  void upload_written();

 private:
  struct Copy {
    ArrayView resident;
    std::vector<double> values;
    bool is_written;
  };

  Connection& connection_;
  std::list<Copy> copies_;
};

}  // namespace rml::cluster
