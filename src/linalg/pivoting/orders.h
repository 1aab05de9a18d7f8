// Moves, checks and reports the order of the columns of pages. An order is on the device, and
// counts from 0 in each page.
#pragma once

#include "linalg/reflection.h"

// Distances count elements. Pages follow each other without a gap.
typedef struct {
  const void *from;
  void *to;
  int64_t from_stride, to_stride;
  const int *order; // optional: where each column comes from
  bool scatters;    // the order says where each goes instead
} gpu_placement;

gpu_status gpu_place_columns(gpu_scope *scope, gpu_dtype type, int64_t rows, int64_t columns,
                             int64_t pages, gpu_placement placement);
// The order that steps leave, from the fields of a gpu_gram_job.
gpu_status gpu_order_by_steps(gpu_scope *scope, int64_t columns, int64_t pages, const int *taken_at,
                              const int *taken, int *order);
// order = earlier(order)
gpu_status gpu_follow_order(gpu_scope *scope, int64_t count, const int *earlier, int *order);
// For each page, `wrong` gets how many of the first `pivots` of R there are from the first that is
// shorter than a later column. `sizes` are as from gpu_forecast_pivots.
gpu_status gpu_count_wrong_pivots(gpu_scope *scope, const gpu_qr_job *qr, const double *sizes,
                                  const int *order, int64_t pivots, unsigned long long *wrong);
// As gpu_pivot_step_by_step, with an order for P. `pages` is optional, on the device: which pages
// of the order these are.
gpu_status gpu_pivot_for_order(gpu_scope *scope, const gpu_qr_job *qr, const int *pages,
                               int *order);
// Makes the job's P.
gpu_status gpu_write_pivots(gpu_scope *scope, const gpu_reflection_job *job, const int *order);
