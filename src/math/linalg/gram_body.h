// The team kernel of math/linalg/gram_job.h. A line is a column, counted through all the pages.
//
// LANES neighbouring threads share a column, and a team has several so that it bids only once for
// them. Without lanes, a team has a whole page.
#include "math/element.h"
#include "math/linalg/gram_job.h"
#include "math/linalg/reflectors.h"

#define LANES (GPU_FIXED(0) > 0 ? GPU_FIXED(0) : 1)
#define LANE (team->member % LANES)

GPU_INLINE T TYPED(element)(const gpu_gram_job *job, int i, int line) {
  const gpu_element x = gpu_load_element(job->type, job->a, line * job->column_stride + i);
  return GPU_NUMBER(x.re, x.im);
}

GPU_SCALAR void TYPED(scale)(gpu_team *team, const gpu_gram_job *job, int page, int c) {
  const int line = page * job->columns + c, rows = c < job->columns ? job->rows : 0;
  unsigned bits = 0;
  GPU_UNROLL(4)
  for (int i = LANE; i < rows; i += LANES)
    bits = TYPED(raise_bits)(bits, TYPED(element)(job, i, line));
  const R size = TYPED(size_of_column)(team, LANES, bits), scale = 1 / size;
  R whole = 0;
  GPU_UNROLL(4)
  for (int i = LANE; i < rows; i += LANES) {
    const T x = TYPED(scaled)(TYPED(element)(job, i, line), scale);
    ((T *)job->scaled)[(int64_t)line * rows + i] = x;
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
  return TYPED(pivot_key)(gpu_bid_of(job, line, rest), job->sizes[line], c, gpu_last_place(job));
}

GPU_INLINE bool TYPED(is_in_doubt)(const gpu_gram_job *job, int line) {
  return !isfinite(job->rests[line]) || !(job->rests[line] >= job->least_share * job->wholes[line]);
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
  job->taken_at[first + c] = 0;
  return TYPED(note_rest)(job, page, c, gpu_re(TYPED(product)(job, first, c, c)));
}

GPU_SCALAR uint64_t TYPED(step)(gpu_team *team, const gpu_gram_job *job, int page, int c) {
  const int n = job->columns, first = page * n;
  const uint64_t best = job->bests[job->step * job->pages + page];
  const int pivot = gpu_pivot_of(job, best);
  if (best == 0 || TYPED(is_in_doubt)(job, first + pivot))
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
    job->taken_at[first + c] = job->step + 1;
  if (LANE > 0 || !is_left)
    return 0;
  const T made = own[count] =
      TYPED(scaled)(gpu_minus(gpu_conj(product), known), gpu_inverse_length(job, first + pivot));
  return TYPED(note_rest)(job, page, c, job->rests[first + c] - TYPED(add_square)(0, made));
}

// Takes a panel's steps, with the pivot's part of the panel in near memory.
GPU_SCALAR void TYPED(fill_panel)(gpu_team *team, const gpu_gram_job *job, int page) {
  const int n = job->columns, first = page * n;
  T *const panel = (T *)job->panel + (int64_t)first * job->panel_rows;
  T *const along = (T *)team->near;
  uint64_t best = job->bests[job->step * job->pages + page];
  const uint64_t least = job->least_key ? *job->least_key : 0;
  GPU_UNROLL(1)
  for (int count = 0; count < job->in_panel && best != 0; count++) {
    const int pivot = gpu_pivot_of(job, best);
    if ((count > 0 && best < least) || TYPED(is_in_doubt)(job, first + pivot))
      break;
    best = 0;
    const R scale = gpu_inverse_length(job, first + pivot);
    GPU_FOR_SHARE(t, 0, count) along[t] = panel[t * n + pivot];
    gpu_team_sync(team);
    GPU_FOR_SHARE(c, 0, n) {
      if (c == pivot)
        job->taken_at[first + c] = job->step + count + 1;
      if (job->taken_at[first + c] != 0)
        continue;
      const T product = TYPED(product)(job, first, c, pivot);
      const R before = job->rests[first + c];
      T known = TYPED(of_real)(0);
      GPU_UNROLL(8)
      for (int t = 0; t < count; t++)
        known = TYPED(more)(known, gpu_conj(along[t]), panel[t * n + c]);
      const T made = panel[count * n + c] = TYPED(scaled)(gpu_minus(product, known), scale);
      const uint64_t key = TYPED(note_rest)(job, page, c, before - TYPED(add_square)(0, made));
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
