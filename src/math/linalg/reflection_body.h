// The team kernel of math/linalg/reflection_job.h, for pages that its registers can hold.
//
// LANES neighbouring threads hold a column in their registers, and its rows are dealt to them in
// turn. Columns never move: each remembers its place. Rows leave by the top as they are finished,
// so the loop over the steps needs no unrolling. Each thread has a segment of the workspace. It
// fills that from the end with its elements of R, and then from the start with its part of a
// reflector.
#include "math/linalg/reflectors.h"

#define LANES GPU_FIXED(0)
#define HELD GPU_FIXED(1)
#define PIVOTS GPU_FIXED(2)
#define ORDER GPU_FIXED(3) // of a square page, or 0
#define SEGMENT gpu_segment_length(HELD, sizeof(T))

typedef struct {
  T a[GPU_ROOM(HELD, GPU_MOST_HELD)];
  R rest; // the sum of squares below the row of this step
  R size;
  int place;
} TYPED(part);

typedef struct {
  int m, n, steps;
  int owners; // all the threads on a GPU, since a sum needs them
  TYPED(part) * parts;
  T *w;
  T *weights;          // reflector j is I - weights[j]*u*u'
  R *diagonal, *sizes; // by place
  int *origins;
} TYPED(tile);

GPU_INLINE T *TYPED(segment)(gpu_team *team, TYPED(tile) p, int column, unsigned row) {
  (void)team;
  return &p.w[(column * LANES + row % LANES) * SEGMENT];
}

GPU_SCALAR void TYPED(load)(gpu_team *team, TYPED(tile) p, const T *page) {
  GPU_UNROLL(4)
  FOR_ELEMENTS(k, i, c, p.m, p.n) TYPED(segment)(team, p, c, i)[(unsigned)i / LANES] = page[k];
  gpu_team_sync(team);
  GPU_FOR_OWN(s, t, p.owners) {
    TYPED(part) *part = &p.parts[s];
    const int column = t / LANES, height = column < p.n ? p.m - t % LANES : 0;
    unsigned bits = 0;
    GPU_UNROLLED
    for (int r = 0; r < HELD; r++) {
      part->a[r] = r * LANES < height ? p.w[t * SEGMENT + r] : TYPED(of_real)(0);
      bits = TYPED(raise_bits)(bits, part->a[r]);
    }
    part->size = TYPED(size_of_column)(team, LANES, bits);
    part->place = column;
    // Without pivoting its place is known, and the registers are needed.
    if (!PIVOTS && t % LANES == 0 && column < p.n)
      p.sizes[column] = part->size;
    const R scale = 1 / part->size;
    GPU_UNROLLED
    for (int r = 0; r < HELD; r++)
      part->a[r] = TYPED(scaled)(part->a[r], scale);
  }
}

// Measures the columns that are left, and gives place j to the longest.
GPU_SCALAR void TYPED(choose)(gpu_team *team, TYPED(tile) p, int j, int count) {
  const uint64_t last = (uint64_t)gpu_ceil_power_of_two(p.owners / LANES) - 1;
  uint64_t key = 0;
  GPU_FOR_OWN(s, t, p.owners) {
    TYPED(part) *part = &p.parts[s];
    const bool counts = PIVOTS ? part->place >= j && part->place < p.n : part->place == j;
    R sums[2] = {t % LANES > j % LANES ? TYPED(add_square)(0, part->a[0]) : 0, 0};
    if (counts) {
      GPU_FOR_HELD(r, 1, count, HELD) sums[r % 2] = TYPED(add_square)(sums[r % 2], part->a[r]);
    }
    part->rest = gpu_lanes_sum(team, LANES, sums[0] + sums[1]);
    const uint64_t own =
        TYPED(pivot_key)(TYPED(add_square)(part->rest, part->a[0]), part->size, part->place, last);
    key = counts && t % LANES == j % LANES && own > key ? own : key;
  }
  if (!PIVOTS)
    return;
  const int chosen = (int)(last - (gpu_team_max(team, key) & last));
  GPU_FOR_OWN(s, t, p.owners) {
    const int place = p.parts[s].place;
    p.parts[s].place = place == chosen ? j : place == j ? chosen : place;
  }
}

