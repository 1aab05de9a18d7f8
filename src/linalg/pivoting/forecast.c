#include "linalg/pivoting/forecast.h"

#include "backend/pages_steps.h"
#include "linalg/page_work.h"
#include "linalg/pivoting/orders.h"
#include "linalg/pivoting/shortlist.h"
#include "runtime/device.h"
#include "runtime/launch.h"
#include "runtime/transfer.h"

// A wrong pivot costs a page on its own another round, so it stops while its pivots are still sure.
// If it falls steeply, there are few steps that could go wrong, and it goes as far as a batch does.
#define SURE_SHARE 0x1p-20
#define LIKELY_SHARE 0x1p-36
enum { FEW_STEPS = 256 };
// With more columns than this for each row, A'*A costs more than shortlists do.
enum { FLAT = 4 };

// A longer panel has more to read at each step, and a shorter one more passes over `gram`.
static int panel_rows_for(const struct gpu_pages_steps *steps, const gpu_gram_job *job) {
  enum { LONG_PANEL = 256, SHORT_PANEL = 32, MOST_COLUMNS_FOR_SHORT = 512 };
  if (!steps->has_teams)
    return SHORT_PANEL;
  if (job->is_panel_turned)
    return job->columns > MOST_COLUMNS_FOR_SHORT ? 2 * SHORT_PANEL : SHORT_PANEL;
  const int64_t row_bytes = job->columns * (int64_t)gpu_dtype_size(gpu_gram_type(job));
  return row_bytes * LONG_PANEL > steps->cached_bytes ? LONG_PANEL / 4 * 3 : LONG_PANEL;
}

static void choose_panel(gpu_scope *scope, gpu_gram_job *job) {
  // So many columns keep a card busy with a thread each.
  enum { MANY_LINES = 1 << 14 };
  const struct gpu_pages_steps *steps = gpu_backend_of(scope)->pages;
  job->is_panel_turned =
      job->pages > 1 && (!steps->has_teams || job->columns <= GPU_LARGEST_GRAM_TEAM ||
                         job->columns >= MANY_LINES / job->pages);
  job->panel_rows = panel_rows_for(steps, job);
}

static gpu_status take_panel(gpu_scope *scope, gpu_gram_job *job, int count) {
  if (job->is_panel_turned) {
    job->in_panel = count;
    GPU_TRY(gpu_fill_panels(scope, job));
    job->step += count;
    return GPU_OK;
  }
  for (job->in_panel = 0; job->in_panel < count; job->in_panel++, job->step++)
    GPU_TRY(gpu_run_gram_stage(scope, job, GPU_GRAM_STEP));
  return GPU_OK;
}

static gpu_status take_steps(gpu_scope *scope, gpu_gram_job *job) {
  const int steps = (int)gpu_min(job->rows, job->columns);
  int *taken = NULL;
  choose_panel(scope, job);
  GPU_TRY(gpu_zeroed_scratch(scope, (int64_t)job->columns * job->pages * job->panel_rows,
                             gpu_dtype_size(gpu_gram_type(job)), &job->panel));
  GPU_TRY(gpu_scratch(scope, GPU_HOST, job->pages, sizeof *taken, &taken));
  GPU_TRY(gpu_start_gram(scope, job));
  for (;;) {
    if (job->pages == 1 && job->step >= FEW_STEPS)
      job->least_share = SURE_SHARE;
    GPU_TRY(take_panel(scope, job, (int)gpu_min(job->panel_rows, steps - job->step)));
    if (job->step == steps)
      return GPU_OK;
    GPU_TRY(gpu_download(scope, taken, job->taken, job->pages * sizeof *taken));
    GPU_TRY(gpu_check_interrupt(scope));
    bool goes_on = false;
    for (int page = 0; page < job->pages; page++)
      goes_on |= taken[page] == job->step;
    if (!goes_on)
      return GPU_OK;
    GPU_TRY(gpu_deduct_panel(scope, job));
  }
}

bool gpu_is_flat(int64_t rows, int64_t columns) {
  return columns > FLAT * rows;
}

// A launch for each step takes longer with each column, and with its rows beyond a warp's.
bool gpu_suits_shortlists(int64_t rows, int64_t columns, int64_t pages) {
  enum { MANY_COLUMNS = 8192, MANY_ELEMENTS = 1 << 20 };
  return gpu_is_flat(rows, columns) &&
         (columns * pages >= MANY_COLUMNS || rows * columns * pages >= MANY_ELEMENTS);
}

static gpu_status forecast(gpu_scope *scope, const gpu_forecast_job *job, int *foreseen) {
  const int64_t n = job->columns, lines = n * job->pages;
  const bool is_flat = gpu_is_flat(job->rows, n);
  gpu_gram_job gram = {.type = job->type,
                       .rows = (int)job->rows,
                       .columns = (int)n,
                       .pages = (int)job->pages,
                       .least_share = is_flat ? SURE_SHARE : LIKELY_SHARE,
                       .a = job->a,
                       .settled = job->settled,
                       .sizes = job->sizes};
  if (!is_flat)
    GPU_TRY(gpu_scratch(scope, GPU_DEVICE, lines * job->rows, gpu_dtype_size(gpu_gram_type(&gram)),
                        &gram.scaled));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, lines, sizeof *gram.wholes, &gram.wholes));
  GPU_TRY(gpu_run_gram_stage(scope, &gram, GPU_GRAM_SCALE));
  GPU_TRY((is_flat ? gpu_take_steps_by_shortlists : take_steps)(scope, &gram));
  return gpu_order_by_steps(scope, &gram, job->order, foreseen);
}

gpu_status gpu_forecast_pivots(gpu_scope *scope, const gpu_forecast_job *job, int *foreseen) {
  gpu_scope inner = gpu_scope_open(scope->context);
  const gpu_status status = forecast(&inner, job, foreseen);
  gpu_scope_close(&inner);
  return status;
}
