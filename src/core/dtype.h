// Element types and Octave's rules for mixing them.
#pragma once

#include "core/status.h"

GPU_BEGIN_C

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

size_t gpu_dtype_size(gpu_dtype type);
const char *gpu_dtype_class(gpu_dtype type);
gpu_dtype gpu_float_type(bool single, bool is_complex);
// Single if either is single, and complex if either is complex.
gpu_dtype gpu_common_float(gpu_dtype a, gpu_dtype b);
double gpu_epsilon(gpu_dtype type);

// The type of a + b, which Octave leaves undefined for some pairs.
gpu_status gpu_promote(gpu_dtype a, gpu_dtype b, gpu_dtype *result);

GPU_END_C
