// The team kernel of math/linalg/pivot_steps_job.h.
//
// A team that has reflected its column measures it, and bids for the next step. Every team of that
// step makes the winner's reflector for itself, so no launch is spent on the choice.
#include "math/linalg/pivot_steps_job.h"
#include "math/linalg/reflectors.h"

// The loads that a thread has in flight.
#define RUN 8
// Runs over the first of each run of this thread's rows.
#define FOR_RUNS(first, from)                                                                      \
  GPU_UNROLL(1) for (int first = (from) + team->member; (first) < p.m; (first) += RUN * GPU_THREADS)

typedef struct {
  int m, n, steps;
  T *work, *gaps;
  R *rests, *sizes, *diagonal;
  int *origins;
  unsigned long long *bests;
} TYPED(sheet);

GPU_INLINE T *TYPED(column)(TYPED(sheet) p, int c) {
  return p.work + (int64_t)c * p.m;
}

GPU_INLINE int *TYPED(origins_before)(TYPED(sheet) p, int step) {
  return p.origins + step % 2 * (int64_t)p.n;
}

GPU_INLINE uint64_t TYPED(last_place)(TYPED(sheet) p) {
  return (uint64_t)gpu_ceil_power_of_two(p.n) - 1;
}

GPU_INLINE void TYPED(fetch)(TYPED(sheet) p, const T *column, int first, T *run) {
  if (first + (RUN - 1) * GPU_THREADS < p.m) {
    FOR_RUN(r) run[r] = column[first + r * GPU_THREADS];
    return;
  }
  FOR_RUN(r) {
    const int i = first + r * GPU_THREADS;
    run[r] = i < p.m ? column[i] : TYPED(of_real)(0);
  }
}

GPU_INLINE void TYPED(keep)(TYPED(sheet) p, const T *run, int first, T *column) {
  if (first + (RUN - 1) * GPU_THREADS < p.m) {
    FOR_RUN(r) column[first + r * GPU_THREADS] = run[r];
    return;
  }
  FOR_RUN(r) {
    if (first + r * GPU_THREADS < p.m)
      column[first + r * GPU_THREADS] = run[r];
  }
}

// Writes x - amount * u into column c from the row of a step on, and bids with it for that step.
GPU_SCALAR void TYPED(update)(gpu_team *team, TYPED(sheet) p, const T *x, T amount, const T *u,
                              int step, int c, int place) {
  const R size = p.sizes[c];
  T *const column = TYPED(column)(p, c), head = TYPED(of_real)(0);
  R rests[RUN] = {0}, rest = 0;
  FOR_RUNS(first, step) {
    T own[RUN], along[RUN];
    TYPED(fetch)(p, x, first, own);
    TYPED(fetch)(p, u, first, along);
    FOR_RUN(r) own[r] = TYPED(less)(own[r], amount, along[r]);
    TYPED(keep)(p, own, first, column);
    if (first == step) {
      head = own[0];
      own[0] = TYPED(of_real)(0);
    }
    FOR_RUN(r) rests[r] = TYPED(add_square)(rests[r], own[r]);
  }
  FOR_RUN(r) rest += rests[r];
  rest = gpu_team_sum(team, rest);
  if (team->member > 0)
    return;
  p.rests[c] = rest;
  TYPED(origins_before)(p, step)[place] = c;
  gpu_atomic_max(&p.bests[step], TYPED(pivot_key)(TYPED(add_square)(rest, head), size, place,
                                                  TYPED(last_place)(p)));
}

GPU_SCALAR void TYPED(load)(gpu_team *team, TYPED(sheet) p, const T *x, int c) {
  T *const column = TYPED(column)(p, c);
  unsigned bits = 0;
  GPU_FOR_SHARE(i, 0, p.m) bits = TYPED(raise_bits)(bits, x[i]);
  const R size = TYPED(binade)(TYPED(of_leading_bits)(gpu_team_max(team, bits))), scale = 1 / size;
  GPU_FOR_SHARE(i, 0, p.m) column[i] = TYPED(scaled)(x[i], scale);
  if (team->member == 0)
    p.sizes[c] = size;
  gpu_team_sync(team);
  TYPED(update)(team, p, column, TYPED(of_real)(0), column, 0, c, c);
}

