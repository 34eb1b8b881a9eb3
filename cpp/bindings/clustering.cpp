// Bipartitions and divisive clustering of the columns.
#include "compat/clustering.hpp"

#include <numeric>

#include "bindings/backend.hpp"
#include "clustering/tree.hpp"

namespace rml::bindings {
namespace {

// Owns the column storage and the thread pool. Not safe for concurrent calls from Python.
class Splitter {
 public:
  Splitter(const HeldInput& matrix, const clustering::ClusteringStrategy& strategy,
           const NumpyArray<double>& start, double tolerance, int max_iterations, bool is_nonnegative,
           int threads)
      // Starting a thread costs as much as clustering a few thousand stored values.
      : pool_(matrix.input.stored() < (1 << 14) ? 1 : threads, check_signals),
        columns_(matrix.input, matrix.stats, pool_),
        options_{strategy, clustering::Pairs(columns_.padded_rows()), tolerance, max_iterations,
                 is_nonnegative} {
    const int64_t rows = columns_.rows();
    if (start.size() != 2 * rows) throw py::value_error("start must have 2 values per row");
    for (int64_t row = 0; row < rows; ++row)
      options_.start[row] = {start.data()[row], start.data()[rows + row]};
  }

  py::tuple split_columns() {
    clustering::ColumnIndices all_columns(columns_.count());
    std::iota(all_columns.begin(), all_columns.end(), 0);
    clustering::Subset subset(columns_, all_columns, pool_);
    const clustering::Split result =
        without_gil([&] { return clustering::compute_bipartition(subset, options_); });
    return py::make_tuple(NumpyArray<double>(subset.size(), result.v.data()), result.separation,
                          result.iterations);
  }

  py::tuple build_cluster_tree(int64_t min_samples, double min_dist) {
    const auto nodes =
        without_gil([&] { return clustering::build_tree(columns_, options_, min_samples, min_dist, pool_); });
    py::dict leaves, separations;
    for (const auto& [id, members, separation] : nodes) {
      if (members.empty()) {
        separations[id.c_str()] = separation;
      } else {
        NumpyArray<int64_t> samples(std::ssize(members));
        std::ranges::copy(members, samples.mutable_data());
        leaves[id.c_str()] = samples;
      }
    }
    return py::make_tuple(leaves, separations);
  }

  NumpyArray<double> compute_means(const std::vector<NumpyArray<int64_t>>& sets) {
    NumpyArray<double> result({std::ssize(sets), static_cast<py::ssize_t>(columns_.rows())});
    double* const out = result.mutable_data();
    without_gil([&] {
      pool_.run(std::ssize(sets), [&](int64_t set, int) {
        const std::span indices(sets[set].data(), sets[set].size());
        for (const int64_t column : indices) {
          if (column < 0 || column >= columns_.count())
            throw std::out_of_range("a column index is out of range");
        }
        columns_.compute_mean(clustering::ColumnIndices(indices.begin(), indices.end()),
                              out + set * columns_.rows());
      });
    });
    return result;
  }

 private:
  ThreadPool pool_;
  clustering::Columns columns_;
  clustering::SplitOptions options_;
};

}  // namespace

void bind_clustering(py::module_ core) {
  py::module_ module = core.def_submodule("clustering", "Bipartitions and divisive clustering.");
  py::class_<clustering::ClusteringStrategy>(module, "ClusteringStrategy");
  module.attr("DEFAULT_STRATEGY") = clustering::ClusteringStrategy(clustering::kDefaultStrategy);
  module.attr("R_STRATEGY") = clustering::ClusteringStrategy(compat::kClusteringStrategy);
  py::class_<Splitter>(module, "Splitter")
      .def(py::init([](const HeldInput& matrix, const clustering::ClusteringStrategy& strategy,
                       const NumpyArray<double>& start, double tolerance, int max_iterations,
                       bool is_nonnegative, int threads) {
        py::gil_scoped_release release;
        return std::make_unique<Splitter>(matrix, strategy, start, tolerance, max_iterations, is_nonnegative,
                                          threads);
      }))
      .def("split", &Splitter::split_columns)
      .def("build_tree", &Splitter::build_cluster_tree)
      .def("compute_means", &Splitter::compute_means);
}

}  // namespace rml::bindings
