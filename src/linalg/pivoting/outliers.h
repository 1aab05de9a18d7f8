// The pages of a batch go through rounds in step. The few that fall far behind are set aside.
#pragma once

#include "linalg/reflection.h"

typedef struct {
  int pages;
  bool *is_outlier; // on the host
} gpu_outliers;

// The pivots that most pages have, out of `steps`, given a count for each. It is 0 if that would
// leave too many behind.
int gpu_common_pivots(gpu_outliers outliers, const int *counts, int64_t steps);
// Factors the outliers afresh, into their places in the job's Q and R, and in the order.
gpu_status gpu_pivot_outliers(gpu_scope *scope, gpu_outliers outliers, const gpu_qr_job *all,
                              int *order);
