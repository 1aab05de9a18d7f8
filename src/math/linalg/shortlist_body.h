// The team kernel of math/linalg/shortlist_job.h.
#include "math/linalg/reflectors.h"
#include "math/linalg/shortlist_job.h"

#define A_IS_SINGLE GPU_FIXED(0)
#define RUN 8

// An element of Q while it is worked out.
typedef struct {
  T x;
  R scale;
  int pivot;
} TYPED(unknown);

GPU_SCALAR void TYPED(rank)(gpu_team *team, const gpu_shortlist_job *job, int64_t page, int c) {
  const gpu_gram_job *all = &job->all;
  const int64_t n = all->columns, line = page * n + c, first = page * n * job->newest + c;
  const R scale = 1 / all->sizes[line];
  R spent = 0;
  GPU_UNROLL(8)
  for (int t = 0; t < job->newest; t++)
    spent = TYPED(add_square)(
        spent, TYPED(scaled)(TYPED(widened)(A_IS_SINGLE, job->newest_rows, first + t * n), scale));
  const R rest = all->rests[line] =
      (job->newest == 0 ? all->wholes[line] : all->rests[line]) - spent;
  job->keys[line] = all->taken_at[line] > 0 || c < gpu_settled_in(all->settled, page)
                        ? 0
                        : TYPED(pivot_key)(gpu_bid_of(all, rest, all->wholes[line]),
                                           all->sizes[line], c, gpu_last_place(all));
  if (c == 0)
    job->listed.least_keys[page] = 0;
}

// An empty place on the list gets a column of zeros. It comes last, so it loses every tie.
GPU_SCALAR void TYPED(gather)(gpu_team *team, const gpu_shortlist_job *job, int64_t page, int k) {
  const gpu_gram_job *all = &job->all, *listed = &job->listed;
  const int64_t place = page * listed->columns + k;
  const bool is_filled = job->list[place] != 0;
  const int64_t line = page * all->columns + (is_filled ? gpu_pivot_of(all, job->list[place]) : 0);
  const R scale = is_filled ? 1 / all->sizes[line] : 1;
  T *const to = (T *)listed->scaled + place * all->rows;
  const int settled = gpu_settled_in(all->settled, page);
  // A run of loads is in flight before the first store.
  for (int i = team->member; i < all->rows; i += RUN * GPU_THREADS) {
    T run[RUN];
    FOR_RUN(r) {
      const int row = i + r * GPU_THREADS;
      run[r] = is_filled && row >= settled && row < all->rows
                   ? TYPED(widened)(A_IS_SINGLE, all->a, line * all->rows + row)
                   : TYPED(of_real)(0);
    }
    FOR_RUN(r) {
      if (i + r * GPU_THREADS < all->rows)
        to[i + r * GPU_THREADS] = TYPED(scaled)(run[r], scale);
    }
  }
  if (team->member > 0)
    return;
  listed->sizes[place] = is_filled ? all->sizes[line] : 1;
  listed->wholes[place] = is_filled ? all->wholes[line] : 0;
  // The length of the longest column off the list, without the bits of its place.
  const uint64_t places = gpu_last_place(all) + 1;
  if (k == 0 && listed->least_keys[page] > 0)
    listed->least_keys[page] = listed->least_keys[page] / places * places - places;
}

// Gives row i of Q the columns of the newest steps, by substitution. Row 0 also notes the steps.
GPU_SCALAR void TYPED(extend)(gpu_team *team, const gpu_shortlist_job *job, int64_t page, int i) {
  const gpu_gram_job *all = &job->all, *listed = &job->listed;
  const int64_t m = all->rows, first = page * listed->columns;
  const int done = all->taken[page], newest = (int)gpu_min(listed->taken[page], m - done);
  const T *const panel = (const T *)listed->panel + first * listed->panel_rows;
  TYPED(unknown) *const row = (TYPED(unknown) *)team->near;
  GPU_FOR_SHARE(t, 0, newest) {
    const int pivot = row[t].pivot = gpu_pivot_of(listed, listed->bests[t * listed->pages + page]);
    row[t].x = ((const T *)listed->scaled)[(first + pivot) * m + i];
    row[t].scale = gpu_inverse_length(listed->rests[first + pivot]);
    if (i == 0)
      all->taken_at[page * all->columns + gpu_pivot_of(all, job->list[first + pivot])] =
          done + t + 1;
  }
  for (int s = 0; s < newest; s++) {
    gpu_team_sync(team);
    const T known = TYPED(scaled)(row[s].x, row[s].scale);
    GPU_FOR_SHARE(t, s + 1, newest)
    row[t].x = TYPED(less)(row[t].x, gpu_conj(panel[s * listed->columns + row[t].pivot]), known);
  }
  GPU_FOR_SHARE(t, 0, job->newest) {
    const T x = t < newest ? TYPED(scaled)(row[t].x, row[t].scale) : TYPED(of_real)(0);
    const gpu_element element = {gpu_re(x), gpu_im(x), 0};
    gpu_store_element(gpu_float_type(A_IS_SINGLE, IS_COMPLEX), job->newest_q,
                      (page * listed->panel_rows + t) * m + i, element);
    if (t < newest)
      ((T *)job->q)[(page * m + done + t) * m + i] = x;
  }
  if (i == 0 && team->member == 0)
    job->taken[page] = done + newest;
}

GPU_SCALAR void TYPED(run)(gpu_team *team, const gpu_shortlist_job *job, int64_t item) {
  const int in_page = gpu_items_in_page(job);
  const int page = (int)item / in_page, k = (int)item % in_page;
  if (job->stage == GPU_SHORTLIST_GATHER)
    TYPED(gather)(team, job, page, k);
  else if (job->stage == GPU_SHORTLIST_RANK)
    TYPED(rank)(team, job, page, k);
  else
    TYPED(extend)(team, job, page, k);
}
