// The team kernel of math/linalg/gram_job.h. A line is a column, counted through all the pages.
//
// LANES neighbouring threads share a column, and a team has several so that it bids only once for
// them. Without lanes, a team has a whole page.
#include "math/linalg/gram_job.h"
#include "math/linalg/reflectors.h"

#define LANES (GPU_FIXED(0) > 0 ? GPU_FIXED(0) : 1)
#define LANE (team->member % LANES)
#define A_IS_SINGLE GPU_FIXED(1)
#define RUN (IS_COMPLEX ? 4 : 16)

GPU_INLINE uint64_t TYPED(key_of)(const gpu_gram_job *job, int c, R rest, R whole, R size) {
  return TYPED(pivot_key)(gpu_bid_of(job, rest, whole), size, c, gpu_last_place(job));
}

GPU_SCALAR void TYPED(scale)(gpu_team *team, const gpu_gram_job *job, int page, int c) {
  const int line = page * job->columns + c, rows = c < job->columns ? job->rows : 0;
  const int64_t first = (int64_t)line * job->rows;
  unsigned bits = 0;
  GPU_UNROLL(4)
  for (int i = LANE; i < rows; i += LANES)
    bits = TYPED(raise_bits)(bits, TYPED(widened)(A_IS_SINGLE, job->a, first + i));
  const R size = TYPED(size_of_column)(team, LANES, bits), scale = 1 / size;
  const int settled = gpu_settled_in(job->settled, page);
  R whole = 0;
  GPU_UNROLL(4)
  for (int i = LANE; i < rows; i += LANES) {
    const T x =
        TYPED(scaled)(TYPED(widened)(A_IS_SINGLE, job->a, first + i), i < settled ? 0 : scale);
    if (job->scaled)
      ((T *)job->scaled)[first + i] = x;
    whole = TYPED(add_square)(whole, x);
  }
  whole = gpu_lanes_sum(team, LANES, whole);
  if (LANE == 0 && rows > 0) {
    job->sizes[line] = size;
    job->wholes[line] = whole;
  }
}

// Gives the column's key.
GPU_INLINE uint64_t TYPED(note_rest)(const gpu_gram_job *job, int page, int c, R rest) {
  const int line = page * job->columns + c;
  job->rests[line] = rest;
  return TYPED(key_of)(job, c, rest, job->wholes[line], job->sizes[line]);
}

GPU_INLINE bool TYPED(is_in_doubt)(const gpu_gram_job *job, R rest, R whole) {
  return !isfinite(rest) || !(rest >= job->least_share * whole);
}

// Column c's adjoint times the pivot's column.
GPU_INLINE T TYPED(product)(const gpu_gram_job *job, int first, int c, int pivot) {
  const int64_t n = job->columns;
  const T *gram = (const T *)job->gram + first * n;
  return c <= pivot ? gram[pivot * n + c] : gpu_conj(gram[c * n + pivot]);
}

// This and the next give the thread's bid, or 0.
GPU_SCALAR uint64_t TYPED(start)(gpu_team *team, const gpu_gram_job *job, int page, int c) {
  const int first = page * job->columns;
  if (LANE > 0 || c >= job->columns)
    return 0;
  if (c == 0)
    job->taken[page] = 0;
  const bool is_settled = c < gpu_settled_in(job->settled, page);
  job->taken_at[first + c] = is_settled ? -1 : 0;
  const uint64_t key = TYPED(note_rest)(job, page, c, gpu_re(TYPED(product)(job, first, c, c)));
  return is_settled ? 0 : key;
}

GPU_SCALAR uint64_t TYPED(step)(gpu_team *team, const gpu_gram_job *job, int page, int c) {
  const int n = job->columns, first = page * n;
  const uint64_t best = job->bests[job->step * job->pages + page];
  const int pivot = gpu_pivot_of(job, best);
  if (best == 0 || TYPED(is_in_doubt)(job, job->rests[first + pivot], job->wholes[first + pivot]))
    return 0;
  const bool is_left = c < n && c != pivot && job->taken_at[first + c] == 0;
  const int count = is_left ? job->in_panel : 0;
  T *const own = (T *)job->panel + (int64_t)(first + c) * job->panel_rows;
  const T *const along = (const T *)job->panel + (int64_t)(first + pivot) * job->panel_rows;
  const T product = is_left ? TYPED(product)(job, first, c, pivot) : TYPED(of_real)(0);
  T known = TYPED(of_real)(0);
  GPU_UNROLL(8)
  for (int t = LANE; t < count; t += LANES)
    known = TYPED(more)(known, gpu_conj(along[t]), own[t]);
  known = TYPED(lanes_sum)(team, LANES, known);
  if (LANE == 0 && c == pivot)
    job->taken[page] = job->taken_at[first + c] = job->step + 1;
  if (LANE > 0 || !is_left)
    return 0;
  const T made = own[count] = TYPED(scaled)(gpu_minus(gpu_conj(product), known),
                                            gpu_inverse_length(job->rests[first + pivot]));
  return TYPED(note_rest)(job, page, c, job->rests[first + c] - TYPED(add_square)(0, made));
}

