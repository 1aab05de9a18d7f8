#include "linalg/pivoting/gram.h"

#include "backend/linalg_steps.h"
#include "backend/pages_steps.h"
#include "linalg/page_work.h"
#include "linalg/pages.h"
#include "runtime/launch.h"

#define TEAM_KERNEL pivot_gram
#define TEAM_BODY "math/linalg/gram_body.h"
#define TEAM_JOB gpu_gram_job
#define TEAM_SAMPLE 256, .fixed = {16}
#define TEAM_TYPES (TEAM_F64 | TEAM_C64)
#include "backend/team_kernel.h"

static int64_t lines_of(const gpu_gram_job *job) {
  return (int64_t)job->columns * job->pages;
}

// The more columns there are, the fewer threads each needs for the card to be full.
static gpu_team_shape team_for(gpu_scope *scope, const gpu_gram_job *job) {
  enum { THREADS = 256, MANY_COLUMNS = 8192, VERY_MANY_COLUMNS = 20480, FEW_ROWS = 32 };
  const bool is_single = gpu_is_single(job->type);
  if (!gpu_backend_of(scope)->pages->has_teams)
    return (gpu_team_shape){1, .fixed = {1, is_single}};
  const int lanes = job->rows <= FEW_ROWS              ? 2
                    : job->columns > VERY_MANY_COLUMNS ? 4
                    : job->columns >= MANY_COLUMNS     ? 8
                                                       : 16;
  return (gpu_team_shape){THREADS, .fixed = {lanes, is_single}};
}

gpu_status gpu_run_gram_stage(gpu_scope *scope, gpu_gram_job *job, gpu_gram_stage stage) {
  job->stage = stage;
  const gpu_team_shape shape = team_for(scope, job);
  const int64_t in_team = shape.threads / shape.fixed[0];
  const gpu_teams teams = {
      gpu_gram_type(job), gpu_ceil_div(job->columns, in_team) * job->pages,
      .work = in_team * (stage == GPU_GRAM_SCALE ? job->rows : job->in_panel + 1), .shape = shape};
  return GPU_RUN_TEAMS(scope, teams, job);
}

gpu_status gpu_fill_panels(gpu_scope *scope, const gpu_gram_job *job) {
  const gpu_teams teams = {
      gpu_gram_type(job), job->pages, .work = (int64_t)job->columns * job->in_panel * job->in_panel,
      .shape = {(int)gpu_min(gpu_ceil_power_of_two(job->columns), GPU_LARGEST_GRAM_TEAM)},
      .near_bytes = job->panel_rows * gpu_dtype_size(gpu_gram_type(job))};
  return GPU_RUN_TEAMS(scope, teams, job);
}

// The upper triangle of gram = x' * x, or of gram -= x' * x, in a few bands of columns. What is
// turned holds x'.
static gpu_status square(gpu_scope *scope, const gpu_gram_job *job, const void *x, int64_t rows,
                         bool is_turned, bool subtracts) {
  enum { USUAL_BANDS = 8, WIDEST_BAND = 1536, BAND_UNIT = 128, LEAST_BAND_ELEMENTS = 1 << 21 };
  const int64_t n = job->columns, stride = is_turned ? n : rows;
  const gpu_dtype type = gpu_gram_type(job);
  const int64_t least = gpu_backend_of(scope)->pages->has_teams ? LEAST_BAND_ELEMENTS : 1;
  const int64_t bands = gpu_max(gpu_min(n * lines_of(job) / least, USUAL_BANDS), 1);
  const int64_t width = gpu_min(gpu_ceil_div(n, bands * BAND_UNIT) * BAND_UNIT, WIDEST_BAND);
  for (int64_t first = 0; first < n; first += width) {
    const int64_t end = gpu_min(first + width, n);
    const gpu_gemm_factor all = {x, stride, rows * n, is_turned ? GPU_AS_STORED : GPU_ADJOINT};
    const gpu_gemm_factor band = {gpu_page_at(x, type, is_turned ? 1 : rows, first), stride,
                                  rows * n, is_turned ? GPU_ADJOINT : GPU_AS_STORED};
    GPU_TRY(GPU_LAUNCH(scope, linalg->multiply_add,
                       &(gpu_gemm_job){type, end, end - first, rows, job->pages, all, band,
                                       gpu_page_at(job->gram, type, n, first), n, n * n,
                                       subtracts ? -1 : 1, subtracts}));
  }
  return GPU_OK;
}

gpu_status gpu_start_gram(gpu_scope *scope, gpu_gram_job *job) {
  const int64_t lines = lines_of(job);
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, lines * job->columns, gpu_dtype_size(gpu_gram_type(job)),
                      &job->gram));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, lines, sizeof *job->rests, &job->rests));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, lines, sizeof *job->taken_at, &job->taken_at));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, job->pages, sizeof *job->taken, &job->taken));
  GPU_TRY(gpu_zeroed_scratch(scope, lines + job->pages, sizeof *job->bests, &job->bests));
  GPU_TRY(square(scope, job, job->scaled, job->rows, false, false));
  return gpu_run_gram_stage(scope, job, GPU_GRAM_START);
}

gpu_status gpu_deduct_panel(gpu_scope *scope, const gpu_gram_job *job) {
  return square(scope, job, job->panel, job->panel_rows, job->is_panel_turned, true);
}
