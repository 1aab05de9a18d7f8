#include "linalg/pivoting/sieve.h"

#include "base/array.h"

#define TEAM_KERNEL sieve_keys
#define TEAM_BODY "math/linalg/sieve_body.h"
#define TEAM_JOB gpu_sieve_job
#define TEAM_SAMPLE .threads = 256
#define TEAM_TYPES TEAM_F64
#include "backend/team_kernel.h"

enum { THREADS = 256, USUAL_PASSES = 12 };

gpu_status gpu_sieve_keys(gpu_scope *scope, gpu_sieve sieve, const uint64_t **kept) {
  gpu_sieve_job job = {sieve.count, .room = sieve.room, sieve.keys, .dropped = sieve.dropped};
  do {
    job.stretches = (int)gpu_ceil_div(job.count, GPU_SIEVE_STRETCH);
    const gpu_teams teams = {GPU_DOUBLE, (int64_t)job.stretches * sieve.pages,
                             (int64_t)USUAL_PASSES * GPU_SIEVE_STRETCH, .shape = {THREADS}};
    GPU_TRY(gpu_scratch(scope, GPU_DEVICE, teams.count * job.room, sizeof *job.kept, &job.kept));
    GPU_TRY(GPU_RUN_TEAMS(scope, teams, &job));
    job.keys = job.kept;
    job.count = job.stretches * job.room;
  } while (job.stretches > 1);
  *kept = job.kept;
  return GPU_OK;
}
