// The team kernel of math/linalg/reflection_job.h, for pivoting pages that outgrow its registers.
//
// At each step, every column that is left passes through the registers of LANES neighbouring
// threads, which reflect it and measure it. Its rows are dealt to them in turn, from the last one
// up. The last rows are in use for longest, so as many of them as fit are kept in near memory.
#include "math/linalg/reflectors.h"

#define LANES GPU_REACH(GPU_FIXED(0), 1)
#define HELD GPU_REACH(GPU_FIXED(1), p.m) // the elements of a column in one thread
#define HELD_NEAR GPU_FIXED(2)            // those of them that near memory has room for
#define LANE ((int)((unsigned)team->member % LANES))
#define COLUMN_ROOM GPU_ROOM(HELD, GPU_TALLEST_PASSING_COLUMN)

// Runs over this thread's elements of a column, at least as far up as a row.
#define FOR_ROWS(r, from) GPU_FOR_HELD(r, 0, (p.m - (from) + LANES - 1) / LANES, HELD)
#define ROW(r) (p.m - 1 - LANE - LANES * (r))
// Runs over the columns that this thread's lanes take. A warp keeps in step, so some of its lanes
// may go past the end.
#define FOR_COLUMNS(c, first, end)                                                                 \
  GPU_UNROLL(1)                                                                                    \
  for (int c = (first) + team->member / LANES; (c) < (end) + team->member % 32 / LANES;            \
       (c) += GPU_THREADS / LANES)

typedef struct {
  int m, n, steps;
  T *far, *near;
  T *weights;
  R *diagonal;
  R *rests, *sizes; // by column: the sum of squares below the row of this step, and the scale
  int *origins;
} TYPED(sheet);

// Neighbouring threads have neighbouring elements in far memory.
GPU_INLINE T *TYPED(slot)(gpu_team *team, TYPED(sheet) p, int r, int lane, int c) {
  (void)team;
  if (r < HELD_NEAR)
    return p.near + (c * HELD_NEAR + r) * LANES + lane;
  r -= HELD_NEAR;
  return p.far + (GPU_THREADS > 1 ? (r * p.n + c) * LANES + lane : c * (HELD - HELD_NEAR) + r);
}

GPU_INLINE T *TYPED(element)(gpu_team *team, TYPED(sheet) p, int i, int c) {
  const unsigned height = p.m - 1 - i;
  return TYPED(slot)(team, p, (int)(height / LANES), (int)(height % LANES), c);
}

// How many of this thread's elements of column c are in a row or below it.
GPU_INLINE int TYPED(held_from)(gpu_team *team, TYPED(sheet) p, int row, int c) {
  return c < p.n ? (p.m - row - LANE + LANES - 1) / LANES : 0;
}

// With zeros above the row `from`.
GPU_INLINE void TYPED(fetch)(gpu_team *team, TYPED(sheet) p, int c, int from, T *x) {
  const int count = TYPED(held_from)(team, p, from, c);
  FOR_ROWS(r, from) x[r] = r < count ? *TYPED(slot)(team, p, r, LANE, c) : TYPED(of_real)(0);
}

// Stores a column from the row `from` on, and measures it for a step.
GPU_INLINE void TYPED(keep)(gpu_team *team, TYPED(sheet) p, int c, int from, int step, const T *x) {
  const int count = TYPED(held_from)(team, p, from, c),
            below = TYPED(held_from)(team, p, step + 1, c);
  R sums[2] = {0, 0};
  FOR_ROWS(r, from) {
    if (r < count)
      *TYPED(slot)(team, p, r, LANE, c) = x[r];
    if (r < below)
      sums[r % 2] = TYPED(add_square)(sums[r % 2], x[r]);
  }
  const R rest = gpu_lanes_sum(team, LANES, sums[0] + sums[1]);
  if (LANE == 0 && c < p.n)
    p.rests[c] = rest;
}

// x -= weight * u * u'*x
GPU_INLINE void TYPED(reflect)(gpu_team *team, TYPED(sheet) p, int from, const T *u, T weight,
                               T *x) {
  T even = TYPED(of_real)(0), odd = even;
  FOR_ROWS(r, from) {
    const T sum = TYPED(more)(even, gpu_conj(u[r]), x[r]);
    even = odd;
    odd = sum;
  }
  const T amount = TYPED(times)(weight, TYPED(lanes_sum)(team, LANES, gpu_plus(even, odd)));
  FOR_ROWS(r, from) x[r] = TYPED(less)(x[r], amount, u[r]);
}

GPU_SCALAR void TYPED(load)(gpu_team *team, TYPED(sheet) p, const T *page) {
  FOR_COLUMNS(c, 0, p.n) {
    T x[COLUMN_ROOM];
    const int count = TYPED(held_from)(team, p, 0, c);
    unsigned bits = 0;
    GPU_UNROLLED
    for (int r = 0; r < HELD; r++) {
      x[r] = r < count ? page[c * p.m + ROW(r)] : TYPED(of_real)(0);
      bits = TYPED(raise_bits)(bits, x[r]);
    }
    const R size = TYPED(size_of_column)(team, LANES, bits), scale = 1 / size;
    FOR_ROWS(r, 0) x[r] = TYPED(scaled)(x[r], scale);
    TYPED(keep)(team, p, c, 0, 0, x);
    if (LANE == 0 && c < p.n) {
      p.sizes[c] = size;
      p.origins[c] = c;
    }
  }
  gpu_team_sync(team);
}

