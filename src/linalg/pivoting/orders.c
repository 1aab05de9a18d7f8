#include "math/kernel/atomics.h"
#include "math/kernel/generic.h"
#include "math/kernel/kernel.h"
#include "math/linalg/gram_job.h"

#define FLOATS_AND_ORDERS(X, ...) GPU_FLOATS(X, __VA_ARGS__) X(i32, i32, GPU_INT32, __VA_ARGS__)

GPU_KERNEL(
    place_columns, FLOATS_AND_ORDERS,
    (const T *from; T * to; int64_t from_column, from_page, to_column, to_page, columns;
     const int *order; bool scatters;),
    {
      const int64_t other = job->order ? job->order[page * job->columns + column] : column;
      job->to[page * job->to_page + (job->scatters ? other : column) * job->to_column + row] =
          job->from[page * job->from_page + (job->scatters ? column : other) * job->from_column +
                    row];
    })

// An item is column `row` of page `column`.
GPU_KERNEL(check_pivots, GPU_FLOATS,
           (const T *r; const double *sizes; const int *order; int64_t rows, pivots; double slack;
            unsigned long long *wrong;),
           {
             const T *r = job->r + (i - row) * job->rows;
             const double scale = 1 / job->sizes[i - row + job->order[i]];
             double rest = 0;
             int64_t wrong = 0;
             GPU_UNROLL(8)
             for (int64_t j = row < job->pivots ? row : job->rows - 1; j >= 0; j--) {
               const T x = r[row * job->rows + j];
               const double re = gpu_re(x) * scale, im = gpu_im(x) * scale;
               const int64_t k = gpu_min(j, job->pivots - 1);
               const double pivot = gpu_re(r[k * job->rows + k]) * scale * job->slack;
               rest += re * re + im * im;
               wrong = j < job->pivots && !(rest <= pivot * pivot) ? job->pivots - j : wrong;
             }
             if (wrong > 0)
               gpu_atomic_max(&job->wrong[column], wrong);
           })

// From 1, the place of a column among the `pivots` of its page, or 0.
GPU_INLINE int place_of(const int *taken_at, int settled, int64_t pivots, int c) {
  return c < settled                                          ? c + 1
         : taken_at[c] > 0 && settled + taken_at[c] <= pivots ? settled + taken_at[c]
                                                              : 0;
}

// An item is column `row` of page `column`. As in LAPACK, a pivot swaps with the column in its
// place.
GPU_KERNEL(order_by_steps, GPU_UNTYPED,
           (const int *taken_at, *taken, *settled; int64_t columns, steps; int *order, *pivots;), {
             const int *taken_at = job->taken_at + column * job->columns;
             const int settled = gpu_settled_in(job->settled, column);
             const int64_t pivots = gpu_min(settled + job->taken[column], job->steps);
             int c = (int)row, place = place_of(taken_at, settled, pivots, c);
             if (row == 0)
               job->pivots[column] = (int)pivots;
             if (place > 0)
               job->order[i - row + place - 1] = c;
             if (row < pivots)
               return;
             for (; place > 0; place = place_of(taken_at, settled, pivots, c))
               c = place - 1;
             job->order[i] = c;
           })

GPU_KERNEL(read_pivots, GPU_REAL_FLOATS, (const T *p; int *order;),
           { job->order[i] = (int)job->p[i] - 1; })

// As a matrix, P is double.
GPU_KERNEL(write_pivots, GPU_REAL_FLOATS, (const int *order; bool is_matrix; T * p;), {
  job->p[i] = job->is_matrix ? (T)(row == job->order[column]) : (T)(job->order[i] + 1);
})

#ifdef GPU_HOST_CODE
#include "backend/linalg_steps.h"
#include "backend/run_kernel.h"
#include "linalg/pivoting/orders.h"
#include "runtime/launch.h"
#include "runtime/transfer.h"

gpu_status gpu_place_columns(gpu_scope *scope, gpu_dtype type, int64_t rows, int64_t columns,
                             int64_t pages, gpu_placement placement) {
  const gpu_items elements = {
      .type = type, .count = rows * columns * pages, .rows = rows, .columns = columns};
  const gpu_pages from = placement.from, to = placement.to;
  return GPU_RUN(scope, place_columns, elements, from.data, to.data, from.column_stride,
                 from.page_stride, to.column_stride, to.page_stride, columns, placement.order,
                 placement.scatters);
}

