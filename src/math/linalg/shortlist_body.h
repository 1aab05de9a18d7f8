// The team kernel of math/linalg/shortlist_job.h.
#include "math/linalg/reflectors.h"
#include "math/linalg/shortlist_job.h"

// Without the bits of a place, and rounded down.
GPU_INLINE uint64_t TYPED(length_of)(const gpu_gram_job *all, int64_t c) {
  const uint64_t last = gpu_last_place(all);
  return TYPED(pivot_key)(gpu_bid_of(all, c, all->rests[c]), all->sizes[c], (int)last, last) -
         (last + 1);
}

GPU_SCALAR void TYPED(rank)(const gpu_shortlist_job *job, int64_t c) {
  const gpu_gram_job *all = &job->all;
  R spent = 0;
  GPU_UNROLL(8)
  for (int t = 0; t < job->newest; t++)
    spent = TYPED(add_square)(spent, ((const T *)job->newest_rows)[t * (int64_t)all->columns + c]);
  all->rests[c] = (job->done > 0 ? all->rests[c] : all->wholes[c]) - spent;
  const uint64_t places = gpu_last_place(all) + 1;
  job->ranks[c] =
      (int64_t)(~(all->taken_at[c] > 0 ? 0 : TYPED(length_of)(all, c) + places) / places);
}

GPU_SCALAR void TYPED(gather)(gpu_team *team, const gpu_shortlist_job *job, int64_t k) {
  const gpu_gram_job *all = &job->all, *listed = &job->listed;
  const int64_t c = job->ranking[k];
  const T *from = (const T *)all->scaled + c * all->rows;
  T *const to = (T *)listed->scaled + k * all->rows;
  GPU_FOR_SHARE(i, 0, all->rows) to[i] = from[i];
  if (team->member > 0)
    return;
  listed->sizes[k] = all->sizes[c];
  listed->wholes[k] = all->wholes[c];
  if (k == 0)
    *listed->least_key = TYPED(length_of)(all, job->ranking[listed->columns]);
}

// Gives row i of Q the columns of the newest steps. The first rows also note a pivot each.
GPU_SCALAR void TYPED(extend)(const gpu_shortlist_job *job, int i) {
  const gpu_gram_job *listed = &job->listed;
  const int64_t m = listed->rows;
  T *const q = (T *)job->q + job->done * m + i;
  for (int t = 0; t < job->newest; t++) {
    const int pivot = gpu_pivot_of(listed, listed->bests[t]);
    const T *const along = (const T *)listed->panel + pivot;
    T x = ((const T *)listed->scaled)[pivot * m + i];
    GPU_UNROLL(8)
    for (int s = 0; s < t; s++)
      x = TYPED(less)(x, gpu_conj(along[s * listed->columns]), q[s * m]);
    q[t * m] = TYPED(scaled)(x, gpu_inverse_length(listed, pivot));
    if (i == t)
      job->all.taken_at[job->ranking[pivot]] = job->done + t + 1;
  }
}

GPU_SCALAR void TYPED(run)(gpu_team *team, const gpu_shortlist_job *job, int64_t item) {
  if (job->stage == GPU_SHORTLIST_GATHER)
    TYPED(gather)(team, job, item);
  else if (job->stage == GPU_SHORTLIST_RANK)
    TYPED(rank)(job, item);
  else
    TYPED(extend)(job, (int)item);
}
