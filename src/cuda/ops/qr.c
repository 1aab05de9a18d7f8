// Chooses a QR tier by the size of a page, and builds wide and tall pages out of register tiles.
#include "cuda/jit/qr_tiles.h"
#include "cuda/libraries/libraries.h"
#include "cuda/ops/operations.h"

static gpu_tile_job whole_pages(const gpu_qr_job *job) {
  return (gpu_tile_job){.type = job->type,
                        .rows = job->rows,
                        .pages = job->pages,
                        .all_pages = job->all_pages,
                        .leaves = 1,
                        .columns = (int)job->columns,
                        .r_rows = (int)job->r_rows,
                        .a = gpu_contiguous(job->a, job->rows, job->columns),
                        .q = gpu_contiguous(job->q, job->rows, job->r_rows),
                        .r = gpu_contiguous(job->r, job->r_rows, job->columns)};
}

// The leading square decides Q; the rest of R is Q'*A.
static gpu_status factor_wide(gpu_scope *scope, const gpu_qr_job *job) {
  const int64_t m = job->rows;
  gpu_tile_job square = whole_pages(job);
  square.columns = (int)m;
  if (!job->q)
    GPU_TRY(cuda_new_pages(scope, job->type, m, m, job->pages, &square.q));
  GPU_TRY(cuda_factor_tiles(scope, &square));
  return cuda_gemm(scope,
                   (cuda_gemm_job){job->type, m, job->columns - m, m, job->pages, square.q,
                                   cuda_pages_at(square.a, job->type, 0, m, 0),
                                   cuda_pages_at(square.r, job->type, 0, m, 0), .adjoint = true});
}

// q = (the Q of each leaf) * (its rows of the stack's Q), for leaves [first, end) of equal height.
static gpu_status combine_leaves(gpu_scope *scope, const gpu_tile_job *leaves, gpu_pages stack_q,
                                 gpu_pages q, int64_t first, int64_t end) {
  const gpu_dtype type = leaves->type;
  const int64_t n = leaves->columns, top = gpu_leaf_start(leaves->rows, leaves->leaves, first);
  const int64_t height = gpu_leaf_start(leaves->rows, leaves->leaves, first + 1) - top;
  // A batch has one stride: it runs over the pages or over the leaves, whichever are more.
  const bool by_page = end - first > leaves->pages;
  for (int64_t i = 0; i < (by_page ? leaves->pages : end - first); i++) {
    const int64_t page = by_page ? i : 0, leaf = by_page ? 0 : i;
    cuda_gemm_job product = {type,
                             height,
                             n,
                             n,
                             by_page ? end - first : leaves->pages,
                             .a = cuda_pages_at(leaves->q, type, top + leaf * height, 0, page),
                             .b = cuda_pages_at(stack_q, type, (first + leaf) * n, 0, page),
                             .c = cuda_pages_at(q, type, top + leaf * height, 0, page)};
    if (by_page) {
      product.a.page_stride = product.c.page_stride = height;
      product.b.page_stride = n;
    }
    GPU_TRY(cuda_gemm(scope, product));
  }
  return GPU_OK;
}

// TSQR: factor blocks of rows, then the stack of their Rs, and multiply the Qs out.
static gpu_status factor_tall(gpu_scope *scope, const gpu_qr_job *job, int capacity) {
  const int64_t n = job->columns;
  gpu_tile_job leaves = whole_pages(job);
  leaves.leaves = gpu_ceil_div(job->rows, capacity);
  leaves.r_rows = (int)n;
  gpu_pages stack_q = {0};
  GPU_TRY(cuda_new_pages(scope, job->type, leaves.leaves * n, n, job->pages, &leaves.r));
  if (job->q) {
    GPU_TRY(cuda_new_pages(scope, job->type, job->rows, n, job->pages, &leaves.q));
    GPU_TRY(cuda_new_pages(scope, job->type, leaves.leaves * n, n, job->pages, &stack_q));
  }
  GPU_TRY(cuda_factor_tiles(scope, &leaves));

  gpu_pages r = {.data = job->r};
  if (job->r_rows > n)
    GPU_TRY(cuda_new_pages(scope, job->type, n, n, job->pages, &r));
  GPU_TRY(cuda_qr(scope, &(gpu_qr_job){job->type, leaves.leaves * n, n, job->pages, n,
                                       leaves.r.data, stack_q.data, r.data, job->all_pages}));
  if (job->r_rows > n) {
    const gpu_qr_work square = {job->type, n, n, job->pages, .work = r.data};
    CUDA_TRY(gpu_launch_qr_extract(cuda_launch_of(scope), &square, job->r, job->r_rows));
  }
  if (!job->q)
    return GPU_OK;
  const gpu_pages q = gpu_contiguous(job->q, job->rows, n);
  const int64_t taller = job->rows % leaves.leaves;
  GPU_TRY(combine_leaves(scope, &leaves, stack_q, q, 0, taller));
  return combine_leaves(scope, &leaves, stack_q, q, taller, leaves.leaves);
}

gpu_status cuda_qr(gpu_scope *scope, const gpu_qr_job *job) {
  const int64_t m = job->rows, n = job->columns, widest = gpu_max(n, job->q ? job->r_rows : 0);
  const int capacity = cuda_plain_tile_rows(job->type, widest);
  if (n == 0)
    return cuda_qr_large(scope, job);
  // A product does the columns of a much wider page sooner than its team would.
  if (n <= gpu_max(2 * gpu_ceil_power_of_two(m), 16) &&
      cuda_tile_holds(job->type, m, widest, job->all_pages)) {
    const gpu_tile_job tiles = whole_pages(job);
    return cuda_factor_tiles(scope, &tiles);
  }
  if (m < n && cuda_tile_holds(job->type, m, m, job->all_pages))
    return factor_wide(scope, job);
  if (m > n && widest == n && 2 * n <= capacity)
    return factor_tall(scope, job, capacity);
  return cuda_qr_large(scope, job);
}
