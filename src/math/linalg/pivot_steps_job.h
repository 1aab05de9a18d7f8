// Householder QR with column pivoting, of pages that are too large for one team. Each column has a
// team, and each step is a launch.
#pragma once

#include "math/linalg/reflection_job.h"

// Q is formed from this many reflectors at a time.
enum { GPU_REFLECTORS_IN_PANEL = 256 };

typedef enum { GPU_PIVOTS_LOAD, GPU_PIVOTS_STEP, GPU_PIVOTS_STORE } gpu_pivot_stage;

// Each array has a part for each page.
typedef struct {
  gpu_reflection_job whole;
  int stage, step;
  int lines;             // the teams of a page
  void *work;            // the scaled columns, which never move
  void *rests, *sizes;   // real, by column: the squares below the next step's row, and the scale
  void *gaps, *diagonal; // by step: the first element of its reflector, and that of R
  int *origins;          // the column at each place; two lists, which take turns
  unsigned long long *bests; // by step, and one more: the greatest key; they start as zeros
  void *reflectors;          // in order, each with a first element of 1
  void *triangles;           // see `store_reflector` in the body
} gpu_pivot_steps_job;
