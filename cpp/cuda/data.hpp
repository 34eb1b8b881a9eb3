#pragma once

#include "core/data.hpp"
#include "cuda/storage/matrix_cache.hpp"

namespace rml::cuda {

class CudaData final : public Data {
 public:
  // `context` belongs to `backend`.
  CudaData(Backend& backend, Context& context, const Input& input, const LayoutOptions& options,
           bool is_single_precision);

  void run(const Pass& pass) override;
  bool has_fused_newton_step() const override { return false; }
  bool is_single_precision() const override { return is_single_precision_; }
  void promote_precision() override;

 private:
  template <class T>
  void run(std::optional<MatrixCache<T>>& cache, const Pass& pass);

  Context& context_;
  const Input input_;
  const LayoutOptions options_;
  bool is_single_precision_;
  // Loaded by the first pass in that precision.
  std::optional<MatrixCache<float>> single_;
  std::optional<MatrixCache<double>> double_;
};

}  // namespace rml::cuda
