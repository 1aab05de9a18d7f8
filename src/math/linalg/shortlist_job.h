// Picks the columns of wide pages that can be their next pivots. A team has a column, or a row of
// Q.
#pragma once

#include "math/linalg/gram_job.h"

typedef enum { GPU_SHORTLIST_RANK, GPU_SHORTLIST_GATHER, GPU_SHORTLIST_EXTEND } gpu_shortlist_stage;

// Each array has a part for each page.
typedef struct {
  int stage;
  gpu_gram_job all, listed; // only the listed columns are scaled, have a `gram`, and take steps
  int newest; // the most steps that a page took in the last round, which the rests lack; at first 0
  int *taken; // what this round makes of all.taken
  void *q;    // a column for each step, and then zeros
  // In the type of A: the last round's columns of Q, and then zeros; and A' times those.
  void *newest_q, *newest_rows;
  uint64_t *keys;       // by column, or 0 if it is taken
  const uint64_t *list; // the keys of the listed columns, and then zeros
} gpu_shortlist_job;

GPU_INLINE int gpu_items_in_page(const gpu_shortlist_job *job) {
  return job->stage == GPU_SHORTLIST_RANK     ? job->all.columns
         : job->stage == GPU_SHORTLIST_GATHER ? job->listed.columns
                                              : job->all.rows;
}
