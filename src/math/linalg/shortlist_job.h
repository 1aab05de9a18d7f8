// Picks the columns of a wide page that can be its next pivots. A team has a column, or a row of Q.
#pragma once

#include "math/linalg/gram_job.h"

typedef enum { GPU_SHORTLIST_RANK, GPU_SHORTLIST_GATHER, GPU_SHORTLIST_EXTEND } gpu_shortlist_stage;

typedef struct {
  int stage;
  gpu_gram_job all, listed; // only the listed columns have a `gram`, and take steps
  int done, newest;         // the steps so far, and how many of them the rests lack
  void *q;                  // a column for each step
  const void *newest_rows;  // the adjoint of the rows of the factor that those made
  int64_t *ranks;           // by column: the less, the longer it is
  const int64_t *ranking;   // the columns, longest first
} gpu_shortlist_job;
