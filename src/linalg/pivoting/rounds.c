// Pivoted QR of a page that is too large for the cache. A round foresees pivots, factors the
// columns in that order by plain QR, and keeps the rows of R whose pivots prove right.
#include "backend/linalg_steps.h"
#include "backend/pages_steps.h"
#include "linalg/pivoting/forecast.h"
#include "linalg/pivoting/orders.h"
#include "runtime/launch.h"
#include "runtime/transfer.h"

// A round covers three or more decades of the diagonal, so only a strangely graded page needs more.
enum { MOST_ROUNDS = 8 };

// A = Q * R, where only the first `done` columns of R are triangular yet.
typedef struct {
  gpu_qr_job qr;
  int64_t done;
  int *origins; // on the device: where each column of R came from
} progress;

// What is left of the page, as the factors of a round: rest(:, order) = q * r.
typedef struct {
  gpu_qr_job qr;
  const void *rest;
  int64_t rest_stride;
  int *order;
  int64_t pivots; // the columns of r that are triangular and rightly chosen
} round_factors;

bool gpu_suits_rounds(gpu_scope *scope, const gpu_qr_job *job) {
  const int64_t m = job->r_rows, n = job->columns;
  const int64_t cached =
      gpu_backend_of(scope)->pages->cached_bytes / (int64_t)gpu_dtype_size(job->type);
  return m <= 2 * n && gpu_max(job->rows, n) <= INT32_MAX / 4 &&
         (m * n >= cached || (job->all_pages == 1 && gpu_suits_shortlists(m, n, 1)));
}

static gpu_status copy_rest(gpu_scope *scope, round_factors *round, const int *order) {
  gpu_qr_job *qr = &round->qr;
  void *copy = NULL;
  GPU_TRY(gpu_new_for_pages(scope, qr, qr->rows * qr->columns, &copy));
  qr->a = copy;
  return gpu_place_columns(
      scope, qr->type, qr->rows, qr->columns, 1,
      (gpu_placement){round->rest, copy, round->rest_stride, qr->rows, .order = order});
}

// A product brings the columns after a few pivots up to date sooner than their own QR would.
static gpu_status factor_foreseen(gpu_scope *scope, const round_factors *round) {
  gpu_qr_job first = round->qr;
  const int64_t m = first.rows, n = first.columns, k = round->pivots;
  first.columns = first.r_rows == m && 2 * k < gpu_min(m, n) ? k : n;
  GPU_TRY(GPU_LAUNCH(scope, qr, &first));
  if (first.columns == n)
    return GPU_OK;
  const gpu_gemm_factor q = {first.q, m, 0, GPU_ADJOINT};
  const gpu_gemm_factor later = {gpu_qr_element(&first, first.a, k * m), m, 0, GPU_AS_STORED};
  return GPU_LAUNCH(scope, linalg->multiply_add,
                    &(gpu_gemm_job){first.type, m, n - k, m, 1, q, later,
                                    gpu_qr_element(&first, first.r, k * m), m, .alpha = 1});
}

static gpu_status factor_by_steps(gpu_scope *scope, round_factors *round) {
  GPU_TRY(copy_rest(scope, round, NULL));
  round->pivots = gpu_min(round->qr.rows, round->qr.columns);
  return gpu_pivot_for_order(scope, &round->qr, NULL, round->order);
}

static gpu_status factor_rest(gpu_scope *scope, bool may_foresee, round_factors *round) {
  const gpu_qr_job *qr = &round->qr;
  gpu_forecast_job job = {qr->type,           qr->rows,    qr->columns,          1,
                          round->rest_stride, round->rest, .order = round->order};
  int foreseen = 0;
  if (may_foresee && gpu_suits_rounds(scope, qr)) {
    GPU_TRY(gpu_scratch(scope, GPU_DEVICE, qr->columns, sizeof *job.sizes, &job.sizes));
    GPU_TRY(gpu_forecast_pivots(scope, &job, &foreseen));
  }
  if (foreseen == 0)
    return factor_by_steps(scope, round);
  round->pivots = foreseen;
  GPU_TRY(copy_rest(scope, round, round->order));
  GPU_TRY(factor_foreseen(scope, round));
  unsigned long long wrong = 0;
  GPU_TRY(gpu_count_wrong_pivots(scope, qr, job.sizes, round->order, round->pivots, &wrong));
  round->pivots -= (int64_t)wrong;
  return GPU_OK;
}

