// The team kernel of math/linalg/sieve_job.h.
#include "math/linalg/sieve_job.h"

enum { TYPED(share) = GPU_SIEVE_STRETCH / GPU_THREADS };

// Runs over this thread's keys, which are neighbours so that they stay in order.
#define FOR_KEYS(k) GPU_UNROLLED for (int k = 0; (k) < GPU_REACH(TYPED(share), count); (k)++)

GPU_INLINE int TYPED(count_over)(const uint64_t *own, int count, uint64_t limit) {
  (void)count;
  int over = 0;
  FOR_KEYS(k) over += own[k] > limit;
  return over;
}

GPU_SCALAR uint64_t TYPED(greatest)(gpu_team *team, const uint64_t *own, int count,
                                    uint64_t limit) {
  (void)count;
  uint64_t greatest = 0;
  FOR_KEYS(k) greatest = own[k] <= limit && own[k] > greatest ? own[k] : greatest;
  return gpu_team_max(team, greatest);
}

// A limit that lets through all the keys, or nearly as many as there is room for. It is usually
// just under the greatest, so the search strides down from there before it bisects.
GPU_SCALAR uint64_t TYPED(find_limit)(gpu_team *team, const uint64_t *own, int count, int room) {
  uint64_t low = 0, high = TYPED(greatest)(team, own, count, UINT64_MAX);
  uint64_t limit = 0, stride = (uint64_t)1 << 48;
  for (;;) {
    const int over = gpu_team_sum(team, TYPED(count_over)(own, count, limit));
    if (over > room)
      low = limit;
    else if (limit > 0 && over < room - room / 8)
      high = limit;
    else
      return limit;
    const uint64_t half = (high - low) / 2;
    stride = stride < half / 2 ? 2 * stride : half;
    limit = high - stride;
  }
}

GPU_SCALAR void TYPED(run)(gpu_team *team, const gpu_sieve_job *job, int64_t item) {
  const int64_t page = item / job->stretches;
  const int first = (int)(item % job->stretches) * GPU_SIEVE_STRETCH + team->member * TYPED(share);
  const int count = (int)gpu_min(job->count - first, TYPED(share));
  uint64_t own[TYPED(share)], *const kept = job->kept + item * job->room;
  FOR_KEYS(k) own[k] = k < count ? job->keys[page * job->count + first + k] : 0;
  const uint64_t limit = TYPED(find_limit)(team, own, count, job->room);
  const int over = TYPED(count_over)(own, count, limit), filled = gpu_team_sum(team, over);
  int next = gpu_team_sum_before(team, over);
  FOR_KEYS(k) {
    if (own[k] > limit)
      kept[next++] = own[k];
  }
  GPU_FOR_SHARE(k, filled, job->room) kept[k] = 0;
  const uint64_t dropped = TYPED(greatest)(team, own, count, limit);
  if (team->member == 0)
    gpu_atomic_max(&job->dropped[page], dropped);
}
