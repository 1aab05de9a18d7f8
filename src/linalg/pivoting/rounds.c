// Pivoted QR of pages that are too large for a team. A round foresees pivots, factors the columns
// in that order by plain QR, and keeps the rows of R whose pivots prove right.
#include "backend/linalg_steps.h"
#include "backend/pages_steps.h"
#include "linalg/page_work.h"
#include "linalg/pivoting/forecast.h"
#include "linalg/pivoting/orders.h"
#include "linalg/pivoting/outliers.h"
#include "runtime/launch.h"
#include "runtime/transfer.h"

// A round covers three or more decades of the diagonal, so only a strangely graded page needs more.
enum { MOST_ROUNDS = 8 };

// A = Q * R, where the first `done` columns of R are triangular in all the pages.
typedef struct {
  gpu_qr_job qr;
  int64_t done;
  int *origins; // on the device: where each column of R came from
  gpu_standings standings;
  int forecasts_left;
} progress;

// What is left of the pages, as the factors of a round: a(:, order) = q * r.
typedef struct {
  gpu_qr_job qr;
  int *order;
  int64_t pivots; // the columns of r that are triangular and rightly chosen
} round_factors;

static bool outgrows_cache(gpu_scope *scope, const gpu_qr_job *job) {
  return job->r_rows * job->columns >=
         gpu_backend_of(scope)->pages->cached_bytes / (int64_t)gpu_dtype_size(job->type);
}

bool gpu_suits_rounds(gpu_scope *scope, const gpu_qr_job *job) {
  // A launch for each step is quick for fewer columns, and a CPU's BLAS is slow on smaller pages.
  enum { MANY_COLUMNS = 2048, LEAST_SIDE_ON_CPU = 145 };
  const int64_t m = job->rows, n = job->columns, pages = job->all_pages;
  if (m == 0 || job->r_rows > 2 * n || gpu_max(m, n) > INT32_MAX / 4 ||
      gpu_team_holds_page(scope, job))
    return false;
  if (outgrows_cache(scope, job))
    return true;
  if (pages == 1)
    return gpu_suits_shortlists(m, n, pages);
  if (m > 2 * n || (!gpu_backend_of(scope)->pages->has_teams && gpu_min(m, n) < LEAST_SIDE_ON_CPU))
    return false;
  if (gpu_suits_large_pages(scope, job))
    return !gpu_page_is_mostly_near(scope, job);
  return gpu_is_flat(m, n) ? gpu_suits_shortlists(m, n, pages) : n * pages >= MANY_COLUMNS;
}

// A product brings the columns after a few pivots up to date sooner than their own QR would.
static gpu_status factor_first(gpu_scope *scope, const gpu_qr_job *qr, int64_t k) {
  const int64_t m = qr->rows, n = qr->columns;
  gpu_qr_job first = *qr;
  void *columns = NULL;
  GPU_TRY(gpu_pack_columns(scope, qr, gpu_contiguous(qr->a, m, n), m, k, NULL, &columns));
  GPU_TRY(gpu_new_for_pages(scope, qr, m * k, &first.r));
  first.a = columns;
  first.columns = k;
  GPU_TRY(GPU_LAUNCH(scope, qr, &first));
  GPU_TRY(gpu_unpack_columns(scope, qr, first.r, m, k, gpu_contiguous(qr->r, m, n)));
  const gpu_gemm_factor q = {qr->q, m, m * m, GPU_ADJOINT};
  const gpu_gemm_factor later = {gpu_qr_element(qr, qr->a, k * m), m, m * n, GPU_AS_STORED};
  return GPU_LAUNCH(scope, linalg->multiply_add,
                    &(gpu_gemm_job){qr->type, m, n - k, m, qr->pages, q, later,
                                    gpu_qr_element(qr, qr->r, k * m), m, m * n, .alpha = 1});
}

static gpu_status factor_foreseen(gpu_scope *scope, const round_factors *round, int64_t pivots) {
  gpu_qr_job qr = round->qr;
  const int64_t m = qr.rows, n = qr.columns;
  void *ordered = NULL;
  GPU_TRY(gpu_pack_columns(scope, &qr, gpu_contiguous(qr.a, m, n), m, n, round->order, &ordered));
  qr.a = ordered;
  return qr.r_rows == m && 2 * pivots < gpu_min(m, n) ? factor_first(scope, &qr, pivots)
                                                      : GPU_LAUNCH(scope, qr, &qr);
}

// It leaves no pivots if none can be foreseen.
static gpu_status factor_by_forecast(gpu_scope *scope, progress *all, round_factors *round) {
  const gpu_qr_job *qr = &round->qr;
  gpu_forecast_job job = {qr->type, qr->rows, qr->columns, qr->pages, qr->a, .order = round->order};
  int *counts = NULL, *settled = NULL;
  if (all->done > 0 && qr->pages > 1) {
    GPU_TRY(gpu_scratch(scope, GPU_DEVICE, qr->pages, sizeof *settled, &settled));
    GPU_TRY(gpu_upload(scope, settled, all->standings.ahead, qr->pages * sizeof *settled));
    job.settled = settled;
  }
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, qr->columns * qr->pages, sizeof *job.sizes, &job.sizes));
  GPU_TRY(gpu_scratch(scope, GPU_HOST, qr->pages, sizeof *counts, &counts));
  GPU_TRY(gpu_forecast_pivots(scope, &job, counts));
  const int most = gpu_most_pivots(&all->standings, counts);
  if (most == 0)
    return GPU_OK;
  GPU_TRY(factor_foreseen(scope, round, most));
  GPU_TRY(gpu_count_right_pivots(scope, qr, job.sizes, round->order, most, counts));
  round->pivots = gpu_note_round(&all->standings, counts, gpu_min(qr->rows, qr->columns));
  return GPU_OK;
}

