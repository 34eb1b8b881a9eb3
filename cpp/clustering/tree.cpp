#include "clustering/tree.hpp"

#include <numeric>

namespace rml::clustering {
namespace {

// Signals are not polled during a single-threaded split, so its cost is bounded.
constexpr double kMaxSerialCost = 0x1p29;

struct Job {
  size_t node;
  int64_t cost;
  Split split;
};

// Compares the estimated time of splitting the largest remaining node (`cost`, `chunk_count`) on all threads
// with that of one node per thread.
bool is_parallel_split_faster(double cost, double remaining, int64_t chunk_count, int64_t threads) {
  constexpr double kSynchronizationOverhead = 1.25;  // threads synchronize between passes
  return kSynchronizationOverhead * remaining / std::min(chunk_count, threads) <
         std::max(cost, remaining / threads + cost / 2);
}

// Splits the large nodes sequentially on all threads, then the small nodes in parallel on one thread each.
void split_nodes(std::vector<Job>& jobs, const std::vector<Node>& nodes, const Columns& columns,
                 const SplitOptions& options, ThreadPool& pool) {
  const auto split = [&](Job& job, ThreadPool& job_pool) {
    Subset subset(columns, nodes[job.node].members, job_pool);
    job.split = compute_bipartition(subset, options);
  };
  std::ranges::sort(jobs, std::greater{}, &Job::cost);
  int64_t remaining = 0, next = 0;
  for (const Job& job : jobs) remaining += job.cost;
  for (; next < std::ssize(jobs); remaining -= jobs[next++].cost) {
    const int64_t cost = jobs[next].cost, rows = columns.padded_rows();
    const bool exceeds_serial_limit =
        static_cast<double>(cost + rows) * options.max_iterations > kMaxSerialCost;
    const int64_t chunk_count = Subset::compute_chunk_count(cost, rows);
    if (!exceeds_serial_limit &&
        !(chunk_count > 1 && is_parallel_split_faster(cost, remaining, chunk_count, pool.size())))
      break;
    split(jobs[next], pool);
  }
  pool.run(std::ssize(jobs) - next, [&](int64_t task, int) {
    ThreadPool serial_pool(1);
    split(jobs[next + task], serial_pool);
  });
}

}  // namespace

std::vector<Node> build_tree(const Columns& columns, const SplitOptions& options, int64_t min_samples,
                             double min_dist, ThreadPool& pool) {
  std::vector<Node> nodes{{"", ColumnIndices(columns.count())}};
  std::iota(nodes[0].members.begin(), nodes[0].members.end(), 0);
  for (size_t next = 0; next < nodes.size();) {
    std::vector<Job> jobs;
    for (; next < nodes.size(); ++next) {
      const ColumnIndices& members = nodes[next].members;
      if (std::ssize(members) >= 2 * min_samples) jobs.push_back({next, columns.estimate_cost(members), {}});
    }
    split_nodes(jobs, nodes, columns, options, pool);
    for (const auto& [parent, cost, split] : jobs) {
      Node children[2] = {{nodes[parent].id + "0", {}}, {nodes[parent].id + "1", {}}};
      for (size_t position = 0; position < split.v.size(); ++position)
        children[split.v[position] > 0 ? 0 : 1].members.push_back(nodes[parent].members[position]);
      if (std::min(std::ssize(children[0].members), std::ssize(children[1].members)) < min_samples) continue;
      if (min_dist > 0 && split.separation < min_dist) continue;
      nodes[parent].members = ColumnIndices();
      nodes[parent].separation = split.separation;
      for (Node& child : children) nodes.push_back(std::move(child));
    }
  }
  return nodes;
}

}  // namespace rml::clustering
