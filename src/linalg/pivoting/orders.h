// Moves the columns of pages, and checks and reports their order. An order is on the device, and
// counts from 0 in each page.
#pragma once

#include "linalg/reflection.h"
#include "math/linalg/gram_job.h"

typedef struct {
  gpu_pages from, to;
  const int *order; // optional: where each column comes from
  bool scatters;    // the order says where each goes instead
} gpu_placement;

// The type is floating-point, or GPU_INT32.
gpu_status gpu_place_columns(gpu_scope *scope, gpu_dtype type, int64_t rows, int64_t columns,
                             int64_t pages, gpu_placement placement);
// A contiguous copy of some columns of each of the job's pages, in an order if there is one.
gpu_status gpu_pack_columns(gpu_scope *scope, const gpu_qr_job *qr, gpu_pages from, int64_t rows,
                            int64_t columns, const int *order, void **copy);
gpu_status gpu_unpack_columns(gpu_scope *scope, const gpu_qr_job *qr, const void *copy,
                              int64_t rows, int64_t columns, gpu_pages to);
// Multiplies `count` columns of the job's Q, from the first, by square pages on the right.
gpu_status gpu_mix_columns_of_q(gpu_scope *scope, const gpu_qr_job *qr, int64_t first,
                                int64_t count, const void *squares);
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
