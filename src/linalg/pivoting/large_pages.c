#include "backend/pages_steps.h"
#include "linalg/pages.h"
#include "linalg/reflection.h"
#include "runtime/launch.h"

#define TEAM_KERNEL pivot_large_pages
#define TEAM_BODY "math/linalg/pivoting_body.h"
#define TEAM_JOB gpu_reflection_job
#define TEAM_SAMPLE 512, .fixed = {16, 6, 3}
#include "backend/team_kernel.h"

enum { WARP = 32, ALL_BANKS_BYTES = 128 };
// The bytes of a column in one thread, up to which the registers allow a team of 1024, 512 and 384.
enum { FEW_BYTES = 48, MORE_BYTES = 144, MOST_BYTES = 208 };

static int64_t list_bytes(const gpu_qr_job *qr) {
  const int64_t size = (int64_t)gpu_dtype_size(qr->type), real_size = size / gpu_reals(qr->type, 1);
  return gpu_min(qr->rows, qr->columns) * (size + real_size) +
         qr->columns * (2 * real_size + (int64_t)sizeof(int));
}

static int64_t near_rows(gpu_scope *scope, const gpu_qr_job *qr) {
  return (gpu_backend_of(scope)->pages->near_bytes(scope) - list_bytes(qr)) /
         (qr->columns * (int64_t)gpu_dtype_size(qr->type));
}

// Each lane more costs the sums of a column a round of shuffles.
static int lanes_for(const gpu_qr_job *qr) {
  const int64_t size = (int64_t)gpu_dtype_size(qr->type);
  const int64_t fewest = gpu_ceil_div(qr->rows, MOST_BYTES / size);
  return (int)gpu_min(gpu_ceil_power_of_two(fewest), WARP);
}

bool gpu_page_is_mostly_near(gpu_scope *scope, const gpu_qr_job *job) {
  enum { LEAST_PERCENT = 45 };
  return job->columns > 0 && near_rows(scope, job) * 100 >= job->rows * LEAST_PERCENT;
}

bool gpu_suits_large_pages(gpu_scope *scope, const gpu_qr_job *job) {
  const int64_t m = job->rows, n = job->columns;
  if (gpu_min(m, n) == 0 || m > GPU_TALLEST_PASSING_COLUMN)
    return false;
  if (gpu_suits_teams(scope, gpu_max(m, n), job->all_pages))
    return true;
  const bool are_many =
      job->all_pages > GPU_FEW_LARGE_PAGES && gpu_backend_of(scope)->pages->has_teams;
  return n > m && (are_many ? near_rows(scope, job) > 0
                            : job->all_pages > 2 && gpu_page_is_mostly_near(scope, job));
}

gpu_status gpu_pivot_large_pages(gpu_scope *scope, const gpu_reflection_job *job) {
  const gpu_qr_job *qr = &job->qr;
  const int64_t m = qr->rows, n = qr->columns, size = (int64_t)gpu_dtype_size(qr->type);
  const int lanes = gpu_backend_of(scope)->pages->has_teams ? lanes_for(qr) : 1;
  const int held = (int)gpu_ceil_div(m, lanes);
  // With an odd count, the columns that a warp takes together fall on different banks.
  const int odd = lanes * size < ALL_BANKS_BYTES;
  const int64_t room = near_rows(scope, qr) / lanes;
  const int held_near = (int)gpu_max(gpu_min(held | odd, room - (odd && room % 2 == 0)), 0);
  const int threads = held * size <= FEW_BYTES    ? 1024
                      : held * size <= MORE_BYTES ? 512
                      : held * size <= MOST_BYTES ? 384
                                                  : 256;
  const gpu_teams teams = {qr->type,
                           qr->pages,
                           .work = 4 * m * n * gpu_max(gpu_min(m, n), qr->r_rows),
                           .shape = {threads, .fixed = {lanes, held, held_near}},
                           .near_bytes = n * size * held_near * lanes + list_bytes(qr),
                           .workspace_bytes = gpu_max(held - held_near, 0) * lanes * n * size};
  return GPU_RUN_TEAMS(scope, teams, job);
}
