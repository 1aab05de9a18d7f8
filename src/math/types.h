// The types of elements.
#pragma once

#include "math/portable.h"

// The floating-point types come first, so they can index a table of routines.
typedef enum {
  GPU_DOUBLE,
  GPU_SINGLE,
  GPU_COMPLEX_DOUBLE,
  GPU_COMPLEX_SINGLE,
  GPU_INT8,
  GPU_INT16,
  GPU_INT32,
  GPU_INT64,
  GPU_UINT8,
  GPU_UINT16,
  GPU_UINT32,
  GPU_UINT64,
  GPU_LOGICAL,
} gpu_dtype;

GPU_INLINE bool gpu_is_float(gpu_dtype type) {
  return type <= GPU_COMPLEX_SINGLE;
}
GPU_INLINE bool gpu_is_integer(gpu_dtype type) {
  return type >= GPU_INT8 && type <= GPU_UINT64;
}
GPU_INLINE bool gpu_is_int64(gpu_dtype type) {
  return type == GPU_INT64 || type == GPU_UINT64;
}
GPU_INLINE bool gpu_is_single(gpu_dtype type) {
  return type == GPU_SINGLE || type == GPU_COMPLEX_SINGLE;
}
GPU_INLINE bool gpu_is_complex(gpu_dtype type) {
  return type == GPU_COMPLEX_DOUBLE || type == GPU_COMPLEX_SINGLE;
}
GPU_INLINE int64_t gpu_reals(gpu_dtype type, int64_t count) {
  return gpu_is_complex(type) ? 2 * count : count;
}

GPU_INLINE size_t gpu_dtype_size(gpu_dtype type) {
  static const uint8_t sizes[GPU_LOGICAL + 1] = {8, 4, 16, 8, 1, 2, 4, 8, 1, 2, 4, 8, 1};
  return sizes[type];
}

GPU_INLINE gpu_dtype gpu_float_type(bool single, bool is_complex) {
  if (is_complex)
    return single ? GPU_COMPLEX_SINGLE : GPU_COMPLEX_DOUBLE;
  return single ? GPU_SINGLE : GPU_DOUBLE;
}

// Single if either is single, and complex if either is complex.
GPU_INLINE gpu_dtype gpu_common_float(gpu_dtype a, gpu_dtype b) {
  return gpu_float_type(gpu_is_single(a) || gpu_is_single(b),
                        gpu_is_complex(a) || gpu_is_complex(b));
}
