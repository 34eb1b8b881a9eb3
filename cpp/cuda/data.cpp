#include "cuda/data.hpp"

#include "cuda/passes/data_sums.hpp"
#include "cuda/passes/least_squares.hpp"
#include "cuda/passes/model_sums.hpp"
#include "cuda/passes/product.hpp"
#include "losses/registry.hpp"

namespace rml::cuda {
namespace {

// The panels of a Hessian must fit in a grid's y dimension, which allows a little more.
constexpr int kMaxRank = 8192;

Extent get_extent(const Input& input) {
  Extent extent{{}, input.axis};
  extent.size[input.axis] = input.major_count, extent.size[other(input.axis)] = input.minor_count;
  return extent;
}

void check_pass(const Pass& pass) {
  const Op op = pass.config.op;
  if (op == Op::registered_kernel || op == Op::newton_step)
    throw std::invalid_argument("the CUDA back end runs neither registered kernels nor fused Newton steps");
  if (pass.model.rank() > kMaxRank) {
    throw std::invalid_argument("the rank is " + std::to_string(pass.model.rank()) +
                                ", and the CUDA back end supports at most " + std::to_string(kMaxRank));
  }
  const bool needs_solution = op == Op::product || op == Op::least_squares;
  if (pass.sums.columns != get_sum_count(pass.config, pass.model.rank()) ||
      (needs_solution && !pass.solution))
    throw std::invalid_argument("the pass's sums or solution do not match its op");
}

}  // namespace

CudaData::CudaData(Backend& backend, Context& context, const Input& input, const LayoutOptions& options,
                   bool is_single_precision)
    : Data(backend, get_extent(input)),
      context_(context),
      input_(input),
      options_(options),
      is_single_precision_(is_single_precision) {}

void CudaData::promote_precision() {
  is_single_precision_ = false;
  single_.reset();
}

void CudaData::run(const Pass& pass) {
  check_shapes(pass, *this);
  check_pass(pass);
  const DeviceGuard guard(context_.device());
  is_single_precision_ ? run(single_, pass) : run(double_, pass);
}

template <class T>
void CudaData::run(std::optional<MatrixCache<T>>& cache, const Pass& pass) {
  if (!cache) cache.emplace(context_, input_, options_);
  ObservedMatrix<T>& observed = cache->get_matrix(pass.axis, pass.config.holdout);
  switch (pass.config.op) {
    case Op::product: {
      const PaddedFactor<T> fixed(context_, pass.model.factor[other(pass.axis)]);
      context_.fill_zeros(pass.sums.data, pass.sums.size());
      return multiply(context_, observed.matrix(), fixed.view(), pass.solution.data);
    }
    case Op::least_squares:
      return run_least_squares(context_, observed, pass);
    case Op::moments:
      return sum_moments(context_, observed.matrix(), pass);
    case Op::count_constant:
      return sum_count_constants(context_, observed.matrix(), pass);
    case Op::linearize:
      if (is_unweighted_squared_error(pass.config, bool(pass.model.poisson_weight)))
        return run_least_squares(context_, observed, pass);
      [[fallthrough]];
    default:
      return run_model_sums(context_, observed, pass);
  }
}

}  // namespace rml::cuda