GPU_SCALAR int TYPED(longest_from)(gpu_team *team, TYPED(sheet) p, int j) {
  const uint64_t last = (uint64_t)gpu_ceil_power_of_two(p.n) - 1;
  uint64_t key = 0;
  GPU_FOR_SHARE(c, j, p.n) {
    const R square = TYPED(add_square)(p.rests[c], *TYPED(element)(team, p, j, c));
    const uint64_t own = TYPED(pivot_key)(square, p.sizes[c], c, last);
    key = own > key ? own : key;
  }
  return (int)(last - (gpu_team_max(team, key) & last));
}

// Swaps column c into place j, and makes it a reflector.
GPU_SCALAR void TYPED(make_pivot)(gpu_team *team, TYPED(sheet) p, int j, int c) {
  GPU_FOR_SHARE(i, 0, p.m) {
    T *const here = TYPED(element)(team, p, i, j), *const there = TYPED(element)(team, p, i, c);
    T x = *there;
    *there = *here;
    if (i == j)
      x = TYPED(make_reflector)(x, p.rests[c], &p.weights[j], &p.diagonal[j]);
    *here = x;
  }
  if (team->member == GPU_THREADS - 1) {
    const R size = p.sizes[c];
    const int origin = p.origins[c];
    p.sizes[c] = p.sizes[j];
    p.origins[c] = p.origins[j];
    p.sizes[j] = size;
    p.origins[j] = origin;
  }
  gpu_team_sync(team);
}

GPU_SCALAR void TYPED(factor)(gpu_team *team, TYPED(sheet) p) {
  GPU_UNROLL(1)
  for (int j = 0; j < p.steps; j++) {
    T u[COLUMN_ROOM];
    TYPED(make_pivot)(team, p, j, TYPED(longest_from)(team, p, j));
    TYPED(fetch)(team, p, j, j, u);
    const T weight = gpu_conj(p.weights[j]);
    FOR_COLUMNS(c, j + 1, p.n) {
      T x[COLUMN_ROOM];
      TYPED(fetch)(team, p, c, j, x);
      TYPED(reflect)(team, p, j, u, weight, x);
      TYPED(keep)(team, p, c, j, j + 1, x);
    }
    gpu_team_sync(team);
  }
}

GPU_SCALAR void TYPED(store_r)(gpu_team *team, TYPED(sheet) p, int rows, T *r) {
  GPU_UNROLL(1)
  FOR_ELEMENTS(k, i, c, rows, p.n) {
    r[k] = i > c ? TYPED(of_real)(0)
                 : TYPED(element_of_r)(*TYPED(element)(team, p, i, c), i == c, p.diagonal[i],
                                       p.sizes[c]);
  }
}

// Applies the reflectors, last first, to columns of the identity. The last columns take longest, so
// they go first. Reflectors after its own leave a column as it is.
GPU_SCALAR void TYPED(store_q)(gpu_team *team, TYPED(sheet) p, int columns, T *q) {
  FOR_COLUMNS(k, 0, columns) {
    T x[COLUMN_ROOM];
    const int c = columns - 1 - k, last_in_warp = c + team->member % 32 / LANES;
    const R one = c >= 0 && c < p.steps && p.diagonal[c] < 0 ? -1 : 1;
    GPU_UNROLLED
    for (int r = 0; r < HELD; r++)
      x[r] = TYPED(of_real)(ROW(r) == c ? one : 0);
    GPU_UNROLL(1)
    for (int j = last_in_warp < p.steps ? last_in_warp : p.steps - 1; j >= 0; j--) {
      T u[COLUMN_ROOM];
      TYPED(fetch)(team, p, j, j, u);
      TYPED(reflect)(team, p, j, u, p.weights[j], x);
    }
    FOR_ROWS(r, 0) {
      if (c >= 0 && ROW(r) >= 0)
        q[c * p.m + ROW(r)] = TYPED(without_minus_zero)(x[r]);
    }
  }
}

GPU_SCALAR void TYPED(run)(gpu_team *team, const gpu_reflection_job *job, int64_t page) {
  const int m = (int)job->qr.rows, n = (int)job->qr.columns, r_rows = (int)job->qr.r_rows;
  const int steps = m < n ? m : n;
  T *const near = (T *)team->near, *const weights = near + HELD_NEAR * LANES * n;
  R *const diagonal = (R *)(weights + steps), *const rests = diagonal + steps;
  const TYPED(sheet) p = {m,        n,     steps,     (T *)team->workspace,  near, weights,
                          diagonal, rests, rests + n, (int *)(rests + 2 * n)};
  TYPED(load)(team, p, (const T *)job->qr.a + page * m * n);
  TYPED(factor)(team, p);
  TYPED(store_r)(team, p, r_rows, (T *)job->qr.r + page * r_rows * n);
  TYPED(store_p)(team, job, p.origins, page);
  TYPED(store_q)(team, p, r_rows, (T *)job->qr.q + page * m * r_rows);
}