GPU_SCALAR void TYPED(share_reflector)(gpu_team *team, TYPED(tile) p, int j, int count) {
  GPU_FOR_OWN(s, t, p.owners) {
    const TYPED(part) *part = &p.parts[s];
    if (part->place == j) {
      T first = t % LANES < j % LANES ? TYPED(of_real)(0) : part->a[0];
      if (t % LANES == j % LANES) {
        first = TYPED(make_reflector)(first, part->rest, &p.weights[j], &p.diagonal[j]);
        p.origins[j] = t / LANES;
      }
      GPU_FOR_HELD(r, 0, count, HELD) p.w[t * SEGMENT + r] = r == 0 ? first : part->a[r];
    }
  }
  gpu_team_sync(team);
}

// weight * u'*a
GPU_INLINE T TYPED(amount)(gpu_team *team, bool takes_part, const T *u, const T *a, int count,
                           T weight) {
  T dots[2] = {TYPED(of_real)(0), TYPED(of_real)(0)};
  if (takes_part) {
    GPU_FOR_HELD(r, 0, count, HELD) dots[r % 2] = TYPED(more)(dots[r % 2], gpu_conj(u[r]), a[r]);
  }
  return TYPED(times)(weight, TYPED(lanes_sum)(team, LANES, gpu_plus(dots[0], dots[1])));
}

// The elements of a column that each thread has left at step j.
GPU_INLINE int TYPED(left_at)(gpu_team *team, TYPED(tile) p, int j) {
  (void)team;
  return (p.m + LANES - 1) / LANES - j / LANES;
}

GPU_SCALAR void TYPED(factor)(gpu_team *team, TYPED(tile) p) {
  GPU_UNROLL(1)
  for (int j = 0; j < p.steps; j++) {
    const int count = TYPED(left_at)(team, p, j);
    TYPED(choose)(team, p, j, count);
    TYPED(share_reflector)(team, p, j, count);
    GPU_FOR_OWN(s, t, p.owners) {
      T *a = p.parts[s].a;
      const T *u = TYPED(segment)(team, p, PIVOTS ? p.origins[j] : j, t);
      const bool is_left = p.parts[s].place > j && p.parts[s].place < p.n;
      const T amount = TYPED(amount)(team, is_left, u, a, count, gpu_conj(p.weights[j]));
      if (is_left) {
        a[0] = t % LANES < j % LANES ? a[0] : TYPED(less)(a[0], amount, u[0]);
        if (t % LANES == j % LANES)
          p.w[(t + 1) * SEGMENT - 1 - j / LANES] = a[0];
        if (j % LANES < LANES - 1) {
          GPU_FOR_HELD(r, 1, count, HELD) a[r] = TYPED(less)(a[r], amount, u[r]);
        } else {
          GPU_FOR_HELD(r, 1, count, HELD) {
            a[r - 1] = TYPED(less)(a[r], amount, u[r]);
            a[r] = TYPED(of_real)(0);
          }
        }
      }
    }
  }
  GPU_FOR_OWN(s, t, p.owners) {
    if (PIVOTS && t % LANES == 0 && t / LANES < p.n) {
      p.sizes[p.parts[s].place] = p.parts[s].size;
      if (p.parts[s].place >= p.steps)
        p.origins[p.parts[s].place] = t / LANES;
    }
  }
  gpu_team_sync(team);
}

GPU_SCALAR void TYPED(store_r)(gpu_team *team, TYPED(tile) p, int rows, T *r) {
  GPU_UNROLL(1)
  FOR_ELEMENTS(k, i, c, rows, p.n) {
    T x = TYPED(of_real)(0);
    if (i <= c) {
      const T *segment = TYPED(segment)(team, p, PIVOTS ? p.origins[c] : c, i);
      x = TYPED(element_of_r)(segment[SEGMENT - 1 - (unsigned)i / LANES], i == c, p.diagonal[i],
                              p.sizes[c]);
    }
    r[k] = x;
  }
}