// The adjoint of `along` times a line of a turned panel. A whole run of loads is in flight at once.
GPU_INLINE T TYPED(known_part)(const T *along, const T *line, int stride, int count) {
  T known = TYPED(of_real)(0);
  GPU_UNROLL(1)
  for (int first = 0; first < count; first += RUN) {
    T run[RUN];
    FOR_RUN(t) run[t] = first + t < count ? line[(first + t) * stride] : TYPED(of_real)(0);
    FOR_RUN(t) {
      if (first + t < count)
        known = TYPED(more)(known, gpu_conj(along[first + t]), run[t]);
    }
  }
  return known;
}

// Takes a panel's steps, with the pivot's part of the panel in near memory.
GPU_SCALAR void TYPED(fill_panel)(gpu_team *team, const gpu_gram_job *job, int page) {
  const int n = job->columns, first = page * n;
  T *const panel = (T *)job->panel + (int64_t)first * job->panel_rows;
  T *const along = (T *)team->near;
  uint64_t best = job->bests[job->step * job->pages + page];
  const uint64_t least = job->least_keys ? job->least_keys[page] : 0;
  GPU_UNROLL(1)
  for (int count = 0; count < job->in_panel && best != 0; count++) {
    const int pivot = gpu_pivot_of(job, best);
    if (count > 0 && best < least)
      break;
    const R square = job->rests[first + pivot], whole = job->wholes[first + pivot];
    GPU_FOR_SHARE(t, 0, count) along[t] = panel[t * n + pivot];
    if (TYPED(is_in_doubt)(job, square, whole))
      break;
    best = 0;
    const R scale = gpu_inverse_length(square);
    gpu_team_sync(team);
    GPU_FOR_SHARE(c, 0, n) {
      const int line = first + c;
      const bool is_left = c != pivot && job->taken_at[line] == 0;
      const T product = TYPED(product)(job, first, c, pivot);
      const R before = job->rests[line], own = job->wholes[line], size = job->sizes[line];
      const T known = TYPED(known_part)(along, panel + c, n, is_left ? count : 0);
      if (c == pivot)
        job->taken[page] = job->taken_at[line] = job->step + count + 1;
      if (!is_left)
        continue;
      const T made = panel[count * n + c] = TYPED(scaled)(gpu_minus(product, known), scale);
      const R rest = job->rests[line] = before - TYPED(add_square)(0, made);
      const uint64_t key = TYPED(key_of)(job, c, rest, own, size);
      best = key > best ? key : best;
    }
    best = gpu_team_max(team, best);
    if (team->member == 0)
      job->bests[(job->step + count + 1) * job->pages + page] = best;
  }
}

GPU_SCALAR void TYPED(run)(gpu_team *team, const gpu_gram_job *job, int64_t item) {
  if (GPU_FIXED(0) == 0) {
    TYPED(fill_panel)(team, job, (int)item);
    return;
  }
  const int page = (int)item % job->pages;
  const int c = (int)item / job->pages * (GPU_THREADS / LANES) + team->member / LANES;
  if (job->stage == GPU_GRAM_SCALE) {
    TYPED(scale)(team, job, page, c);
    return;
  }
  const bool starts = job->stage == GPU_GRAM_START;
  const uint64_t own = starts ? TYPED(start)(team, job, page, c) : TYPED(step)(team, job, page, c);
  const uint64_t bid = gpu_team_max(team, own);
  if (team->member == 0 && bid != 0)
    gpu_atomic_max(&job->bests[(starts ? 0 : job->step + 1) * job->pages + page], bid);
}
