// How far the pages of a batch have come in their rounds. Those that stall, or that are among the
// last few to need another round, are set aside as outliers.
#pragma once

#include "linalg/reflection.h"

// The arrays are on the host, by page.
typedef struct {
  int pages;
  bool *is_outlier;
  int *ahead; // its pivots beyond those that all but the outliers have
} gpu_standings;

gpu_status gpu_start_standings(gpu_scope *scope, int pages, gpu_standings *standings);
// The greatest of the pages' counts of pivots, or 0 if no page has gained any.
int gpu_most_pivots(const gpu_standings *standings, const int *counts);
// Takes in the counts of a round of so many steps. Gives the pivots that all but the outliers have,
// or 0 if no page has gained any.
int gpu_note_round(gpu_standings *standings, const int *counts, int64_t steps);
// Factors the outliers afresh, into their places in the job's Q and R, and in the order.
gpu_status gpu_pivot_outliers(gpu_scope *scope, const gpu_standings *standings,
                              const gpu_qr_job *all, int *order);