// Applies the reflectors, last first, to columns of the identity, whose rows come in by the top.
GPU_SCALAR void TYPED(form_q)(gpu_team *team, TYPED(tile) p, int columns) {
  GPU_FOR_OWN(s, t, p.owners) {
    T *q = p.parts[s].a;
    const int column = t / LANES, lane = t % LANES;
    const T one = TYPED(of_real)(column < p.steps && p.diagonal[column] < 0 ? -1 : 1),
            zero = TYPED(of_real)(0);
    GPU_UNROLLED
    for (int r = 0; r < HELD; r++)
      q[r] = ((p.steps - 1) / LANES + r) * LANES + lane == column ? one : zero;
    GPU_UNROLL(1)
    for (int j = p.steps - 1; j >= 0; j--) {
      const int count = TYPED(left_at)(team, p, j);
      const T *u = TYPED(segment)(team, p, PIVOTS ? p.origins[j] : j, t);
      const bool takes_part = column >= j && column < columns, shifts = j % LANES == 0 && j > 0;
      const T amount = TYPED(amount)(team, takes_part, u, q, count, p.weights[j]);
      if (takes_part && !shifts) {
        GPU_FOR_HELD(r, 0, count, HELD) q[r] = TYPED(less)(q[r], amount, u[r]);
      } else if (takes_part) {
        GPU_UNROLLED
        for (int r = GPU_REACH(HELD - 1, count) - 1; r >= 0; r--)
          if (r / GPU_HELD_RUN * GPU_HELD_RUN < count)
            q[r + 1] = TYPED(less)(q[r], amount, u[r]);
      }
      if (shifts)
        q[0] = j - LANES + lane == column ? one : zero;
    }
  }
}

GPU_SCALAR void TYPED(store_q)(gpu_team *team, TYPED(tile) p, int columns, T *q) {
  gpu_team_sync(team);
  GPU_FOR_OWN(s, t, p.owners) {
    if (t / LANES < columns) {
      GPU_UNROLLED
      for (int r = 0; r < HELD; r++)
        p.w[t * SEGMENT + r] = p.parts[s].a[r];
    }
  }
  gpu_team_sync(team);
  GPU_UNROLL(2)
  FOR_ELEMENTS(k, i, c, p.m, columns)
  q[k] = TYPED(without_minus_zero)(TYPED(segment)(team, p, c, i)[(unsigned)i / LANES]);
}

GPU_SCALAR void TYPED(run)(gpu_team *team, const gpu_reflection_job *job, int64_t page) {
  const int m = ORDER ? ORDER : (int)job->qr.rows, n = ORDER ? ORDER : (int)job->qr.columns;
  const int r_rows = ORDER ? ORDER : (int)job->qr.r_rows;
  const int owners = GPU_REACH(GPU_THREADS * GPU_OWNED(1), job->qr.q && r_rows > n ? r_rows : n);
  TYPED(part) parts[GPU_OWNED(owners)];
  T *weights = (T *)team->near;
  R *diagonal = (R *)(weights + n);
  const TYPED(tile) p = {m,
                         n,
                         m < n ? m : n,
                         owners,
                         parts,
                         (T *)team->workspace,
                         weights,
                         diagonal,
                         diagonal + n,
                         (int *)(diagonal + 2 * n)};
  gpu_team_pair_runs(team, LANES);
  TYPED(load)(team, p, (const T *)job->qr.a + page * m * n);
  TYPED(factor)(team, p);
  TYPED(store_r)(team, p, r_rows, (T *)job->qr.r + page * r_rows * n);
  if (PIVOTS)
    TYPED(store_p)(team, job, p.origins, page);
  if (!job->qr.q)
    return;
  TYPED(form_q)(team, p, r_rows);
  TYPED(store_q)(team, p, r_rows, (T *)job->qr.q + page * m * r_rows);
}
