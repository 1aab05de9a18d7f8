// Pivoted QR of pages that together are too large for the cache. All are factored by plain QR in
// the order that is foreseen, and those whose pivots prove wrong are factored again.
#include <string.h>

#include "backend/pages_steps.h"
#include "linalg/page_work.h"
#include "linalg/pivoting/forecast.h"
#include "linalg/pivoting/orders.h"
#include "runtime/launch.h"

// A team does a smaller page sooner, since much of it stays in the team's near memory.
bool gpu_suits_batches(gpu_scope *scope, const gpu_qr_job *job) {
  enum { LEAST_STEPS = 145, PAGES_IN_CACHE = 100 };
  const int64_t m = job->rows, n = job->columns,
                cached = gpu_backend_of(scope)->pages->cached_bytes;
  const int64_t bytes = m * n * (int64_t)gpu_dtype_size(job->type);
  return gpu_min(m, n) >= LEAST_STEPS && n <= 2 * m && m <= 2 * n && job->all_pages > 1 &&
         bytes >= cached / PAGES_IN_CACHE && bytes > 2 * cached / job->all_pages;
}

// Copies the listed pages of so many elements into a stack of their own, or back from it.
static gpu_status move_pages(gpu_scope *scope, const gpu_qr_job *few, int64_t elements,
                             gpu_placement placement) {
  placement.from_stride = placement.to_stride = elements;
  const gpu_items items = {
      .type = few->type, .count = elements * few->pages, .rows = elements, .columns = few->pages};
  return gpu_place_columns(scope, items, placement);
}

// `spare` has room for all of A.
static gpu_status factor_again(gpu_scope *scope, const gpu_qr_job *all, const int *pages,
                               int64_t count, void *spare, int *order) {
  const int64_t n = all->columns, q_count = all->rows * all->r_rows, r_count = all->r_rows * n;
  const size_t size = gpu_dtype_size(all->type);
  gpu_qr_job few = *all;
  few.pages = count;
  few.a = spare;
  int *list = NULL, *found = NULL;
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, q_count * count, size, &few.q));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, r_count * count, size, &few.r));
  GPU_TRY(gpu_scratch(scope, GPU_HOST, n * count, sizeof *found, &found));
  GPU_TRY(gpu_send_order(scope, pages, count, &list));
  GPU_TRY(move_pages(scope, &few, all->rows * n, (gpu_placement){all->a, spare, .order = list}));
  GPU_TRY(gpu_pivot_for_order(scope, &few, found));
  for (int64_t k = 0; k < count; k++)
    memcpy(order + pages[k] * n, found + k * n, n * sizeof *order);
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
  int64_t *foreseen = NULL, complete = 0;
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, lines, sizeof *forecast.sizes, &forecast.sizes));
  GPU_TRY(gpu_scratch(scope, GPU_HOST, lines, sizeof *forecast.order, &forecast.order));
  GPU_TRY(gpu_scratch(scope, GPU_HOST, qr->pages, sizeof *foreseen, &foreseen));
  GPU_TRY(gpu_forecast_pivots(scope, &forecast, foreseen));
  for (int64_t page = 0; page < qr->pages; page++)
    complete += foreseen[page] >= steps - 1;
  GPU_DECLINE_UNLESS(2 * complete >= qr->pages);

  int *order = NULL, *again = NULL, count = 0;
  unsigned long long *wrong = NULL;
  void *ordered = NULL;
  GPU_TRY(gpu_scratch(scope, GPU_HOST, qr->pages, sizeof *wrong, &wrong));
  GPU_TRY(gpu_scratch(scope, GPU_HOST, qr->pages, sizeof *again, &again));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, m * lines, gpu_dtype_size(qr->type), &ordered));
  GPU_TRY(gpu_send_order(scope, forecast.order, lines, &order));
  const gpu_items elements = {.type = qr->type, .count = m * lines, .rows = m, .columns = n};
  GPU_TRY(
      gpu_place_columns(scope, elements, (gpu_placement){qr->a, ordered, m, m, .order = order}));
  gpu_qr_job plain = *qr;
  plain.a = ordered;
  GPU_TRY(GPU_LAUNCH(scope, qr, &plain));
  GPU_TRY(gpu_count_wrong_pivots(scope, qr, forecast.sizes, order, steps, wrong));
  for (int page = 0; page < qr->pages; page++)
    if (wrong[page] > 0)
      again[count++] = page;
  if (count > 0)
    GPU_TRY(factor_again(scope, qr, again, count, ordered, forecast.order));
  return gpu_write_pivots(scope, job, forecast.order);
}

gpu_status gpu_pivot_in_batches(gpu_scope *scope, const gpu_reflection_job *job,
                                gpu_pivoting_method otherwise) {
  const gpu_qr_job *all = &job->qr;
  const int64_t wide_size = gpu_reals(all->type, sizeof(double));
  const int64_t page_bytes = wide_size * (all->rows + 2 * all->columns) * all->columns;
  const int64_t per_round = gpu_max(gpu_round_bytes(scope) / page_bytes, 1);
  return gpu_pivot_by_parts(scope, job, per_round, pivot_round, otherwise);
}
