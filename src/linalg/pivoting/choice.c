// Chooses among the methods of pivoted QR.
#include "linalg/page_products.h"
#include "linalg/page_work.h"
#include "linalg/pivoting/orders.h"
#include "runtime/device.h"
#include "runtime/launch.h"

static gpu_status pivot_round(gpu_scope *scope, gpu_page_step_job *job) {
  GPU_TRY(gpu_work_allocate(scope, job));
  GPU_TRY(gpu_work_lines(scope, job, GPU_PAGE_LOAD, 0, job->work.columns + job->work.extras));
  GPU_TRY(gpu_work_factor(scope, job, true, false));
  GPU_TRY(gpu_work_lines(scope, job, GPU_PAGE_STORE_R, 0, job->work.columns));
  GPU_TRY(gpu_work_apply_q(scope, job, true));
  return gpu_work_extras(scope, job, GPU_PAGE_STORE_Q);
}

static gpu_status pivot_by_lines(gpu_scope *scope, const gpu_reflection_job *job) {
  const gpu_qr_job *qr = &job->qr;
  const int64_t m = qr->rows, n = qr->columns;
  const gpu_page_step_job steps = {.work = {.rows = m, .columns = n, .extras = qr->r_rows},
                                   .fit = {.type = qr->type, .rows = m, .columns = n, .a = qr->a},
                                   .q = qr->q,
                                   .r = qr->r,
                                   .p = job->p,
                                   .p_is_matrix = job->p_is_matrix};
  return gpu_work_in_rounds(scope, steps, qr->pages, pivot_round);
}

// Forming Q takes a launch for each page, which many pages with few steps would not repay.
static bool suits_steps(const gpu_qr_job *job) {
  enum { MANY_STEPS = 256, STEPS_FOR_EACH_PAGE = 16, LONGEST_SIDE = 1 << 30 };
  const int64_t steps = gpu_min(job->rows, job->columns);
  return (steps >= MANY_STEPS || steps >= STEPS_FOR_EACH_PAGE * job->all_pages) &&
         gpu_max(job->rows, job->columns) <= LONGEST_SIDE;
}

static gpu_pivoting_method direct_method_for(gpu_scope *scope, const gpu_qr_job *job) {
  if (gpu_team_holds_page(scope, job))
    return gpu_reflect_pages;
  if (gpu_suits_large_pages(scope, job) &&
      (gpu_page_is_mostly_near(scope, job) || job->all_pages > GPU_FEW_LARGE_PAGES ||
       !suits_steps(job)))
    return gpu_pivot_large_pages;
  return suits_steps(job) ? gpu_pivot_step_by_step : pivot_by_lines;
}

static gpu_pivoting_method method_for(gpu_scope *scope, const gpu_qr_job *job) {
  return gpu_suits_rounds(scope, job) ? gpu_pivot_in_rounds : direct_method_for(scope, job);
}

gpu_status gpu_pivot_directly(gpu_scope *scope, const gpu_reflection_job *job) {
  return direct_method_for(scope, &job->qr)(scope, job);
}

// The plain factor R of tall pages has the same pivots as A, and is much smaller. Gives its Q.
static gpu_status pivot_triangles(gpu_scope *scope, gpu_reflection_job job, const void *triangles,
                                  void *r, void **q) {
  const int64_t n = job.qr.columns;
  GPU_TRY(gpu_new_for_pages(scope, &job.qr, n * n, q));
  job.qr.rows = job.qr.r_rows = n;
  job.qr.a = triangles;
  job.qr.q = *q;
  job.qr.r = r;
  return method_for(scope, &job.qr)(scope, &job);
}

static gpu_status pivot_tall(gpu_scope *scope, const gpu_reflection_job *job) {
  const gpu_qr_job *qr = &job->qr;
  const int64_t m = qr->rows, n = qr->columns;
  gpu_qr_job plain = *qr;
  void *q = NULL;
  GPU_TRY(gpu_new_for_pages(scope, qr, m * n, &plain.q));
  GPU_TRY(gpu_new_for_pages(scope, qr, n * n, &plain.r));
  GPU_TRY(GPU_LAUNCH(scope, qr, &plain));
  GPU_TRY(pivot_triangles(scope, *job, plain.r, qr->r, &q));
  return gpu_multiply_pages(scope, &(gpu_product_job){qr->type, m, n, n, qr->pages, plain.q, q,
                                                      m * n, n * n, .c = qr->q});
}

// The later columns of the plain Q stay as they are, and so do the zeros below R's triangle.
static gpu_status pivot_tall_in_full(gpu_scope *scope, const gpu_reflection_job *job) {
  const gpu_qr_job *qr = &job->qr;
  const int64_t n = qr->columns;
  const gpu_pages top = gpu_contiguous(qr->r, qr->rows, n);
  void *triangles = NULL, *q = NULL, *r = NULL;
  GPU_TRY(gpu_new_for_pages(scope, qr, n * n, &r));
  GPU_TRY(GPU_LAUNCH(scope, qr, qr));
  GPU_TRY(gpu_pack_columns(scope, qr, top, n, n, NULL, &triangles));
  GPU_TRY(pivot_triangles(scope, *job, triangles, r, &q));
  GPU_TRY(gpu_unpack_columns(scope, qr, r, n, n, top));
  return gpu_mix_columns_of_q(scope, qr, 0, n, q);
}

gpu_status gpu_pivot_pages(gpu_scope *scope, const gpu_reflection_job *job) {
  const gpu_qr_job *qr = &job->qr;
  const int64_t m = qr->rows, n = qr->columns;
  const gpu_qr_job square = {qr->type, n, n, .r_rows = n, .all_pages = qr->all_pages};
  const gpu_pivoting_method whole = method_for(scope, qr);
  const gpu_pivoting_method reduced = m > n ? method_for(scope, &square) : pivot_by_lines;
  if (reduced == pivot_by_lines)
    return whole(scope, job);
  if (qr->r_rows > n) {
    const bool is_quick = whole == gpu_reflect_pages ||
                          (whole == gpu_pivot_large_pages && gpu_page_is_mostly_near(scope, qr)) ||
                          (whole == gpu_pivot_step_by_step && qr->all_pages == 1);
    return is_quick || m <= 2 * n ? whole(scope, job) : pivot_tall_in_full(scope, job);
  }
  const bool is_much_smaller =
      2 * m >= 3 * n && whole != gpu_pivot_in_rounds && !gpu_page_is_mostly_near(scope, qr);
  return reduced != whole || is_much_smaller ? pivot_tall(scope, job) : whole(scope, job);
}
