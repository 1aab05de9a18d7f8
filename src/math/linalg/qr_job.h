// Householder QR of a stack of pages, with a real, nonnegative diagonal in R.
//
// Both back ends scale each column by a power of two to about 1 and undo it in R. That is exact,
// and after it plain sums of squares cannot overflow.
#pragma once

#ifndef __CUDACC_RTC__
#include <string.h>
#endif

#include "math/types.h"

typedef struct {
  gpu_dtype type;
  int64_t rows, columns, pages;
  int64_t r_rows; // also the columns of Q: `rows`, or min (rows, columns) for the economy size
  const void *a;
  void *q; // optional
  void *r;
  int64_t all_pages; // of the whole problem, so that its bits do not depend on how it is cut up
} gpu_qr_job;

// Matrices in column-major storage, a fixed distance apart. Distances count elements.
typedef struct {
  void *data;
  int64_t column_stride, page_stride;
} gpu_pages;

GPU_INLINE gpu_pages gpu_contiguous(const void *data, int64_t rows, int64_t columns) {
  const gpu_pages pages = {(void *)data, rows, rows * columns};
  return pages;
}

// A scaled column whose squares below the diagonal sum to less than this needs no reflection: they
// are far under its rounding error, and nearly small enough to underflow.
#define GPU_NEGLIGIBLE_SQUARES(real) ((real)(sizeof(real) == sizeof(float) ? 0x1p-100 : 0x1p-900))

// As integers, the bits of magnitudes sort as the magnitudes do, with NaN greatest.
GPU_INLINE uint64_t gpu_magnitude_bits(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return bits & INT64_MAX;
}

// The power of two at or below a magnitude, held to where both it and its inverse are normal.
GPU_INLINE double gpu_double_binade(double magnitude) {
  int64_t bits;
  memcpy(&bits, &magnitude, sizeof bits);
  bits = gpu_min(gpu_max(bits >> 52, 1), 2045) << 52;
  memcpy(&magnitude, &bits, sizeof bits);
  return magnitude;
}

GPU_INLINE float gpu_float_binade(float magnitude) {
  int32_t bits;
  memcpy(&bits, &magnitude, sizeof bits);
  bits = (int32_t)gpu_min(gpu_max(bits >> 23, 1), 253) << 23;
  memcpy(&magnitude, &bits, sizeof bits);
  return magnitude;
}
