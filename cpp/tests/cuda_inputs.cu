// Inputs in device memory, very large inputs, and failures.
#include <numeric>

#include "cuda/runtime/transfer.hpp"
#include "cuda/storage/value_stats.hpp"
#include "tests/cuda_matrices.cuh"

namespace rml::cuda_tests {
namespace {

// A copy of an input whose indices and values are on the device.
class DeviceCopy {
 public:
  DeviceCopy(cuda::Context& context, const Input& host) : input(host) {
    const auto upload = [&]<class T>(const T*& values) {
      const cuda::Buffer<T> buffer = cuda::upload_values<T>(context, {values, size_t(host.stored())});
      buffers_.push_back(buffer);
      values = buffer.get();
    };
    std::visit(upload, input.index);
    std::visit(upload, input.value);
    context.synchronize();
  }

  Input input;

 private:
  std::vector<cuda::Buffer<void>> buffers_;
};

HostArray to_array(const ValueStats& stats) {
  return {kRows,
          1,
          11,
          {double(stats.is_canonical), double(stats.has_non_integers), double(stats.nonzeros),
           double(stats.missing_count), double(stats.infinities), double(stats.negatives),
           double(stats.has_non_integers ? 0 : stats.ones), stats.abs_sum, stats.min_abs, stats.max_abs,
           double(stats.stored)}};
}

HostArray compute_moments(Data& data, Axis axis) {
  KernelConfig config;
  config.op = Op::moments;
  return download_array(data.compute_sums({config, axis}));
}

}  // namespace

void test_device_input(Suite& suite) {
  const auto context = std::make_shared<cuda::Context>(cuda::ContextOptions{});
  ThreadPool pool(1);
  const auto compare_stats = [&](const char* name, const Input& input, const Holdout& holdout) {
    suite.compare("device input stats", name, 1e-12, [&](Backend& backend) {
      return to_array(backend.uses_host_memory()
                          ? compute_value_stats(input, holdout, pool)
                          : cuda::compute_value_stats(*context, DeviceCopy(*context, input).input, holdout));
    });
  };
  for (const MatrixCase& options : kMatrixCases) {
    const TestMatrix matrix(suite, options);
    compare_stats(options.name, matrix.input(), {});
    compare_stats(options.name, matrix.input(), {Holdout::Part::train, 7, uint64_t{1} << 62});
    const DeviceCopy copy(*context, matrix.input());
    suite.compare("device input", options.name, 1e-12, [&](Backend& backend) {
      const Input& input = backend.uses_host_memory() ? matrix.input() : copy.input;
      return compute_moments(*backend.load(input.slice(4, 100), matrix.get_layout_options(), true), kRows);
    });
  }
  const int64_t start[] = {0, 2, 4};
  const int32_t unsorted[] = {2, 1, 0, 1}, out_of_range[] = {0, 1, 0, 9};
  const double values[] = {-0.5, kInfinity, 0, 1};
  compare_stats("unsorted", {kRows, 2, 3, start, unsorted, values}, {});
  suite.check_throws<std::invalid_argument>("index 9 is outside 0..2", [&] {
    cuda::compute_value_stats(*context,
                              DeviceCopy(*context, {kRows, 2, 3, start, out_of_range, values}).input, {});
  });
  const int64_t empty_start[] = {0, 0, 0};
  suite.compare("device input", "no entries", 0, [&](Backend& backend) {
    const Input input{kRows, 2, 3, empty_start, unsorted, values};
    return compute_moments(*backend.load(input, {Layout::implicit_zero, false, ObservedZeros::all, 1}, true),
                           kColumns);
  });
}

void test_errors(Suite& suite) {
  suite.check_throws<std::bad_alloc>("8796093022208 bytes",
                                     [&] { suite.gpu->allocate({kRows, int64_t{1} << 40}, 1); });
  suite.check_throws<std::invalid_argument>("device 99 does not exist",
                                            [] { cuda::create_backend({.device = 99}); });
  const TestMatrix matrix(suite, kMatrixCases[0]);
  suite.check_throws<std::runtime_error>("interrupted", [&] {
    const auto backend = cuda::create_backend({.poll = [] { throw std::runtime_error("interrupted"); }});
    const auto data = backend->load(matrix.input(), matrix.get_layout_options(), true);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
    while (std::chrono::steady_clock::now() < deadline) compute_moments(*data, kRows);
  });
  suite.compare("errors", "a pass after the failures", 0, [&](Backend& backend) {
    return compute_moments(*backend.load(matrix.input(), matrix.get_layout_options(), true), kRows);
  });
}

// Row i stores the value 1 + i % 3 in every column of its parity.
void test_large_matrix(Suite& suite) {
  constexpr int64_t kRowCount = 66000, kRowLength = 33000;
  static_assert(kRowCount * kRowLength > int64_t{1} << 31);
  std::vector<int64_t> start(kRowCount + 1);
  const auto indices = std::make_unique_for_overwrite<int32_t[]>(kRowCount * kRowLength);
  const auto values = std::make_unique_for_overwrite<float[]>(kRowCount * kRowLength);
  ThreadPool(16).run(kRowCount, [&](int64_t row, int) {
    start[row + 1] = (row + 1) * kRowLength;
    for (int64_t n = 0; n < kRowLength; ++n)
      indices[row * kRowLength + n] = 2 * n + row % 2, values[row * kRowLength + n] = 1 + row % 3;
  });
  const Input input{kRows, kRowCount, 2 * kRowLength, start.data(), indices.get(), values.get()};
  const auto backend = cuda::create_backend({.thread_count = 16});
  const auto data = backend->load(input, {Layout::implicit_zero, false, ObservedZeros::all, 1}, true);
  HostArray row_numbers{kRows, kRowCount, 1, std::vector<double>(kRowCount)};
  std::iota(row_numbers.values.begin(), row_numbers.values.end(), 0);
  const Array factor = row_numbers.upload(*backend), product(*backend, {kRows, kRowCount}, 1);
  const double d = 1;
  for (const Axis axis : {kRows, kColumns}) {
    KernelConfig config;
    config.op = Op::product;
    data->compute_sums({.config = config,
                        .axis = axis,
                        .model = {{factor, factor}, {&d, 1}, {}, {}, {}},
                        .solution = product});
    double parity_sums[2] = {};
    for (int64_t n = 0; n < kRowCount; ++n) parity_sums[n % 2] += n * (axis == kColumns ? 1 + n % 3 : 1);
    const HostArray actual = download_array(product);
    bool is_equal = true;
    for (int64_t n = 0; n < kRowCount; ++n)
      is_equal &= actual.values[n] == parity_sums[n % 2] * (axis == kRows ? 1 + n % 3 : 1);
    suite.check("more than 2^31 non-zeros", "axis " + std::to_string(axis), is_equal);
  }
}

}  // namespace rml::cuda_tests