static gpu_status factor_rest(gpu_scope *scope, progress *all, round_factors *round) {
  if (all->forecasts_left-- > 0 && gpu_suits_rounds(scope, &round->qr)) {
    gpu_scope inner = gpu_scope_open(scope->context);
    const gpu_status status = factor_by_forecast(&inner, all, round);
    gpu_scope_close(&inner);
    if (status != GPU_OK || round->pivots > 0)
      return status;
  }
  round->pivots = gpu_min(round->qr.rows, round->qr.columns);
  return gpu_pivot_for_order(scope, &round->qr, round->order);
}

// Puts the later columns of so many rows into the order of a round.
static gpu_status reorder(gpu_scope *scope, const round_factors *round, gpu_dtype type,
                          int64_t rows, gpu_pages block) {
  gpu_qr_job qr = round->qr;
  void *copy = NULL;
  qr.type = type;
  GPU_TRY(gpu_pack_columns(scope, &qr, block, rows, qr.columns, round->order, &copy));
  return gpu_unpack_columns(scope, &qr, copy, rows, qr.columns, block);
}

// R from a row on, in the columns that are not done.
static gpu_pages later_columns(const progress *all, int64_t row) {
  const gpu_qr_job *qr = &all->qr;
  return gpu_contiguous(gpu_qr_element(qr, qr->r, row + all->done * qr->r_rows), qr->r_rows,
                        qr->columns);
}

// Takes the factors of a later round into those of the pages.
static gpu_status merge(gpu_scope *scope, const progress *all, const round_factors *round) {
  const gpu_qr_job *qr = &all->qr;
  const int64_t done = all->done, rows = round->qr.rows;
  GPU_TRY(reorder(scope, round, GPU_INT32, 1, gpu_contiguous(all->origins + done, 1, qr->columns)));
  GPU_TRY(reorder(scope, round, qr->type, done, later_columns(all, 0)));
  GPU_TRY(gpu_unpack_columns(scope, qr, round->qr.r, rows, round->qr.columns,
                             later_columns(all, done)));
  return gpu_mix_columns_of_q(scope, qr, done, rows, round->qr.q);
}

// While nothing is done, the factors of a round are those of the pages.
static gpu_status run_round(gpu_scope *scope, progress *all) {
  const int64_t done = all->done;
  round_factors round = {all->qr, .order = all->origins};
  gpu_qr_job *qr = &round.qr;
  if (done > 0) {
    void *rest = NULL;
    qr->rows = qr->r_rows -= done;
    qr->columns -= done;
    GPU_TRY(
        gpu_pack_columns(scope, qr, later_columns(all, done), qr->rows, qr->columns, NULL, &rest));
    qr->a = rest;
    GPU_TRY(gpu_new_for_pages(scope, qr, qr->rows * qr->rows, &qr->q));
    GPU_TRY(gpu_new_for_pages(scope, qr, qr->rows * qr->columns, &qr->r));
    GPU_TRY(
        gpu_scratch(scope, GPU_DEVICE, qr->columns * qr->pages, sizeof *round.order, &round.order));
  }
  GPU_TRY(factor_rest(scope, all, &round));
  if (done > 0)
    GPU_TRY(merge(scope, all, &round));
  all->done += round.pivots;
  return GPU_OK;
}

static gpu_status pivot_together(gpu_scope *scope, const gpu_reflection_job *job) {
  const int64_t n = job->qr.columns, pages = job->qr.pages;
  progress all = {job->qr, .forecasts_left = MOST_ROUNDS};
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, n * pages, sizeof *all.origins, &all.origins));
  GPU_TRY(gpu_start_standings(scope, (int)pages, &all.standings));
  while (all.done < gpu_min(job->qr.rows, n)) {
    gpu_scope inner = gpu_scope_open(scope->context);
    const gpu_status status = run_round(&inner, &all);
    gpu_scope_close(&inner);
    GPU_TRY(status);
  }
  GPU_TRY(gpu_pivot_outliers(scope, &all.standings, &job->qr, all.origins));
  return gpu_write_pivots(scope, job, all.origins);
}

// A page that outgrows the cache keeps the device busy by itself, and goes at its own pace.
gpu_status gpu_pivot_in_rounds(gpu_scope *scope, const gpu_reflection_job *job) {
  enum { LISTS = 8 }; // of numbers for each column
  gpu_reflection_job parts = *job;
  const int64_t m = job->qr.rows, n = job->qr.columns;
  int64_t at_once = 1;
  if (outgrows_cache(scope, &job->qr)) {
    parts.qr.all_pages = 1;
  } else {
    const int64_t wide_size = gpu_reals(job->qr.type, sizeof(double));
    at_once = gpu_round_bytes(scope) / (wide_size * (2 * m + (gpu_is_flat(m, n) ? LISTS : n)) * n);
  }
  return gpu_pivot_by_parts(scope, &parts, gpu_max(at_once, 1), pivot_together);
}
