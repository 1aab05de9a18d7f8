// Cholesky's method with pivoting on A'*A, which takes the columns in the order that pivoted QR of
// A would. All is in double precision.
#pragma once

#include "math/kernel/team_call.h"

typedef enum { GPU_GRAM_SCALE, GPU_GRAM_START, GPU_GRAM_STEP } gpu_gram_stage;

// Each array has a part for each page.
typedef struct {
  int stage, step, in_panel, panel_rows;
  bool is_panel_turned; // the panel holds its adjoint, for teams that have a page each
  gpu_dtype type;       // of a
  int rows, columns, pages;
  // Less than this share of a column's square is too much made of rounding errors to choose by.
  double least_share;
  const void *a;
  const int *settled;     // optional: the first rows and columns of a, which take no part
  void *scaled;           // the columns of a over their sizes, if they are wanted
  void *gram;             // of those, less what the earlier panels account for; its upper half
  void *panel;            // the newest rows of the factor
  double *sizes;          // by column: a power of two
  double *wholes, *rests; // by column: its square, and what the steps have left of that
  int *taken_at;          // by column: from 1, the step that took it; or 0, or -1 if it is settled
  int *taken;             // the count of those steps
  // By page within step, and one step more: the greatest key, or 0 once the page's steps stop.
  unsigned long long *bests;
  unsigned long long *least_keys; // optional, with a turned panel: a lesser one stops later steps
} gpu_gram_job;

GPU_INLINE int gpu_settled_in(const int *settled, int64_t page) {
  return settled ? settled[page] : 0;
}

// The bits of a key that tell the column.
GPU_INLINE uint64_t gpu_last_place(const gpu_gram_job *job) {
  return (uint64_t)gpu_ceil_power_of_two(job->columns) - 1;
}

GPU_INLINE int gpu_pivot_of(const gpu_gram_job *job, uint64_t key) {
  return (int)(gpu_last_place(job) - (key & gpu_last_place(job)));
}

GPU_INLINE double gpu_inverse_length(double square) {
  return square > 0 ? 1 / sqrt(square) : 0;
}

// A column whose rest is in doubt bids the most that it may have, and stops the steps if it wins.
GPU_INLINE double gpu_bid_of(const gpu_gram_job *job, double rest, double whole) {
  const double least = job->least_share * whole;
  return rest < least ? least : rest;
}
