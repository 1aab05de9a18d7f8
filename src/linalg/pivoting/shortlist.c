#include "linalg/pivoting/shortlist.h"

#include "backend/linalg_steps.h"
#include "backend/pages_steps.h"
#include "expr/evaluate.h"
#include "linalg/page_work.h"
#include "linalg/pages.h"
#include "ops/order/sort.h"
#include "runtime/device.h"
#include "runtime/launch.h"
#include "runtime/transfer.h"

#define TEAM_KERNEL pivot_shortlist
#define TEAM_BODY "math/linalg/shortlist_body.h"
#define TEAM_JOB gpu_shortlist_job
#define TEAM_SAMPLE .threads = 32
#define TEAM_TYPES (TEAM_F64 | TEAM_C64)
#include "backend/team_kernel.h"

enum { LISTED = 512, LISTED_ON_CPU = 64, MOST_STEPS = 96 };

static gpu_status run_stage(gpu_scope *scope, gpu_shortlist_job *job, gpu_shortlist_stage stage,
                            int64_t count, int64_t work) {
  job->stage = stage;
  const gpu_teams teams = {gpu_gram_type(&job->all), count, work,
                           .shape = {.threads = stage == GPU_SHORTLIST_GATHER ? 32 : 1}};
  return GPU_RUN_TEAMS(scope, teams, job);
}

static gpu_status new_numbers(gpu_scope *scope, const gpu_gram_job *job, int64_t count,
                              void *result) {
  return gpu_scratch(scope, GPU_DEVICE, count, gpu_dtype_size(gpu_gram_type(job)), result);
}

static gpu_status rank_columns(gpu_scope *scope, gpu_shortlist_job *job) {
  const gpu_dtype type = gpu_gram_type(&job->all);
  const int64_t m = job->all.rows, n = job->all.columns;
  void *rows = NULL;
  GPU_TRY(new_numbers(scope, &job->all, n * job->newest, &rows));
  const gpu_gemm_factor a = {job->all.scaled, m, 0, GPU_ADJOINT};
  const gpu_gemm_factor q = {gpu_page_at(job->q, type, m, job->done - job->newest), m, 0,
                             GPU_AS_STORED};
  if (job->newest > 0)
    GPU_TRY(GPU_LAUNCH(scope, linalg->multiply_add,
                       &(gpu_gemm_job){type, n, job->newest, m, 1, a, q, rows, n, .alpha = 1}));
  gpu_array *ranks = NULL, *ranking = NULL;
  gpu_node *keys = NULL, *positions = NULL;
  GPU_TRY(gpu_matrix_new(scope, GPU_DEVICE, GPU_INT64, n, 1, &ranks));
  job->newest_rows = rows;
  job->ranks = ranks->data;
  GPU_TRY(run_stage(scope, job, GPU_SHORTLIST_RANK, n, job->newest + 1));
  GPU_TRY(gpu_node_of(scope, ranks, &keys));
  const int64_t limit = (int64_t)(UINT64_MAX / (gpu_last_place(&job->all) + 1)) + 1;
  GPU_TRY(gpu_sort_integers(scope, keys, limit, NULL, &positions));
  GPU_TRY(gpu_node_array(scope, positions, &ranking));
  job->ranking = ranking->data;
  return GPU_OK;
}

// Leaves in the listed columns what the steps so far have left of them.
static gpu_status project_listed(gpu_scope *scope, const gpu_shortlist_job *job) {
  const gpu_dtype type = gpu_gram_type(&job->all);
  const int64_t m = job->all.rows, count = job->listed.columns, done = job->done;
  void *const listed = job->listed.scaled, *r = NULL;
  GPU_TRY(new_numbers(scope, &job->all, done * count, &r));
  const gpu_gemm_factor q = {job->q, m, 0, GPU_AS_STORED}, adjoint = {job->q, m, 0, GPU_ADJOINT};
  const gpu_gemm_factor columns = {listed, m, 0, GPU_AS_STORED}, rows = {r, done, 0, GPU_AS_STORED};
  GPU_TRY(
      GPU_LAUNCH(scope, linalg->multiply_add,
                 &(gpu_gemm_job){type, done, count, m, 1, adjoint, columns, r, done, .alpha = 1}));
  return GPU_LAUNCH(scope, linalg->multiply_add,
                    &(gpu_gemm_job){type, m, count, done, 1, q, rows, listed, m, 0, -1, true});
}

// A step that is refused makes no bid.
static gpu_status take_steps(gpu_scope *scope, gpu_gram_job *listed, int most, int *taken) {
  unsigned long long bids[MOST_STEPS];
  listed->in_panel = (int)gpu_min(most, listed->panel_rows);
  GPU_TRY(gpu_start_gram(scope, listed));
  GPU_TRY(gpu_fill_panels(scope, listed));
  GPU_TRY(gpu_download(scope, bids, listed->bests + 1, listed->in_panel * sizeof *bids));
  for (*taken = 0; *taken < listed->in_panel && bids[*taken] != 0;)
    ++*taken;
  return GPU_OK;
}

static gpu_status run_round(gpu_scope *scope, gpu_shortlist_job *job) {
  const int m = job->all.rows;
  GPU_TRY(rank_columns(scope, job));
  GPU_TRY(run_stage(scope, job, GPU_SHORTLIST_GATHER, job->listed.columns, m));
  if (job->done > 0)
    GPU_TRY(project_listed(scope, job));
  GPU_TRY(take_steps(scope, &job->listed, m - job->done, &job->newest));
  GPU_TRY(run_stage(scope, job, GPU_SHORTLIST_EXTEND, m, (int64_t)job->newest * job->newest + 1));
  job->done += job->newest;
  return gpu_check_interrupt(scope);
}

static gpu_status allocate(gpu_scope *scope, gpu_shortlist_job *job) {
  gpu_gram_job *all = &job->all, *listed = &job->listed;
  const int64_t m = all->rows, count = listed->columns;
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, all->columns, sizeof *all->rests, &all->rests));
  GPU_TRY(new_numbers(scope, all, m * m, &job->q));
  GPU_TRY(new_numbers(scope, all, m * count, &listed->scaled));
  GPU_TRY(new_numbers(scope, all, listed->panel_rows * count, &listed->panel));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, count, sizeof *listed->sizes, &listed->sizes));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, count, sizeof *listed->wholes, &listed->wholes));
  return gpu_scratch(scope, GPU_DEVICE, 1, sizeof *listed->least_key, &listed->least_key);
}

gpu_status gpu_take_steps_by_shortlists(gpu_scope *scope, gpu_gram_job *all) {
  GPU_TRY(gpu_zeroed_scratch(scope, all->columns, sizeof *all->taken_at, &all->taken_at));
  gpu_shortlist_job job = {.all = *all, .listed = *all};
  // To the last step, a column that is not taken stays off the list, and another stays on it.
  job.listed.columns =
      (int)gpu_min(gpu_backend_of(scope)->pages->has_teams ? LISTED : LISTED_ON_CPU,
                   all->columns - all->rows - 1);
  job.listed.panel_rows = (int)gpu_min(job.listed.columns - 1, MOST_STEPS);
  job.listed.is_panel_turned = true;
  GPU_TRY(allocate(scope, &job));
  do {
    gpu_scope inner = gpu_scope_open(scope->context);
    const gpu_status status = run_round(&inner, &job);
    gpu_scope_close(&inner);
    GPU_TRY(status);
  } while (job.newest > 0 && job.done < all->rows);
  return GPU_OK;
}
