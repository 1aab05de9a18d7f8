// Pivoted QR of pages that together are too large for the cache. All are factored by plain QR in
// the order that is foreseen, and those whose pivots prove wrong are factored again.
#include "backend/pages_steps.h"
#include "linalg/page_work.h"
#include "linalg/pivoting/forecast.h"
#include "linalg/pivoting/orders.h"
#include "runtime/launch.h"
#include "runtime/transfer.h"

bool gpu_suits_batches(gpu_scope *scope, const gpu_qr_job *job) {
  // A launch for each step is quick for fewer columns, and a CPU's BLAS is slow on smaller pages.
  enum { MANY_COLUMNS = 2048, LEAST_SIDE_ON_CPU = 145 };
  const struct gpu_pages_steps *steps = gpu_backend_of(scope)->pages;
  const int64_t m = job->rows, n = job->columns, pages = job->all_pages;
  if (pages < 2 || m > 2 * n || gpu_min(m, n) < (steps->has_teams ? 1 : LEAST_SIDE_ON_CPU) ||
      m * n >= steps->cached_bytes / (int64_t)gpu_dtype_size(job->type) ||
      gpu_team_holds_page(scope, job))
    return false;
  if (gpu_suits_large_pages(scope, job))
    return !gpu_page_is_mostly_near(scope, job);
  return gpu_is_flat(m, n) ? gpu_suits_shortlists(m, n, pages) : n * pages >= MANY_COLUMNS;
}

// Copies the listed pages of so many elements into a stack of their own, or back from it.
static gpu_status move_pages(gpu_scope *scope, const gpu_qr_job *few, int64_t elements,
                             gpu_placement placement) {
  placement.from_stride = placement.to_stride = elements;
  return gpu_place_columns(scope, few->type, elements, few->pages, 1, placement);
}

// `spare` has room for all of A.
static gpu_status factor_again(gpu_scope *scope, const gpu_qr_job *all, const int *pages,
                               int64_t count, void *spare, int *order) {
  const int64_t n = all->columns, q_count = all->rows * all->r_rows, r_count = all->r_rows * n;
  gpu_qr_job few = *all;
  few.pages = count;
  few.a = spare;
  int *list = NULL;
  GPU_TRY(gpu_new_for_pages(scope, &few, q_count, &few.q));
  GPU_TRY(gpu_new_for_pages(scope, &few, r_count, &few.r));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, count, sizeof *list, &list));
  GPU_TRY(gpu_upload(scope, list, pages, count * sizeof *list));
  GPU_TRY(move_pages(scope, &few, all->rows * n, (gpu_placement){all->a, spare, .order = list}));
  GPU_TRY(gpu_pivot_for_order(scope, &few, list, order));
  GPU_TRY(move_pages(scope, &few, q_count,
                     (gpu_placement){few.q, all->q, .order = list, .scatters = true}));
  return move_pages(scope, &few, r_count,
                    (gpu_placement){few.r, all->r, .order = list, .scatters = true});
}

// Declines if most of the pages are of too low a rank to be foreseen.
static gpu_status pivot_round(gpu_scope *scope, const gpu_reflection_job *job) {
  const gpu_qr_job *qr = &job->qr;
  const int64_t m = qr->rows, n = qr->columns, lines = n * qr->pages, steps = gpu_min(m, n);
  gpu_forecast_job forecast = {qr->type, m, n, qr->pages, .column_stride = m, .a = qr->a};
  int *foreseen = NULL, complete = 0;
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, lines, sizeof *forecast.sizes, &forecast.sizes));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, lines, sizeof *forecast.order, &forecast.order));
  GPU_TRY(gpu_scratch(scope, GPU_HOST, qr->pages, sizeof *foreseen, &foreseen));
  GPU_TRY(gpu_forecast_pivots(scope, &forecast, foreseen));
  for (int64_t page = 0; page < qr->pages; page++)
    complete += foreseen[page] >= steps - 1;
  GPU_DECLINE_UNLESS(2 * (int64_t)complete >= qr->pages);

  int *const order = forecast.order, *again = NULL, count = 0;
  unsigned long long *wrong = NULL;
  void *ordered = NULL;
  GPU_TRY(gpu_scratch(scope, GPU_HOST, qr->pages, sizeof *wrong, &wrong));
  GPU_TRY(gpu_scratch(scope, GPU_HOST, qr->pages, sizeof *again, &again));
  GPU_TRY(gpu_new_for_pages(scope, qr, m * n, &ordered));
  GPU_TRY(gpu_place_columns(scope, qr->type, m, n, qr->pages,
                            (gpu_placement){qr->a, ordered, m, m, .order = order}));
  gpu_qr_job plain = *qr;
  plain.a = ordered;
  GPU_TRY(GPU_LAUNCH(scope, qr, &plain));
  GPU_TRY(gpu_count_wrong_pivots(scope, qr, forecast.sizes, order, steps, wrong));
  for (int page = 0; page < qr->pages; page++)
    if (wrong[page] > 0)
      again[count++] = page;
  if (count > 0)
    GPU_TRY(factor_again(scope, qr, again, count, ordered, order));
  return gpu_write_pivots(scope, job, order);
}

gpu_status gpu_pivot_in_batches(gpu_scope *scope, const gpu_reflection_job *job,
                                gpu_pivoting_method otherwise) {
  enum { LISTS = 8 }; // of numbers for each column
  const gpu_qr_job *all = &job->qr;
  const int64_t wide_size = gpu_reals(all->type, sizeof(double));
  const int64_t m = all->rows, n = all->columns;
  const int64_t page_bytes = wide_size * (2 * m + (gpu_is_flat(m, n) ? LISTS : n)) * n;
  const int64_t per_round = gpu_max(gpu_round_bytes(scope) / page_bytes, 1);
  return gpu_pivot_by_parts(scope, job, per_round, pivot_round, otherwise);
}