GPU_SCALAR void TYPED(step)(gpu_team *team, TYPED(sheet) p, int j, int place) {
  const uint64_t last = TYPED(last_place)(p);
  const int *origins = TYPED(origins_before)(p, j);
  const int chosen = (int)(last - (p.bests[j] & last)), pivot = origins[chosen];
  const int c = origins[place == chosen ? j : place];
  const T *u = TYPED(column)(p, pivot), alpha = u[j];
  const R rest = p.rests[pivot];
  T weight;
  R diagonal = 0;
  if (place == j) {
    if (team->member > 0)
      return;
    p.gaps[j] = TYPED(make_reflector)(alpha, rest, &weight, &p.diagonal[j]);
    TYPED(origins_before)(p, j + 1)[j] = pivot;
    return;
  }
  T *const x = TYPED(column)(p, c), dots[RUN];
  const T top = x[j];
  FOR_RUN(r) dots[r] = TYPED(of_real)(0);
  FOR_RUNS(first, j + 1) {
    T own[RUN], along[RUN];
    TYPED(fetch)(p, x, first, own);
    TYPED(fetch)(p, u, first, along);
    FOR_RUN(r) dots[r] = TYPED(more)(dots[r], gpu_conj(along[r]), own[r]);
  }
  const T gap = TYPED(make_reflector)(alpha, rest, &weight, &diagonal);
  T dot = TYPED(of_real)(0);
  FOR_RUN(r) dot = gpu_plus(dot, dots[r]);
  const R re = gpu_team_sum(team, gpu_re(dot));
  dot = GPU_NUMBER(re, IS_COMPLEX ? gpu_team_sum(team, gpu_im(dot)) : 0);
  const T amount = TYPED(times)(gpu_conj(weight), TYPED(more)(dot, gpu_conj(gap), top));
  if (team->member == 0)
    x[j] = TYPED(less)(top, amount, gap);
  TYPED(update)(team, p, x, amount, u, j + 1, c, place);
}

// The reflectors V of a panel make I - V / S * V'. Above its diagonal S is V'*V, and on it S has
// 1 / tau. The triangle gets what must be added to V'*V for that.
GPU_SCALAR void TYPED(store_reflector)(gpu_team *team, TYPED(sheet) p, const T *u, int j, T *v,
                                       T *triangle) {
  const T gap = p.gaps[j], zero = TYPED(of_real)(0), one = TYPED(of_real)(1);
  const bool reflects = TYPED(size)(gap) != 0;
  const T scale = reflects ? TYPED(quotient)(one, gap) : zero;
  GPU_FOR_SHARE(i, 0, p.m)
  v[i] = i < j || !reflects ? zero : i == j ? one : TYPED(times)(u[i], scale);
  const T added = reflects ? TYPED(scaled)(gpu_conj(scale), p.diagonal[j]) : one;
  GPU_FOR_SHARE(i, 0, GPU_REFLECTORS_IN_PANEL)
  triangle[i] = i == j % GPU_REFLECTORS_IN_PANEL ? added : zero;
}

// Q starts as the identity, with the signs that were taken out of R.
GPU_SCALAR void TYPED(store)(gpu_team *team, TYPED(sheet) p, const gpu_pivot_steps_job *job,
                             int64_t page, int place) {
  const gpu_qr_job *qr = &job->whole.qr;
  if (place < qr->r_rows) {
    T *const q = (T *)qr->q + (page * qr->r_rows + place) * p.m;
    const R one = place < p.steps && p.diagonal[place] < 0 ? -1 : 1;
    GPU_FOR_SHARE(i, 0, p.m) q[i] = TYPED(of_real)(i == place ? one : 0);
  }
  if (place >= p.n)
    return;
  const int c = TYPED(origins_before)(p, place < p.steps ? place + 1 : p.steps)[place];
  const int64_t line = page * p.n + place, reflector = page * p.steps + place;
  const T *x = TYPED(column)(p, c);
  T *const r = (T *)qr->r + line * qr->r_rows;
  GPU_FOR_SHARE(i, 0, qr->r_rows)
  r[i] = i > place ? TYPED(of_real)(0)
                   : TYPED(element_of_r)(x[i], i == place, p.diagonal[i], p.sizes[c]);
  if (job->whole.p_is_matrix) {
    GPU_FOR_SHARE(i, 0, p.n)((double *)job->whole.p)[line * p.n + i] = i == c;
  } else if (team->member == 0) {
    ((R *)job->whole.p)[line] = (R)(c + 1);
  }
  if (place < p.steps)
    TYPED(store_reflector)
  (team, p, x, place, (T *)job->reflectors + reflector * p.m,
   (T *)job->triangles + reflector * GPU_REFLECTORS_IN_PANEL);
}

GPU_SCALAR void TYPED(run)(gpu_team *team, const gpu_pivot_steps_job *job, int64_t item) {
  const gpu_qr_job *qr = &job->whole.qr;
  const int m = (int)qr->rows, n = (int)qr->columns, steps = m < n ? m : n;
  const int64_t page = (unsigned)item / (unsigned)job->lines;
  const int line = (int)(item - page * job->lines);
  const TYPED(sheet) p = {m,
                          n,
                          steps,
                          (T *)job->work + page * m * n,
                          (T *)job->gaps + page * steps,
                          (R *)job->rests + page * n,
                          (R *)job->sizes + page * n,
                          (R *)job->diagonal + page * steps,
                          job->origins + 2 * page * n,
                          job->bests + page * (steps + 1)};
  // Steps go to and fro, so each starts with the columns that are still in the cache.
  if (job->stage == GPU_PIVOTS_STEP)
    TYPED(step)(team, p, job->step, job->step % 2 ? job->step + line : n - 1 - line);
  else if (job->stage == GPU_PIVOTS_LOAD)
    TYPED(load)(team, p, (const T *)qr->a + item * m, line);
  else
    TYPED(store)(team, p, job, page, line);
}
