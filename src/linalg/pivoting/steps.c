#include "backend/pages_steps.h"
#include "linalg/condition.h"
#include "linalg/page_work.h"
#include "linalg/reflection.h"
#include "runtime/device.h"
#include "runtime/launch.h"

#define TEAM_KERNEL pivot_step
#define TEAM_BODY "math/linalg/pivot_steps_body.h"
#define TEAM_JOB gpu_pivot_steps_job
#define TEAM_SAMPLE .threads = 128
#include "backend/team_kernel.h"

enum { PANEL = GPU_REFLECTORS_IN_PANEL, THREADS = 128 };
// A warp has all of so short a column in flight at once.
enum { WARP = 32, MOST_ROWS_FOR_WARP = 256 };

static int64_t steps_of(const gpu_qr_job *qr) {
  return gpu_min(qr->rows, qr->columns);
}

static gpu_status run_stage(gpu_scope *scope, gpu_pivot_steps_job *job, gpu_pivot_stage stage,
                            int64_t lines) {
  const gpu_qr_job *qr = &job->whole.qr;
  job->stage = stage;
  job->lines = (int)lines;
  const gpu_teams teams = {qr->type, qr->pages * lines, .work = 4 * qr->rows,
                           .shape = {.threads = qr->rows <= MOST_ROWS_FOR_WARP ? WARP : THREADS}};
  return GPU_RUN_TEAMS(scope, teams, job);
}

static gpu_status allocate(gpu_scope *scope, gpu_pivot_steps_job *job) {
  const gpu_qr_job *qr = &job->whole.qr;
  const int64_t columns = qr->pages * qr->columns, steps = qr->pages * steps_of(qr);
  const size_t size = gpu_dtype_size(qr->type), real_size = size / gpu_reals(qr->type, 1);
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, columns * qr->rows, size, &job->work));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, columns, real_size, &job->rests));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, columns, real_size, &job->sizes));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, steps, size, &job->gaps));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, steps, real_size, &job->diagonal));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, 2 * columns, sizeof *job->origins, &job->origins));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, steps * qr->rows, size, &job->reflectors));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, steps * PANEL, size, &job->triangles));
  return gpu_zeroed_scratch(scope, steps + qr->pages, sizeof *job->bests, &job->bests);
}

// Q -= V * (S \ (V' * Q)), where the panel leaves the rows and columns before its first as they
// are.
static gpu_status apply_panel(gpu_scope *scope, const gpu_pivot_steps_job *job, int64_t first,
                              void *amounts) {
  const gpu_qr_job *qr = &job->whole.qr;
  const int64_t m = qr->rows, steps = steps_of(qr), width = gpu_min(steps - first, PANEL);
  const int64_t rows = m - first, columns = qr->r_rows - first, corner = first * m + first;
  void *const q = gpu_qr_element(qr, qr->q, corner);
  void *const triangles = gpu_qr_element(qr, job->triangles, first * PANEL);
  const gpu_gemm_factor v = {gpu_qr_element(qr, job->reflectors, corner), m, m * steps,
                             GPU_AS_STORED};
  const gpu_gemm_factor adjoint = {v.data, m, m * steps, GPU_ADJOINT};
  GPU_TRY(GPU_LAUNCH(scope, linalg->multiply_add,
                     &(gpu_gemm_job){qr->type, width, width, rows, qr->pages, adjoint, v, triangles,
                                     PANEL, PANEL * steps, 1, true}));
  GPU_TRY(GPU_LAUNCH(scope, linalg->multiply_add,
                     &(gpu_gemm_job){qr->type,
                                     width,
                                     columns,
                                     rows,
                                     qr->pages,
                                     adjoint,
                                     {q, m, m * qr->r_rows, GPU_AS_STORED},
                                     amounts,
                                     width,
                                     width * columns,
                                     .alpha = 1}));
  for (int64_t page = 0; page < qr->pages; page++) {
    const gpu_triangle s = {qr->type, width, PANEL,
                            .values = gpu_qr_element(qr, triangles, page * PANEL * steps)};
    GPU_TRY(gpu_substitute(scope, &(gpu_triangles){1, {s}, {false}}, false, columns,
                           gpu_qr_element(qr, amounts, page * width * columns)));
  }
  return GPU_LAUNCH(scope, linalg->multiply_add,
                    &(gpu_gemm_job){qr->type,
                                    rows,
                                    columns,
                                    width,
                                    qr->pages,
                                    v,
                                    {amounts, width, width * columns, GPU_AS_STORED},
                                    q,
                                    m,
                                    m * qr->r_rows,
                                    -1,
                                    true});
}

static gpu_status pivot_round(gpu_scope *scope, const gpu_reflection_job *part) {
  gpu_pivot_steps_job *job = &(gpu_pivot_steps_job){.whole = *part};
  const gpu_qr_job *qr = &job->whole.qr;
  const int64_t steps = steps_of(qr);
  void *amounts = NULL;
  GPU_TRY(allocate(scope, job));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, qr->pages * qr->r_rows * gpu_min(steps, PANEL),
                      gpu_dtype_size(qr->type), &amounts));
  GPU_TRY(run_stage(scope, job, GPU_PIVOTS_LOAD, qr->columns));
  for (job->step = 0; job->step < steps; job->step++) {
    GPU_TRY(run_stage(scope, job, GPU_PIVOTS_STEP, qr->columns - job->step));
    GPU_TRY(gpu_let_interrupt_after(scope, job->step, qr->pages * qr->rows * qr->columns));
  }
  GPU_TRY(run_stage(scope, job, GPU_PIVOTS_STORE, gpu_max(qr->columns, qr->r_rows)));
  for (int64_t first = (steps - 1) / PANEL * PANEL; first >= 0; first -= PANEL)
    GPU_TRY(apply_panel(scope, job, first, amounts));
  return GPU_OK;
}

gpu_status gpu_pivot_step_by_step(gpu_scope *scope, const gpu_reflection_job *job) {
  const gpu_qr_job *all = &job->qr;
  const int64_t m = all->rows, n = all->columns, size = (int64_t)gpu_dtype_size(all->type);
  const int64_t page_bytes = size * (2 * m * n + 2 * (int64_t)PANEL * all->r_rows + 4 * n);
  const int64_t per_round = gpu_max(gpu_round_bytes(scope) / page_bytes, 1);
  return gpu_pivot_by_parts(scope, job, per_round, pivot_round);
}
