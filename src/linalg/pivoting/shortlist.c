#include "linalg/pivoting/shortlist.h"

#include <string.h>

#include "backend/linalg_steps.h"
#include "backend/pages_steps.h"
#include "linalg/pivoting/sieve.h"
#include "runtime/device.h"
#include "runtime/launch.h"
#include "runtime/transfer.h"

#define TEAM_KERNEL pivot_shortlist
#define TEAM_BODY "math/linalg/shortlist_body.h"
#define TEAM_JOB gpu_shortlist_job
#define TEAM_SAMPLE .threads = 32
#define TEAM_TYPES (TEAM_F64 | TEAM_C64)
#include "backend/team_kernel.h"

enum {
  SHORTEST_LIST = 64,
  LONGEST_LIST = 512,
  MOST_STEPS = 96,
  UNKNOWN_BYTES = sizeof(unknown_in_c64)
};

// On the host: the steps that each page has taken, and the fewest and most of them.
typedef struct {
  int *taken;
  int fewest, most;
} progress;

static gpu_status run_stage(gpu_scope *scope, gpu_shortlist_job *job, gpu_shortlist_stage stage,
                            int64_t work) {
  job->stage = stage;
  const gpu_teams teams = {
      gpu_gram_type(&job->all), (int64_t)gpu_items_in_page(job) * job->all.pages, work,
      .shape = {stage == GPU_SHORTLIST_RANK ? 1 : 32, .fixed = {gpu_is_single(job->all.type)}},
      .near_bytes = stage == GPU_SHORTLIST_EXTEND ? job->newest * UNKNOWN_BYTES : 0};
  return GPU_RUN_TEAMS(scope, teams, job);
}

static gpu_status draw_up_list(gpu_scope *scope, gpu_shortlist_job *job) {
  const gpu_gram_job *all = &job->all;
  const int64_t m = all->rows, n = all->columns, count = n * job->newest;
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, count * all->pages, gpu_dtype_size(all->type),
                      &job->newest_rows));
  const gpu_gemm_factor a = {all->a, m, m * n, GPU_ADJOINT};
  const gpu_gemm_factor q = {job->newest_q, m, m * job->listed.panel_rows, GPU_AS_STORED};
  if (job->newest > 0)
    GPU_TRY(GPU_LAUNCH(scope, linalg->multiply_add,
                       &(gpu_gemm_job){all->type, n, job->newest, m, all->pages, a, q,
                                       job->newest_rows, n, count, .alpha = 1}));
  GPU_TRY(run_stage(scope, job, GPU_SHORTLIST_RANK, job->newest + 1));
  const gpu_sieve sieve = {all->columns, all->pages, job->listed.columns, job->keys,
                           job->listed.least_keys};
  GPU_TRY(gpu_sieve_keys(scope, sieve, &job->list));
  return run_stage(scope, job, GPU_SHORTLIST_GATHER, m);
}

// Leaves in the listed columns what so many steps have left of them.
static gpu_status project_listed(gpu_scope *scope, const gpu_shortlist_job *job, int64_t steps) {
  const gpu_dtype type = gpu_gram_type(&job->all);
  const int64_t m = job->all.rows, pages = job->all.pages, count = job->listed.columns;
  void *const listed = job->listed.scaled, *r = NULL;
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, steps * count * pages, gpu_dtype_size(type), &r));
  const gpu_gemm_factor q = {job->q, m, m * m, GPU_AS_STORED},
                        adjoint = {job->q, m, m * m, GPU_ADJOINT};
  const gpu_gemm_factor columns = {listed, m, m * count, GPU_AS_STORED},
                        rows = {r, steps, steps * count, GPU_AS_STORED};
  GPU_TRY(GPU_LAUNCH(scope, linalg->multiply_add,
                     &(gpu_gemm_job){type, steps, count, m, pages, adjoint, columns, r, steps,
                                     steps * count, .alpha = 1}));
  return GPU_LAUNCH(
      scope, linalg->multiply_add,
      &(gpu_gemm_job){type, m, count, steps, pages, q, rows, listed, m, m * count, -1, true});
}

