// Foresees the pivots of QR from A'*A, which takes far less traffic to memory than reflections do.
#pragma once

#include "base/array.h"

typedef struct {
  gpu_dtype type;
  int64_t rows, columns, pages;
  const void *a;
  // Optional, on the device: how many columns of each page are triangular already, and stay first.
  const int *settled;
  double *sizes; // on the device: it gets a power of two near each column's largest element
  int *order;    // on the device: it gets each page's columns, the foreseen ones first
} gpu_forecast_job;

// Whether pages are so wide that only the longest columns get an A'*A.
bool gpu_is_flat(int64_t rows, int64_t columns);
// Whether they are flat, and large enough together to repay a forecast.
bool gpu_suits_shortlists(int64_t rows, int64_t columns, int64_t pages);
// It stops where A'*A has too few digits left, and at a column that is not finite. The pivots can
// still be wrong where their triangle is very ill-conditioned. `foreseen` gets a count for each
// page.
gpu_status gpu_forecast_pivots(gpu_scope *scope, const gpu_forecast_job *job, int *foreseen);
