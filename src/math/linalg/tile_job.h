// QR of pages that a team of GPU threads holds in its registers.
#pragma once

#include "math/linalg/qr_job.h"

// Fewer threads than this down a column would not fill the memory system's sectors, so a warp's
// pages then travel together through shared memory.
enum { GPU_COALESCED_THREADS = 8 };
#define GPU_IS_STAGED(row_threads, team) ((row_threads) < GPU_COALESCED_THREADS && (team) <= 32)

// Pages that are factored in registers. A tall page may be cut into `leaves` blocks of rows, each
// factored alone: their Qs stay in place, and their Rs are stacked.
typedef struct {
  gpu_dtype type;
  int64_t rows, pages, leaves;
  int columns, r_rows;
  gpu_pages a, q, r; // without leaves, columns must be contiguous; q.data may be NULL
  int64_t all_pages;
} gpu_tile_job;

// The first rows % leaves blocks have one row more than the rest.
GPU_INLINE int64_t gpu_leaf_start(int64_t rows, int64_t leaves, int64_t leaf) {
  return leaf * (rows / leaves) + gpu_min(leaf, rows % leaves);
}

// The elements of shared memory that hold one reflector of a tile, with its tau.
GPU_INLINE int gpu_reflector_box(int team, int height) {
  return team == 1 ? 0 : height + 1;
}

// A plain tile, which is compiled with the package, has so many rows and columns in each thread.
enum { GPU_PLAIN_ROWS = 8, GPU_PLAIN_COLUMNS = 4 };

typedef struct {
  int region; // elements of shared memory for each team
  int keeps_reflectors;
} gpu_tile_plan;
