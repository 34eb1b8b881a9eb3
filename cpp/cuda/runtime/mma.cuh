// A warp's 16 x 8 x 8 matrix product on tensor cores, at the full precision of T.
//
// With g = lane / 4 and t = lane % 4, a lane holds these elements:
//   left (16 x 8)     (g, t), (g + 8, t), (g, t + 4), (g + 8, t + 4)
//   right (8 x 8)     (t, g), (t + 4, g)
//   product (16 x 8)  (g, 2t), (g, 2t + 1), (g + 8, 2t), (g + 8, 2t + 1)
#pragma once

#include <cstdint>

namespace rml::cuda {

template <class T>
struct MmaOperand;

// The sum of two TF32 numbers. The tensor cores ignore the last 13 bits of `low`.
template <>
struct MmaOperand<float> {
  uint32_t high, low;

  MmaOperand() = default;
  __device__ MmaOperand(float value) {
    high = (__float_as_uint(value) + 0x1000) & 0xFFFFE000;
    low = __float_as_uint(value - __uint_as_float(high));
  }
};

template <>
struct MmaOperand<double> {
  double value;

  MmaOperand() = default;
  __device__ MmaOperand(double value) : value(value) {}
};

// Tensor cores truncate their float sums, so callers add only a few products to one accumulator.
__device__ inline void multiply_add(float (&product)[4], const MmaOperand<float> (&left)[4],
                                    const MmaOperand<float> (&right)[2]) {
  const auto add = [&](uint32_t a0, uint32_t a1, uint32_t a2, uint32_t a3, uint32_t b0, uint32_t b1) {
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+f"(product[0]), "+f"(product[1]), "+f"(product[2]), "+f"(product[3])
        : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1));
  };
  add(left[0].low, left[1].low, left[2].low, left[3].low, right[0].high, right[1].high);
  add(left[0].high, left[1].high, left[2].high, left[3].high, right[0].low, right[1].low);
  add(left[0].high, left[1].high, left[2].high, left[3].high, right[0].high, right[1].high);
}

__device__ inline void multiply_add(double (&product)[4], const MmaOperand<double> (&left)[4],
                                    const MmaOperand<double> (&right)[2]) {
#pragma unroll
  for (int n = 0; n < 4; ++n) {
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                 : "+d"(product[n % 2 * 2]), "+d"(product[n % 2 * 2 + 1])
                 : "d"(left[n].value), "d"(right[n / 2].value));
  }
}

// Consecutive values that one instruction loads.
template <class T, int Size>
struct alignas(sizeof(T) * Size < 16 ? sizeof(T) * Size : 16) Packet {
  T values[Size];

  __device__ static Packet load(const T* address) { return *reinterpret_cast<const Packet*>(address); }
  __device__ T operator[](int index) const { return values[index]; }
};

}  // namespace rml::cuda
