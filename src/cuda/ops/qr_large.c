// QR of pages too large for registers: blocked Householder on all pages at once when they are
// many, and cuSOLVER one by one when they are few.
#include "cuda/libraries/libraries.h"
#include "cuda/ops/operations.h"

// A panel has one block per page, so tall pages must be many to fill the card.
enum { ROWS_PER_PAGE_FOR_LIBRARY = 512 };
// Near 2^24 rows, the 32-bit size of orgqr's workspace overflows without an error.
enum { MOST_ROWS_FOR_ORGQR = 16000000 };
// Pages go in rounds, to bound the workspace.
#define ROUND_BYTES ((int64_t)1 << 30)

typedef struct {
  gpu_qr_work work;
  gpu_pages v, t, x, y;
} blocked_qr;

// c = (I - v*t*v') * c, or with t', for the panel at `first` and the columns of c from `left`.
static gpu_status apply_panel(gpu_scope *scope, const blocked_qr *qr, int64_t first, bool adjoint,
                              gpu_pages c, int64_t left, int64_t columns) {
  const gpu_qr_work *work = &qr->work;
  const gpu_dtype type = work->type;
  const int64_t width = gpu_min(gpu_min(work->rows, work->columns) - first, GPU_PANEL);
  const int64_t m = work->rows - first, n = columns - left, pages = work->pages;
  const gpu_pages v = cuda_pages_at(qr->v, type, first, first, 0);
  const gpu_pages t = cuda_pages_at(qr->t, type, 0, first, 0);
  c = cuda_pages_at(c, type, first, left, 0);
  GPU_TRY(
      cuda_gemm(scope, (cuda_gemm_job){type, width, n, m, pages, v, c, qr->x, .adjoint = true}));
  GPU_TRY(cuda_gemm(
      scope, (cuda_gemm_job){type, width, n, width, pages, t, qr->x, qr->y, .adjoint = adjoint}));
  return cuda_gemm(scope, (cuda_gemm_job){type, m, n, width, pages, v, qr->y, c, .subtract = true});
}

static gpu_status factor_blocked(gpu_scope *scope, const gpu_qr_job *job, gpu_qr_work work) {
  const int64_t m = job->rows, n = job->columns, steps = gpu_min(m, n);
  const int64_t widest = gpu_max(n, job->q ? job->r_rows : 0);
  blocked_qr qr = {.work = work};
  GPU_TRY(cuda_new_pages(scope, job->type, m, steps, job->pages, &qr.v));
  GPU_TRY(cuda_new_pages(scope, job->type, GPU_PANEL, steps, job->pages, &qr.t));
  GPU_TRY(cuda_new_pages(scope, job->type, GPU_PANEL, widest, job->pages, &qr.x));
  GPU_TRY(cuda_new_pages(scope, job->type, GPU_PANEL, widest, job->pages, &qr.y));
  int64_t first = 0;
  for (; first < steps; first += GPU_PANEL) {
    CUDA_TRY(gpu_launch_qr_panel(cuda_launch_of(scope), &work, first, qr.v,
                                 cuda_pages_at(qr.t, job->type, 0, first, 0)));
    GPU_TRY(apply_panel(scope, &qr, first, true, gpu_contiguous(work.work, m, n),
                        gpu_min(first + GPU_PANEL, steps), n));
  }
  CUDA_TRY(gpu_launch_qr_extract(cuda_launch_of(scope), &work, job->r, job->r_rows));
  if (!job->q)
    return GPU_OK;
  CUDA_TRY(gpu_launch_qr_identity(cuda_launch_of(scope), &work, job->q, job->r_rows));
  for (first -= GPU_PANEL; first >= 0; first -= GPU_PANEL)
    GPU_TRY(apply_panel(scope, &qr, first, false, gpu_contiguous(job->q, m, job->r_rows), first,
                        job->r_rows));
  return GPU_OK;
}

static gpu_status factor_by_library(gpu_scope *scope, const gpu_qr_job *job, gpu_qr_work work) {
  const int m = (int)job->rows, n = (int)job->columns, steps = (int)gpu_min(m, n);
  const size_t size = gpu_dtype_size(job->type);
  void *taus = NULL;
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, steps, size, &taus));
  GPU_TRY(cuda_geqrf(scope, job->type, m, n, work.work, taus));
  CUDA_TRY(gpu_launch_qr_extract(cuda_launch_of(scope), &work, job->r, job->r_rows));
  if (!job->q)
    return GPU_OK;
  if (work.work != job->q)
    CUDA_TRY(cudaMemcpyAsync(job->q, work.work, size * m * steps, cudaMemcpyDeviceToDevice,
                             cuda_launch_of(scope)->stream));
  GPU_TRY(cuda_orgqr(scope, job->type, m, (int)job->r_rows, steps, job->q, taus));
  CUDA_TRY(gpu_launch_qr_flip(cuda_launch_of(scope), &work, job->q, job->r_rows));
  return GPU_OK;
}

static gpu_status factor_round(gpu_scope *scope, const gpu_qr_job *job, bool by_library) {
  const int64_t lines = job->pages * job->columns;
  gpu_qr_work work = {job->type, job->rows, job->columns, job->pages, .work = job->q};
  if (!by_library || !job->q || job->columns > job->r_rows)
    GPU_TRY(
        gpu_scratch(scope, GPU_DEVICE, lines * job->rows, gpu_dtype_size(job->type), &work.work));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, lines, sizeof(double), &work.sizes));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, lines, 1, &work.flips));
  GPU_TRY(cuda_zero(scope, work.sizes, lines * sizeof(double)));
  CUDA_TRY(gpu_launch_qr_scale(cuda_launch_of(scope), &work, job->a));
  return (by_library ? factor_by_library : factor_blocked)(scope, job, work);
}

gpu_status cuda_qr_large(gpu_scope *scope, const gpu_qr_job *job) {
  const gpu_dtype type = job->type;
  const int64_t m = job->rows, n = job->columns;
  const int64_t elements = m * gpu_max(n, job->q ? job->r_rows : 0);
  const bool by_library = n > 0 && m > ROWS_PER_PAGE_FOR_LIBRARY * job->pages &&
                          elements < INT32_MAX && (!job->q || m <= MOST_ROWS_FOR_ORGQR);
  const int64_t per_round =
      by_library ? 1
                 : gpu_max(ROUND_BYTES / gpu_max(elements * (int64_t)gpu_dtype_size(type), 1),
                           cuda_launch_of(scope)->multiprocessors);
  for (int64_t page = 0; page < job->pages; page += per_round) {
    gpu_qr_job round = *job;
    round.pages = gpu_min(per_round, job->pages - page);
    round.a = cuda_pages_at(gpu_contiguous(job->a, m, n), type, 0, 0, page).data;
    round.q = cuda_pages_at(gpu_contiguous(job->q, m, job->r_rows), type, 0, 0, page).data;
    round.r = cuda_pages_at(gpu_contiguous(job->r, job->r_rows, n), type, 0, 0, page).data;
    gpu_scope round_scope = gpu_scope_open(scope->context);
    const gpu_status status = factor_round(&round_scope, &round, by_library);
    gpu_scope_close(&round_scope);
    GPU_TRY(status);
  }
  return GPU_OK;
}
