// Qualifiers for code that the CPU kernels and the CUDA kernels share.
#pragma once

#ifdef __CUDACC__
#define RML_HOST_DEVICE __host__ __device__
// Precedes a host-device template whose callback may exist on one side only.
#define RML_NO_EXECUTION_SPACE_CHECK _Pragma("nv_exec_check_disable")
#else
#define RML_HOST_DEVICE
#define RML_NO_EXECUTION_SPACE_CHECK
#endif

// A force-inlined function emits no symbol, so the linker cannot substitute a copy that was compiled for
// another instruction set.
#if defined(_MSC_VER)
#define RML_INLINE __forceinline
#define RML_LAMBDA
#else
#define RML_INLINE inline __attribute__((always_inline))
#define RML_LAMBDA __attribute__((always_inline))
#endif

#define RML_HD_INLINE RML_HOST_DEVICE RML_INLINE
