#include "svd/vectors.hpp"

#include <algorithm>
#include <vector>

#include "cpu/dispatch.hpp"

RML_DECLARE_PER_INSTRUCTION_SET(rml::svd::VectorKernels<float>, svd_float_vectors)
RML_DECLARE_PER_INSTRUCTION_SET(rml::svd::VectorKernels<double>, svd_double_vectors)

namespace rml::svd {
namespace {

const VectorKernels<float>& select_vector_kernels(float) {
  return RML_SELECT_FOR_INSTRUCTION_SET(svd_float_vectors);
}
const VectorKernels<double>& select_vector_kernels(double) {
  return RML_SELECT_FOR_INSTRUCTION_SET(svd_double_vectors);
}

// Splits the vectors into cache-sized chunks, grouped into partitions independent of the thread count.
class VectorChunks {
 public:
  explicit VectorChunks(int64_t length) : length_(length), count_((length + kChunkSize - 1) / kChunkSize) {}

  int64_t partition_count() const { return std::clamp<int64_t>(count_ / 2, 1, 32); }

  // Calls visitor(partition, offset, length).
  template <class Visitor>
  void run(ThreadPool& pool, Visitor visitor) const {
    pool.run(partition_count(), [&](int64_t partition, int) {
      for (int64_t chunk = count_ * partition / partition_count();
           chunk < count_ * (partition + 1) / partition_count(); ++chunk)
        visitor(partition, chunk * kChunkSize, std::min(kChunkSize, length_ - chunk * kChunkSize));
    });
  }

 private:
  static constexpr int64_t kChunkSize = 1024;
  int64_t length_, count_;
};

template <class T>
Vectors<T> offset_vectors(Vectors<T> vectors, int64_t first) {
  return {vectors.data + first, vectors.count, vectors.stride};
}

}  // namespace

template <class T>
Matrix compute_inner_products(Vectors<T> block, Vectors<T> basis, ThreadPool& pool) {
  const VectorChunks chunks(basis.stride);
  std::vector<Matrix> sums(chunks.partition_count(), Matrix::Zero(block.count, basis.count));
  chunks.run(pool, [&](int64_t partition, int64_t first, int64_t size) {
    select_vector_kernels(T()).add_inner_products(offset_vectors(block, first), offset_vectors(basis, first),
                                                  size, sums[partition].data());
  });
  for (size_t partition = 1; partition < sums.size(); ++partition) sums[0] += sums[partition];
  return std::move(sums[0]);
}

template <class T>
void add_combinations(T* out, const Matrix& coefficients, Vectors<T> basis, ThreadPool& pool) {
  const std::vector<T> converted(coefficients.data(), coefficients.data() + coefficients.size());
  VectorChunks(basis.stride).run(pool, [&](int64_t, int64_t first, int64_t size) {
    select_vector_kernels(T()).add_combinations(converted.data(), coefficients.rows(),
                                                offset_vectors(basis, first), size, out + first);
  });
}

template Matrix compute_inner_products(Vectors<float>, Vectors<float>, ThreadPool&);
template Matrix compute_inner_products(Vectors<double>, Vectors<double>, ThreadPool&);
template void add_combinations(float*, const Matrix&, Vectors<float>, ThreadPool&);
template void add_combinations(double*, const Matrix&, Vectors<double>, ThreadPool&);

}  // namespace rml::svd
