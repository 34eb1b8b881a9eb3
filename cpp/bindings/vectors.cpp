// The dense and sparse products of the Lanczos iteration, run on the back end's thread pool.
#include "svd/vectors.hpp"
#include "bindings/backend.hpp"
#include "svd/sparse_gram.hpp"

namespace rml::bindings {
namespace {

using namespace pybind11::literals;

template <class T>
svd::Vectors<T> view_vectors(const NumpyArray<T>& rows, int64_t length) {
  if (rows.ndim() != 2 || rows.shape(1) != length || length % svd::kVectorMultiple != 0)
    throw std::invalid_argument("the vectors must be rows of equal length, a multiple of VECTOR_MULTIPLE");
  return {rows.data(), rows.shape(0), length};
}

template <class T>
Matrix compute_inner_products(CpuBackend& backend, const NumpyArray<T>& block_rows,
                              const NumpyArray<T>& basis_rows) {
  const auto block = view_vectors(block_rows, block_rows.shape(1)),
             basis = view_vectors(basis_rows, block.stride);
  py::gil_scoped_release release;
  return svd::compute_inner_products(block, basis, backend.pool());
}

template <class T>
void add_combinations(CpuBackend& backend, NumpyArray<T> out_rows, const Matrix& coefficients,
                      const NumpyArray<T>& basis_rows) {
  const auto out = view_vectors(out_rows, out_rows.shape(1)), basis = view_vectors(basis_rows, out.stride);
  if (coefficients.rows() != out.count || coefficients.cols() != basis.count)
    throw std::invalid_argument("the coefficient matrix must have shape (output rows, basis rows)");
  T* const target = out_rows.mutable_data();
  py::gil_scoped_release release;
  svd::add_combinations(target, coefficients, basis, backend.pool());
}

template <class T>
void bind_vector_products(py::module_& module) {
  module.def("compute_inner_products", compute_inner_products<T>, "backend"_a, "block"_a.noconvert(),
             "basis"_a.noconvert());
  module.def("add_combinations", add_combinations<T>, "backend"_a, "out"_a.noconvert(), "coefficients"_a,
             "basis"_a.noconvert());
}

template <class T>
using ConvertedArray = py::array_t<T, py::array::c_style | py::array::forcecast>;
using SparseArrays = std::tuple<ConvertedArray<int64_t>, ConvertedArray<int32_t>, ConvertedArray<float>>;

svd::CompressedView view_compressed(const SparseArrays& arrays) {
  return std::apply(
      [](const auto&... array) { return svd::CompressedView{std::span(array.data(), array.size())...}; },
      arrays);
}

void bind_sparse_gram(py::module_& module) {
  using svd::SparseGram;
  py::class_<SparseGram>(module, "SparseGram")
      .def(py::init([](const SparseArrays& rows, const SparseArrays& columns) {
        return SparseGram(view_compressed(rows), view_compressed(columns));
      }))
      .def(
          "apply",
          [](SparseGram& gram, const SparseGram::VectorsRef& x, CpuBackend& backend) {
            return gram.apply(x, backend.pool());
          },
          WithoutGil())
      .attr("WIDTH") = SparseGram::kWidth;
}

}  // namespace

void bind_vectors(py::module_ module) {
  bind_sparse_gram(module);
  module.attr("VECTOR_MULTIPLE") = svd::kVectorMultiple;
  bind_vector_products<float>(module);
  bind_vector_products<double>(module);
}

}  // namespace rml::bindings