gpu_status gpu_pack_columns(gpu_scope *scope, const gpu_qr_job *qr, gpu_pages from, int64_t rows,
                            int64_t columns, const int *order, void **copy) {
  GPU_TRY(gpu_new_for_pages(scope, qr, rows * columns, copy));
  return gpu_place_columns(
      scope, qr->type, rows, columns, qr->pages,
      (gpu_placement){from, gpu_contiguous(*copy, rows, columns), .order = order});
}

gpu_status gpu_unpack_columns(gpu_scope *scope, const gpu_qr_job *qr, const void *copy,
                              int64_t rows, int64_t columns, gpu_pages to) {
  return gpu_place_columns(scope, qr->type, rows, columns, qr->pages,
                           (gpu_placement){gpu_contiguous(copy, rows, columns), .to = to});
}

gpu_status gpu_mix_columns_of_q(gpu_scope *scope, const gpu_qr_job *qr, int64_t first,
                                int64_t count, const void *squares) {
  const int64_t m = qr->rows;
  const gpu_pages basis = gpu_contiguous(gpu_qr_element(qr, qr->q, first * m), m, qr->r_rows);
  void *copy = NULL;
  GPU_TRY(gpu_pack_columns(scope, qr, basis, m, count, NULL, &copy));
  const gpu_gemm_factor left = {copy, m, m * count, GPU_AS_STORED},
                        right = {squares, count, count * count, GPU_AS_STORED};
  return GPU_LAUNCH(scope, linalg->multiply_add,
                    &(gpu_gemm_job){qr->type, m, count, count, qr->pages, left, right, basis.data,
                                    m, basis.page_stride, .alpha = 1});
}

gpu_status gpu_order_by_steps(gpu_scope *scope, const gpu_gram_job *job, int *order, int *pivots) {
  const int64_t n = job->columns;
  int *counts = NULL;
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, job->pages, sizeof *counts, &counts));
  const gpu_items items = {.count = n * job->pages, .rows = n, .columns = job->pages};
  GPU_TRY(GPU_RUN(scope, order_by_steps, items, job->taken_at, job->taken, job->settled, n,
                  gpu_min(job->rows, n), order, counts));
  return gpu_download(scope, pivots, counts, job->pages * sizeof *counts);
}

gpu_status gpu_count_right_pivots(gpu_scope *scope, const gpu_qr_job *qr, const double *sizes,
                                  const int *order, int pivots, int *right) {
  const double epsilon = gpu_is_single(qr->type) ? FLT_EPSILON : DBL_EPSILON;
  unsigned long long *counts = NULL, *wrong = NULL;
  GPU_TRY(gpu_scratch(scope, GPU_HOST, qr->pages, sizeof *wrong, &wrong));
  GPU_TRY(gpu_zeroed_scratch(scope, qr->pages, sizeof *counts, &counts));
  const gpu_items columns = {.type = qr->type,
                             .count = qr->columns * qr->pages,
                             .rows = qr->columns,
                             .columns = qr->pages,
                             .work = qr->r_rows};
  GPU_TRY(GPU_RUN(scope, check_pivots, columns, qr->r, sizes, order, qr->r_rows, pivots,
                  1 + (double)gpu_min(8 * qr->rows, 4096) * epsilon, counts));
  GPU_TRY(gpu_download(scope, wrong, counts, qr->pages * sizeof *counts));
  for (int64_t page = 0; page < qr->pages; page++)
    right[page] = pivots - (int)wrong[page];
  return GPU_OK;
}

gpu_status gpu_pivot_for_order(gpu_scope *scope, const gpu_qr_job *qr, int *order) {
  const gpu_items items = {gpu_type_of_p(qr->type, false), .count = qr->columns * qr->pages};
  void *p = NULL;
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, items.count, gpu_dtype_size(items.type), &p));
  GPU_TRY(gpu_pivot_directly(scope, &(gpu_reflection_job){*qr, p, false}));
  return GPU_RUN(scope, read_pivots, items, p, order);
}

gpu_status gpu_write_pivots(gpu_scope *scope, const gpu_reflection_job *job, const int *order) {
  const int64_t lines = job->qr.columns * job->qr.pages,
                rows = job->p_is_matrix ? job->qr.columns : 1;
  const gpu_items items = {.type = gpu_type_of_p(job->qr.type, job->p_is_matrix),
                           .count = rows * lines,
                           .rows = rows,
                           .columns = lines};
  return GPU_RUN(scope, write_pivots, items, order, job->p_is_matrix, job->p);
}
#endif
