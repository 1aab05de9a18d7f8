// One element of any type, held exactly, and its loads and stores.
#pragma once

#include "math/types.h"

typedef struct {
  double re, im;
  double low; // what `re` cannot hold of a 64-bit integer
} gpu_element;

GPU_INLINE gpu_element gpu_make_element(double re, double im, double low) {
  const gpu_element element = {re, im, low};
  return element;
}

// a + b with its rounding error in `low` (Knuth's two-sum).
GPU_INLINE gpu_element gpu_exact_sum(double a, double b) {
  const double sum = a + b, b_part = sum - a;
  return gpu_make_element(sum, 0, (a - (sum - b_part)) + (b - b_part));
}

// For an array of singles or doubles.
GPU_INLINE double gpu_load_real(gpu_dtype type, const void *data, int64_t i) {
  return gpu_is_single(type) ? ((const float *)data)[i] : ((const double *)data)[i];
}

GPU_INLINE void gpu_store_real(gpu_dtype type, void *data, int64_t i, double value) {
  if (gpu_is_single(type))
    ((float *)data)[i] = (float)value;
  else
    ((double *)data)[i] = value;
}

GPU_INLINE gpu_element gpu_load_element(gpu_dtype type, const void *data, int64_t i) {
  double re = 0, im = 0;
  switch (type) {
  case GPU_DOUBLE: re = ((const double *)data)[i]; break;
  case GPU_SINGLE: re = ((const float *)data)[i]; break;
  case GPU_COMPLEX_DOUBLE:
    re = ((const double *)data)[2 * i];
    im = ((const double *)data)[2 * i + 1];
    break;
  case GPU_COMPLEX_SINGLE:
    re = ((const float *)data)[2 * i];
    im = ((const float *)data)[2 * i + 1];
    break;
  case GPU_INT8: re = ((const int8_t *)data)[i]; break;
  case GPU_INT16: re = ((const int16_t *)data)[i]; break;
  case GPU_INT32: re = ((const int32_t *)data)[i]; break;
  case GPU_UINT16: re = ((const uint16_t *)data)[i]; break;
  case GPU_UINT32: re = ((const uint32_t *)data)[i]; break;
  case GPU_UINT8:
  case GPU_LOGICAL: re = ((const uint8_t *)data)[i]; break;
  case GPU_INT64:
  case GPU_UINT64: {
    const uint64_t bits = ((const uint64_t *)data)[i];
    const uint32_t upper = (uint32_t)(bits >> 32);
    return gpu_exact_sum(0x1p32 * (type == GPU_INT64 ? (double)(int32_t)upper : (double)upper),
                         (double)(uint32_t)bits);
  }
  }
  return gpu_make_element(re, im, 0);
}

// Rounds half away from zero and saturates as Octave does; gives the two's complement bits.
GPU_INLINE uint64_t gpu_saturate(gpu_element value, int bits, bool is_signed) {
  if (isnan(value.re))
    return 0;
  const bool negative = value.re < 0;
  const uint64_t largest = UINT64_MAX >> (64 - bits + (is_signed ? 1 : 0));
  const uint64_t limit = !negative ? largest : is_signed ? largest + 1 : 0;
  const double whole = floor(fabs(value.re));
  const double rest = (fabs(value.re) - whole) + (negative ? -value.low : value.low);
  const double carry = floor(rest) + (rest - floor(rest) >= 0.5 ? 1 : 0);
  uint64_t magnitude = UINT64_MAX;
  if (whole < 0x1p64)
    magnitude = (uint64_t)whole + (uint64_t)(int64_t)carry;
  else if (whole == 0x1p64 && carry < 0)
    magnitude = (uint64_t)(int64_t)carry;
  if (magnitude > limit)
    magnitude = limit;
  return negative ? 0 - magnitude : magnitude;
}

GPU_INLINE void gpu_store_element(gpu_dtype type, void *data, int64_t i, gpu_element value) {
  const bool is_signed = type <= GPU_INT64;
  switch (type) {
  case GPU_DOUBLE: ((double *)data)[i] = value.re; break;
  case GPU_SINGLE: ((float *)data)[i] = (float)value.re; break;
  case GPU_COMPLEX_DOUBLE:
    ((double *)data)[2 * i] = value.re;
    ((double *)data)[2 * i + 1] = value.im;
    break;
  case GPU_COMPLEX_SINGLE:
    ((float *)data)[2 * i] = (float)value.re;
    ((float *)data)[2 * i + 1] = (float)value.im;
    break;
  case GPU_INT8:
  case GPU_UINT8: ((uint8_t *)data)[i] = (uint8_t)gpu_saturate(value, 8, is_signed); break;
  case GPU_INT16:
  case GPU_UINT16: ((uint16_t *)data)[i] = (uint16_t)gpu_saturate(value, 16, is_signed); break;
  case GPU_INT32:
  case GPU_UINT32: ((uint32_t *)data)[i] = (uint32_t)gpu_saturate(value, 32, is_signed); break;
  case GPU_INT64:
  case GPU_UINT64: ((uint64_t *)data)[i] = gpu_saturate(value, 64, is_signed); break;
  case GPU_LOGICAL: ((uint8_t *)data)[i] = value.re != 0; break;
  }
}
