// Compares the CUDA back end with the CPU's.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "core/data.hpp"
#include "cpu/backend.hpp"
#include "cuda/backend.hpp"

namespace rml::cuda_tests {

struct HostArray {
  Axis axis = kRows;
  int64_t rows = 0;
  int columns = 0;
  std::vector<double> values{};

  Array upload(Backend& backend) const {
    return values.empty() ? Array() : Array::upload(backend, {axis, rows}, columns, values.data());
  }
};

inline HostArray download_array(const Array& array) {
  HostArray host{array.axis(), array.rows(), array.columns(),
                 std::vector<double>(array.rows() * array.columns())};
  array.download(host.values.data());
  return host;
}

class Suite {
 public:
  // A small `max_batch_bytes` makes small matrices run in several batches.
  const std::shared_ptr<Backend> cpu = std::make_shared<CpuBackend>(4),
                                 gpu = cuda::create_backend({.thread_count = 4, .max_batch_bytes = 1 << 20});
  // Runs a sample of the cases, for compute-sanitizer.
  int case_stride = 1;

  double draw_uniform(double min = 0, double max = 1) {
    return std::uniform_real_distribution(min, max)(random_);
  }

  HostArray draw_array(Dimension dimension, int columns, double min, double max, double zero_fraction = 0) {
    HostArray array{dimension.axis, dimension.size, columns, std::vector<double>(dimension.size * columns)};
    for (double& value : array.values) value = draw_uniform() < zero_fraction ? 0 : draw_uniform(min, max);
    return array;
  }

  // compute(backend) must give the CPU's result on the device, and the same bits when it is repeated. An
  // error is relative to the expected value plus the mean magnitude of its column.
  template <class Compute>
  void compare(const std::string& group, const std::string& description, double tolerance, Compute compute) {
    if (splitmix(++case_index_) % case_stride != 0) return;
    const HostArray expected = compute(*cpu), actual = compute(*gpu), repeated = compute(*gpu);
    double max_error = 0;
    size_t worst = 0;
    for (int column = 0; column < expected.columns; ++column) {
      double scale = 1e-300;
      for (size_t n = column; n < expected.values.size(); n += expected.columns)
        scale += std::isfinite(expected.values[n]) ? std::abs(expected.values[n]) / expected.rows : 0;
      for (size_t n = column; n < expected.values.size(); n += expected.columns) {
        if (actual.values[n] == expected.values[n]) continue;
        const double error =
            std::abs(actual.values[n] - expected.values[n]) / (std::abs(expected.values[n]) + scale);
        if (!(error <= max_error)) max_error = std::isnan(error) ? kInfinity : error, worst = n;
      }
    }
    const bool is_repeatable =
        std::memcmp(actual.values.data(), repeated.values.data(), actual.values.size() * sizeof(double)) == 0;
    char details[160];
    std::snprintf(details, sizeof details, ": error %.2g at (%zu, %zu), expected %.9g, actual %.9g%s",
                  max_error, worst / expected.columns, worst % expected.columns, expected.values[worst],
                  actual.values[worst], is_repeatable ? "" : ", not repeatable");
    groups_[group].max_error = std::max(groups_[group].max_error, max_error);
    check(group, description + details, max_error <= tolerance && is_repeatable);
  }

  void check(const std::string& group, const std::string& description, bool has_passed) {
    constexpr int kMaxReportedFailures = 40;
    ++groups_[group].case_count;
    if (!has_passed && groups_[group].failure_count++ < kMaxReportedFailures)
      std::printf("FAILED %s, %s\n", group.c_str(), description.c_str());
  }

  template <class Exception, class Action>
  void check_throws(const std::string& message, Action action) {
    bool has_thrown = false;
    try {
      action();
    } catch (const Exception& error) {
      has_thrown = std::strstr(error.what(), message.c_str());
    }
    check("errors", message, has_thrown);
  }

  // Returns the number of failures.
  int print_summary() const {
    int failure_count = 0;
    for (const auto& [name, group] : groups_) {
      std::printf("%-34s %5d cases, %4d failed, max error %.1e\n", name.c_str(), group.case_count,
                  group.failure_count, group.max_error);
      failure_count += group.failure_count;
    }
    return failure_count;
  }

 private:
  struct Group {
    int case_count = 0, failure_count = 0;
    double max_error = 0;
  };

  std::mt19937_64 random_{1};
  std::map<std::string, Group> groups_;
  int64_t case_index_ = 0;
};

inline std::string name_group(const std::string& name, bool is_single_precision) {
  return name + (is_single_precision ? " (float)" : " (double)");
}

inline const std::vector<std::pair<const char*, Solver>> kSolvers = {
    {"exact", {}},
    {"bounded", {.upper = 0.3}},
    {"unconstrained", {.lower = -kInfinity}},
    {"descent", {.method = Solver::Method::descent, .sweeps = 7}},
    {"descent with tolerance",
     {.method = Solver::Method::descent, .sweeps = 50, .tolerance = 1e-7, .lower = -kInfinity}},
    {"clipped", {.method = Solver::Method::clipped}},
    {"lasso", {.sweeps = 20, .lower = -kInfinity, .lasso = 0.5}}};

void test_arrays(Suite& suite);
void test_quadratics(Suite& suite);
void test_passes(Suite& suite);
void test_device_input(Suite& suite);
void test_errors(Suite& suite);
void test_large_matrix(Suite& suite);

}  // namespace rml::cuda_tests
