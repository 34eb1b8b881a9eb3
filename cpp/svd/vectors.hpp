// The dense products of the Lanczos iteration. Each vector's length equals its stride.
#pragma once

#include "core/matrix.hpp"
#include "support/thread_pool.hpp"
#include "svd/kernel_options.hpp"

namespace rml::svd {

// block * basis'
template <class T>
Matrix compute_inner_products(Vectors<T> block, Vectors<T> basis, ThreadPool& pool);

// out += coefficients * basis
template <class T>
void add_combinations(T* out, const Matrix& coefficients, Vectors<T> basis, ThreadPool& pool);

}  // namespace rml::svd