static gpu_status note_steps(gpu_scope *scope, gpu_shortlist_job *job, progress *done) {
  const int m = job->all.rows, pages = job->all.pages;
  int *newest = NULL;
  GPU_TRY(gpu_scratch(scope, GPU_HOST, pages, sizeof *newest, &newest));
  GPU_TRY(gpu_download(scope, newest, job->listed.taken, pages * sizeof *newest));
  job->newest = 0;
  done->fewest = m;
  for (int page = 0; page < pages; page++) {
    const int taken = (int)gpu_min(done->taken[page] + newest[page], m);
    job->newest = (int)gpu_max(job->newest, taken - done->taken[page]);
    done->fewest = (int)gpu_min(done->fewest, taken);
    done->most = (int)gpu_max(done->most, taken);
    done->taken[page] = taken;
  }
  return GPU_OK;
}

static gpu_status run_round(gpu_scope *scope, gpu_shortlist_job *job, progress *done) {
  gpu_gram_job *listed = &job->listed;
  GPU_TRY(draw_up_list(scope, job));
  if (done->most > 0)
    GPU_TRY(project_listed(scope, job, done->most));
  listed->in_panel = (int)gpu_min(listed->rows - done->fewest, listed->panel_rows);
  GPU_TRY(gpu_start_gram(scope, listed));
  GPU_TRY(gpu_fill_panels(scope, listed));
  GPU_TRY(note_steps(scope, job, done));
  GPU_TRY(run_stage(scope, job, GPU_SHORTLIST_EXTEND, (int64_t)job->newest * job->newest + 1));
  int *const earlier = job->all.taken;
  job->all.taken = job->taken;
  job->taken = earlier;
  return gpu_check_interrupt(scope);
}

// A longer list lasts for more steps. A round should move less for it than for the page, unless it
// is too little to matter.
static int list_length(gpu_scope *scope, const gpu_gram_job *all) {
  enum { PASSES_OVER_LIST = 5, FEW_ELEMENTS = 1 << 22 };
  const int64_t m = all->rows;
  const int64_t few = gpu_backend_of(scope)->pages->has_teams ? FEW_ELEMENTS / all->pages : 0;
  const int64_t most = gpu_max(m * all->columns / 2, few);
  int length = LONGEST_LIST;
  while (length > SHORTEST_LIST && length * (PASSES_OVER_LIST * m + length) > most)
    length /= 2;
  return length;
}

static gpu_status allocate(gpu_scope *scope, gpu_shortlist_job *job) {
  gpu_gram_job *all = &job->all, *listed = &job->listed;
  const int64_t m = all->rows, pages = all->pages;
  const int64_t lines = all->columns * pages, places = listed->columns * pages;
  const size_t size = gpu_dtype_size(gpu_gram_type(all));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, lines, sizeof *all->rests, &all->rests));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, lines, sizeof *job->keys, &job->keys));
  GPU_TRY(gpu_zeroed_scratch(scope, lines, sizeof *all->taken_at, &all->taken_at));
  GPU_TRY(gpu_zeroed_scratch(scope, pages, sizeof *all->taken, &all->taken));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, pages, sizeof *job->taken, &job->taken));
  GPU_TRY(gpu_zeroed_scratch(scope, m * m * pages, size, &job->q));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, m * listed->panel_rows * pages, gpu_dtype_size(all->type),
                      &job->newest_q));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, m * places, size, &listed->scaled));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, listed->panel_rows * places, size, &listed->panel));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, places, sizeof *listed->sizes, &listed->sizes));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, places, sizeof *listed->wholes, &listed->wholes));
  return gpu_scratch(scope, GPU_DEVICE, pages, sizeof *listed->least_keys, &listed->least_keys);
}

gpu_status gpu_take_steps_by_shortlists(gpu_scope *scope, gpu_gram_job *all) {
  gpu_shortlist_job job = {.all = *all, .listed = *all};
  job.listed.columns = list_length(scope, all);
  // So the steps of a round cannot use up the columns on its list.
  job.listed.panel_rows = (int)gpu_min(gpu_min(job.listed.columns / 2, MOST_STEPS), all->rows);
  job.listed.is_panel_turned = true;
  job.listed.settled = NULL;
  GPU_TRY(allocate(scope, &job));
  progress done = {0};
  GPU_TRY(gpu_scratch(scope, GPU_HOST, all->pages, sizeof *done.taken, &done.taken));
  memset(done.taken, 0, all->pages * sizeof *done.taken);
  do {
    gpu_scope inner = gpu_scope_open(scope->context);
    const gpu_status status = run_round(&inner, &job, &done);
    gpu_scope_close(&inner);
    GPU_TRY(status);
  } while (job.newest > 0 && done.fewest < all->rows);
  *all = job.all;
  return GPU_OK;
}
