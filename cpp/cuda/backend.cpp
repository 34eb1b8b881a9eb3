#include "cuda/backend.hpp"

#include "cuda/arrays/map_rows.hpp"
#include "cuda/arrays/reductions.hpp"
#include "cuda/data.hpp"
#include "cuda/runtime/transfer.hpp"
#include "cuda/solver/quadratics.hpp"

namespace rml::cuda {
namespace {

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(ContextOptions options) : context_(std::make_shared<Context>(std::move(options))) {}

  const char* get_name() const override { return kBackendName; }
  bool uses_host_memory() const override { return false; }

  std::shared_ptr<Data> load(const Input& input, const LayoutOptions& options,
                             bool is_single_precision) override {
    return std::make_shared<CudaData>(*this, *context_, input, options, is_single_precision);
  }

  std::shared_ptr<double> allocate(Dimension dimension, int columns) override {
    const DeviceGuard guard(context_->device());
    return context_->allocate<double>(dimension.size * columns);
  }

  void copy(ArrayView source, ArrayView destination) override {
    const DeviceGuard guard(context_->device());
    RML_CUDA_CALL(cudaMemcpyAsync, destination.data, source.data, source.size() * sizeof(double),
                  cudaMemcpyDeviceToDevice, context_->stream());
  }

  void upload(const double* host, ArrayView destination) override {
    const DeviceGuard guard(context_->device());
    upload_bytes(*context_, host, destination.data, destination.size() * sizeof(double));
  }

  void download(ArrayView source, double* host) override {
    const DeviceGuard guard(context_->device());
    download_bytes(*context_, source.data, host, source.size() * sizeof(double));
  }

  void read_row(ArrayView source, int64_t row, double* host) override {
    download({source.data + row * source.columns, source.axis, 1, source.columns}, host);
  }

  RowSums map_rows(const RowCall& call) override {
    const DeviceGuard guard(context_->device());
    return cuda::map_rows(*context_, call);
  }

  void reduce_columns(const ColumnReduction& reduction, double* host) override {
    const DeviceGuard guard(context_->device());
    reduce_columns_to_host(*context_, reduction, host);
  }

  void compute_gram(ArrayView left, ArrayView right, ArrayView weights, double* host) override {
    const DeviceGuard guard(context_->device());
    compute_gram_to_host(*context_, left, right, weights, host);
  }

  void solve_quadratics(const QuadraticProblems& problems) override {
    const DeviceGuard guard(context_->device());
    cuda::solve_quadratics(*context_, problems);
  }

 private:
  const std::shared_ptr<Context> context_;
};

}  // namespace

std::shared_ptr<Backend> create_backend(ContextOptions options) {
  return std::make_shared<CudaBackend>(std::move(options));
}

}  // namespace rml::cuda
