// Moves, checks and reports the order of the columns of pages. An order is on the device, and
// counts from 0 in each page.
#pragma once

#include "linalg/reflection.h"
#include "math/linalg/gram_job.h"

// Columns in each of some pages. Distances count elements.
typedef struct {
  void *data;
  int64_t column_stride, page_stride;
} gpu_block;

// Within pages of this size that follow each other without a gap.
static inline gpu_block gpu_packed(const void *data, int64_t rows, int64_t columns) {
  return (gpu_block){(void *)data, rows, rows * columns};
}

typedef struct {
  gpu_block from, to;
  const int *order; // optional: where each column comes from
  bool scatters;    // the order says where each goes instead
} gpu_placement;

// The type is floating-point, or GPU_INT32.
gpu_status gpu_place_columns(gpu_scope *scope, gpu_dtype type, int64_t rows, int64_t columns,
                             int64_t pages, gpu_placement placement);
// The order that a job's steps leave. `pivots` on the host gets their count for each page.
gpu_status gpu_order_by_steps(gpu_scope *scope, const gpu_gram_job *job, int *order, int *pivots);
// For each page, `right` on the host gets how many of the first `pivots` of R come before one that
// is shorter than a later column. `sizes` are as from gpu_forecast_pivots.
gpu_status gpu_count_right_pivots(gpu_scope *scope, const gpu_qr_job *qr, const double *sizes,
                                  const int *order, int pivots, int *right);
// As gpu_pivot_directly, with an order for P.
gpu_status gpu_pivot_for_order(gpu_scope *scope, const gpu_qr_job *qr, int *order);
// Makes the job's P.
gpu_status gpu_write_pivots(gpu_scope *scope, const gpu_reflection_job *job, const int *order);