// Takes the factors of a later round into those of the page.
static gpu_status merge(gpu_scope *scope, const progress *page, const round_factors *round) {
  const gpu_qr_job *qr = &page->qr;
  const int64_t m = qr->rows, height = qr->r_rows, done = page->done, rows = height - done,
                columns = qr->columns - done;
  void *const above = gpu_qr_element(qr, qr->r, done * height);
  void *const basis = gpu_qr_element(qr, qr->q, done * m);
  void *copy = NULL;
  GPU_TRY(gpu_new_for_pages(scope, qr, gpu_max(done * columns, m * rows), &copy));
  GPU_TRY(gpu_place_columns(scope, qr->type, done, columns, 1,
                            (gpu_placement){above, copy, height, done, .order = round->order}));
  GPU_TRY(gpu_place_columns(scope, qr->type, done, columns, 1,
                            (gpu_placement){copy, above, done, height, .order = NULL}));
  GPU_TRY(gpu_place_columns(
      scope, qr->type, rows, columns, 1,
      (gpu_placement){round->qr.r, gpu_qr_element(qr, above, done), rows, height, .order = NULL}));
  GPU_TRY(gpu_copy_elements(scope, qr->type, m * rows, basis, copy));
  const gpu_gemm_factor left = {copy, m, 0, GPU_AS_STORED},
                        right = {round->qr.q, rows, 0, GPU_AS_STORED};
  GPU_TRY(
      GPU_LAUNCH(scope, linalg->multiply_add,
                 &(gpu_gemm_job){qr->type, m, rows, rows, 1, left, right, basis, m, .alpha = 1}));
  GPU_TRY(gpu_follow_order(scope, columns, page->origins + done, round->order));
  return gpu_copy_elements(scope, GPU_INT32, columns, round->order, page->origins + done);
}

// While nothing is done, the factors of a round are those of the page.
static gpu_status run_round(gpu_scope *scope, progress *page, bool may_foresee) {
  const int64_t done = page->done;
  round_factors round = {page->qr, page->qr.a, .rest_stride = page->qr.rows, page->origins};
  gpu_qr_job *qr = &round.qr;
  if (done > 0) {
    round.rest_stride = qr->r_rows;
    round.rest = gpu_qr_element(qr, qr->r, done + done * qr->r_rows);
    qr->rows = qr->r_rows -= done;
    qr->columns -= done;
    GPU_TRY(gpu_new_for_pages(scope, qr, qr->rows * qr->rows, &qr->q));
    GPU_TRY(gpu_new_for_pages(scope, qr, qr->rows * qr->columns, &qr->r));
    GPU_TRY(gpu_scratch(scope, GPU_DEVICE, qr->columns, sizeof *round.order, &round.order));
  }
  GPU_TRY(factor_rest(scope, may_foresee, &round));
  if (done > 0 && round.pivots > 0)
    GPU_TRY(merge(scope, page, &round));
  page->done += round.pivots;
  return GPU_OK;
}

static gpu_status pivot_page(gpu_scope *scope, const gpu_reflection_job *job) {
  const int64_t n = job->qr.columns;
  progress page = {.qr = job->qr};
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, n, sizeof *page.origins, &page.origins));
  for (int rounds = 0; page.done < gpu_min(job->qr.rows, n); rounds++) {
    gpu_scope inner = gpu_scope_open(scope->context);
    const gpu_status status = run_round(&inner, &page, rounds < MOST_ROUNDS);
    gpu_scope_close(&inner);
    GPU_TRY(status);
  }
  return gpu_write_pivots(scope, job, page.origins);
}

gpu_status gpu_pivot_in_rounds(gpu_scope *scope, const gpu_reflection_job *job) {
  return gpu_pivot_by_parts(scope, job, 1, pivot_page, NULL);
}
