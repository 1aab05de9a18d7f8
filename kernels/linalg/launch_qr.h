// The launchers of the QR kernels.
#pragma once

#include "kernels/common/launch.h"
#include "math/linalg/tile_job.h"

GPU_BEGIN_C

typedef struct {
  int64_t blocks;
  int threads, shared_bytes;       // of a block
  int row_threads, column_threads; // of a team
  gpu_tile_plan plan;
} gpu_tile_launch;

// Whether tiles of GPU_PLAIN_ROWS by GPU_PLAIN_COLUMNS are compiled in for such a team.
bool gpu_has_plain_tiles(gpu_dtype type, int row_threads, int column_threads);
cudaError_t gpu_launch_plain_tiles(const gpu_launch *launch, const gpu_tile_job *job,
                                   const gpu_tile_launch *size);

enum { GPU_PANEL = 32 };

// The steps around a blocked factorization. All pages are contiguous, with `rows` rows.
typedef struct {
  gpu_dtype type;
  int64_t rows, columns, pages;
  void *work;  // the scaled pages, which end with R in their upper triangles
  void *sizes; // a real per column, at first zero, that undoes its scaling; optional
  void *flips; // a byte per reflector, set where the diagonal came out negative; optional
} gpu_qr_work;

cudaError_t gpu_launch_qr_scale(const gpu_launch *launch, const gpu_qr_work *work, const void *a);
// Factors the columns from `first`, into the same columns of v and the triangle t, for I - v*t*v'.
cudaError_t gpu_launch_qr_panel(const gpu_launch *launch, const gpu_qr_work *work, int64_t first,
                                gpu_pages v, gpu_pages t);
cudaError_t gpu_launch_qr_extract(const gpu_launch *launch, const gpu_qr_work *work, void *r,
                                  int64_t r_rows);
cudaError_t gpu_launch_qr_identity(const gpu_launch *launch, const gpu_qr_work *work, void *q,
                                   int64_t q_columns);
cudaError_t gpu_launch_qr_flip(const gpu_launch *launch, const gpu_qr_work *work, void *q,
                               int64_t q_columns);

GPU_END_C
