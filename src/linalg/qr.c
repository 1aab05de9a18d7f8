#include "linalg/qr.h"

#include <inttypes.h>

#include "backend/in_turn.h"
#include "backend/pages_steps.h"
#include "linalg/pages.h"
#include "linalg/reflection.h"
#include "ops/convert.h"
#include "runtime/chunks.h"
#include "runtime/device.h"

// A team holds pages that are just too large for the back end's plain tiles. Many real pages do
// better in tiles that are made for them.
static bool suits_team(gpu_scope *scope, const gpu_qr_job *job) {
  enum { LARGEST_TILE = 128, FEW_PAGES = 128 };
  return gpu_backend_of(scope)->pages->has_teams &&
         gpu_min(job->rows, job->columns) > LARGEST_TILE &&
         (gpu_is_complex(job->type) || job->all_pages <= FEW_PAGES) &&
         gpu_team_holds_page(scope, job);
}

static gpu_status factor_pages(gpu_scope *scope, const void *context, const gpu_chunk *chunk) {
  gpu_qr_job job = *(const gpu_qr_job *)context;
  job.pages = chunk->count;
  job.a = chunk->data[0];
  job.q = chunk->data[1];
  job.r = chunk->data[2];
  if (suits_team(scope, &job))
    return gpu_reflect_pages(scope, &(gpu_reflection_job){.qr = job});
  return gpu_qr_in_turn(scope, &job);
}

static gpu_status pivot_pages(gpu_scope *scope, const void *context, const gpu_chunk *chunk) {
  gpu_reflection_job job = *(const gpu_reflection_job *)context;
  gpu_qr_job *qr = &job.qr;
  qr->pages = chunk->count;
  qr->a = chunk->data[0];
  qr->q = chunk->data[1];
  qr->r = chunk->data[2];
  job.p = chunk->data[3];
  return gpu_pivot_pages(scope, &job);
}

static gpu_status new_factors(gpu_scope *scope, const gpu_array *a, bool economy, gpu_qr_job *job,
                              gpu_array **q, gpu_array **r) {
  *job = (gpu_qr_job){.type = GPU_DOUBLE,
                      .rows = gpu_dim(a, 0),
                      .columns = gpu_dim(a, 1),
                      .all_pages = gpu_page_count(a->shape)};
  GPU_TRY(gpu_join_float_type("A", a, &job->type));
  job->r_rows = economy ? gpu_min(job->rows, job->columns) : job->rows;
  if (q)
    GPU_TRY(gpu_pages_new(scope, a->place, job->type, job->rows, job->r_rows, a->shape, q));
  return gpu_pages_new(scope, a->place, job->type, job->r_rows, job->columns, a->shape, r);
}

gpu_status gpu_qr(gpu_scope *scope, gpu_array *a, bool economy, gpu_array **q, gpu_array **r) {
  gpu_qr_job job;
  GPU_TRY(new_factors(scope, a, economy, &job, q, r));
  GPU_TRY(gpu_take_pages(scope, &a));
  return gpu_stream_pages(scope, a, (gpu_array *[]){q ? *q : NULL, *r, NULL}, factor_pages, &job);
}

gpu_status gpu_qr_pivoted(gpu_scope *scope, gpu_array *a, bool economy, bool p_is_matrix,
                          gpu_array *factors[3]) {
  gpu_qr_job sizes;
  GPU_TRY(new_factors(scope, a, economy, &sizes, &factors[0], &factors[1]));
  const int64_t n = sizes.columns;
  const gpu_dtype p_type = gpu_type_of_p(sizes.type, p_is_matrix);
  GPU_REQUIRE(p_type == GPU_DOUBLE || n <= 1 << 24, GPU_INVALID_INPUT,
              "A has %" PRId64 " columns, more than a single-precision P can number", n);
  GPU_TRY(gpu_pages_new(scope, a->place, p_type, p_is_matrix ? n : 1, n, a->shape, &factors[2]));
  const gpu_reflection_job job = {sizes, .p_is_matrix = p_is_matrix};
  GPU_TRY(gpu_take_pages(scope, &a));
  return gpu_stream_pages(scope, a, factors, pivot_pages, &job);
}
