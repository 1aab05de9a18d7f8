#include "linalg/reflection.h"

#include "backend/pages_steps.h"
#include "linalg/pages.h"
#include "runtime/launch.h"

#define TEAM_KERNEL reflect_pages
#define TEAM_BODY "math/linalg/reflection_body.h"
#define TEAM_JOB gpu_reflection_job
#define TEAM_SAMPLE 64, .fixed = {2, 12, true}
#include "backend/team_kernel.h"

// The registers that a thread can give to its part of a column, and the most threads with so many.
enum { MOST_HELD_BYTES = 288, LARGEST_TEAM = 576 };
enum { FEW_HELD_BYTES = 176, LARGEST_LIGHT_TEAM = 704 };
// On the CPU, larger pages are quicker a column at a time.
enum { LARGEST_CPU_SIDE = 24 };
enum { MANY_PAGES = 512 };
// What a step costs a thread besides its elements, in elements.
enum { STEP_COST = 12 };

static gpu_reflection_job part_of(const gpu_reflection_job *job, int64_t first, int64_t count) {
  gpu_reflection_job part = *job;
  gpu_qr_job *qr = &part.qr;
  const int64_t m = qr->rows, n = qr->columns;
  const gpu_dtype p_type = gpu_type_of_p(qr->type, job->p_is_matrix);
  qr->pages = count;
  qr->a = gpu_page_at(qr->a, qr->type, m * n, first);
  qr->q = gpu_page_at(qr->q, qr->type, m * qr->r_rows, first);
  qr->r = gpu_page_at(qr->r, qr->type, qr->r_rows * n, first);
  part.p = gpu_page_at(job->p, p_type, job->p_is_matrix ? n * n : n, first);
  return part;
}

gpu_status gpu_pivot_by_parts(gpu_scope *scope, const gpu_reflection_job *job, int64_t at_once,
                              gpu_pivoting_method method) {
  for (int64_t first = 0; first < job->qr.pages; first += at_once) {
    const gpu_reflection_job part = part_of(job, first, gpu_min(at_once, job->qr.pages - first));
    gpu_scope inner = gpu_scope_open(scope->context);
    const gpu_status status = method(&inner, &part);
    gpu_scope_close(&inner);
    GPU_TRY(status);
  }
  return GPU_OK;
}

static int64_t widest_of(const gpu_qr_job *job) {
  return gpu_max(job->columns, job->q ? job->r_rows : 0);
}

static int held_by(int64_t rows, int lanes) {
  return (int)gpu_ceil_div(rows, (int64_t)lanes * GPU_HELD_RUN) * GPU_HELD_RUN;
}

// The cheapest team, or one of no threads.
static gpu_team_shape team_for(gpu_scope *scope, const gpu_qr_job *job) {
  const int64_t widest = widest_of(job), size = (int64_t)gpu_dtype_size(job->type);
  gpu_team_shape best = {0};
  if (job->rows == 0 || job->columns == 0 || widest > LARGEST_TEAM ||
      job->rows > 32 * (int64_t)GPU_MOST_HELD)
    return best;
  if (!gpu_backend_of(scope)->pages->has_teams)
    return gpu_max(job->rows, widest) > LARGEST_CPU_SIDE
               ? best
               : (gpu_team_shape){1, .fixed = {1, held_by(job->rows, 1)}};
  int64_t least = INT64_MAX;
  for (int lanes = 1; lanes <= 32; lanes *= 2) {
    const int held = held_by(job->rows, lanes), threads = gpu_team_of(widest * lanes);
    const int64_t cost = threads * (gpu_ceil_div(job->rows, lanes) + STEP_COST);
    if (held <= gpu_min(MOST_HELD_BYTES / size + (size > 8 ? 2 : 0), GPU_MOST_HELD) &&
        threads <= (held * size <= FEW_HELD_BYTES ? LARGEST_LIGHT_TEAM : LARGEST_TEAM) &&
        cost < least) {
      best = (gpu_team_shape){threads, .fixed = {lanes, held}};
      least = cost;
    }
  }
  return best;
}

bool gpu_team_holds_page(gpu_scope *scope, const gpu_qr_job *job) {
  return team_for(scope, job).threads > 0;
}

// A kernel that fits one size exactly, and gives the same bits. A team waits for one thread at each
// step, so a multiprocessor should have room for a second.
static gpu_team_shape exact_team(const gpu_qr_job *job, gpu_team_shape shape) {
  enum { EIGHT_WARPS = 256, TWELVE_WARPS = 384, MOST_BYTES_FOR_TWO = 192 };
  enum { SMALL_TEAM = 4, MOST_FOR_SMALL_TEAM = 12 };
  shape.fixed[1] = (int)gpu_ceil_div(job->rows, shape.fixed[0]);
  if (shape.threads > EIGHT_WARPS && shape.threads <= TWELVE_WARPS &&
      shape.fixed[1] * gpu_dtype_size(job->type) <= MOST_BYTES_FOR_TWO)
    shape.fewest_blocks = 2;
  // With a thread for each of five columns, three of a team's eight would be idle.
  if (shape.fixed[0] == 1 && shape.threads > SMALL_TEAM && !gpu_is_complex(job->type) &&
      gpu_max(job->rows, widest_of(job)) <= MOST_FOR_SMALL_TEAM) {
    shape.threads = SMALL_TEAM;
    shape.owned = (int)gpu_ceil_div(widest_of(job), SMALL_TEAM);
  }
  shape.fixed[3] = job->rows == job->columns ? (int)job->rows : 0;
  return shape;
}

gpu_status gpu_reflect_pages(gpu_scope *scope, const gpu_reflection_job *job) {
  const gpu_qr_job *qr = &job->qr;
  const size_t size = gpu_dtype_size(qr->type);
  gpu_team_shape shape = team_for(scope, qr);
  shape.fixed[2] = job->p != NULL;
  // Few sizes come here without pivoting, so each can afford a kernel.
  if ((!job->p || qr->all_pages >= MANY_PAGES) && shape.threads > 1)
    shape = exact_team(qr, shape);
  const gpu_teams teams = {
      qr->type,
      qr->pages,
      .work = 4 * qr->rows * qr->columns * widest_of(qr),
      .shape = shape,
      .near_bytes = qr->columns * (size + 2 * size / gpu_reals(qr->type, 1) + sizeof(int)),
      .workspace_bytes =
          size * widest_of(qr) * shape.fixed[0] * gpu_segment_length(shape.fixed[1], size)};
  return GPU_RUN_TEAMS(scope, teams, job);
}
