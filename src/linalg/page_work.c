#include "linalg/page_work.h"

#include "base/memory.h"
#include "runtime/device.h"

// Elements that may be queued before waiting for them, so that Ctrl-C is seen in time.
#define ELEMENTS_BETWEEN_WAITS ((int64_t)1 << 32)

static size_t scalar_bytes(const gpu_page_step_job *job) {
  return gpu_reals(job->fit.type, 1) * sizeof(double);
}

int64_t gpu_round_bytes(gpu_scope *scope) {
  return gpu_min((int64_t)gpu_backend_of(scope)->pages->round_bytes,
                 (int64_t)(gpu_memory_headroom(scope->context) / 2));
}

gpu_status gpu_work_in_rounds(gpu_scope *scope, gpu_page_step_job job, int64_t pages,
                              gpu_status (*round)(gpu_scope *scope, gpu_page_step_job *job)) {
  const int64_t height = gpu_max(job.fit.rows, job.work.rows) + job.work.columns + 4;
  const int64_t width = gpu_work_steps(&job.work) + job.work.extras + 4;
  const int64_t page_bytes = 2 * height * width * (int64_t)scalar_bytes(&job);
  const int64_t per_round = gpu_max(gpu_round_bytes(scope) / page_bytes, 1);
  for (int64_t first = 0; first < pages; first += per_round) {
    GPU_TRY(gpu_check_interrupt(scope));
    gpu_page_step_job part = job;
    part.first_page = first;
    part.work.pages = gpu_min(per_round, pages - first);
    gpu_scope inner = gpu_scope_open(scope->context);
    const gpu_status status = round(&inner, &part);
    gpu_scope_close(&inner);
    GPU_TRY(status);
  }
  return GPU_OK;
}

gpu_status gpu_work_allocate(gpu_scope *scope, gpu_page_step_job *job) {
  gpu_page_work *work = &job->work;
  const int64_t columns = work->pages * work->columns, lines = columns + work->pages * work->extras;
  const int64_t steps = work->pages * gpu_work_steps(work);
  const size_t size = scalar_bytes(job);
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, lines, work->rows * size, &work->values));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, lines, sizeof(double), &work->sizes));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, columns, sizeof(double), &work->norms));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, columns, sizeof(int64_t), &work->order));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, steps, size, &work->taus));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, steps, size, &work->probes));
  return gpu_scratch(scope, GPU_DEVICE, work->pages, sizeof(int64_t), &work->ranks);
}

gpu_status gpu_work_lines(gpu_scope *scope, gpu_page_step_job *job, gpu_page_step step,
                          int64_t first, int64_t end) {
  job->step = step;
  job->first_line = first;
  job->lines = end - first;
  return end > first ? GPU_LAUNCH(scope, pages->lines, job) : GPU_OK;
}

gpu_status gpu_work_pages(gpu_scope *scope, gpu_page_step_job *job, gpu_page_step step) {
  return gpu_work_lines(scope, job, step, 0, 1);
}

gpu_status gpu_work_extras(gpu_scope *scope, gpu_page_step_job *job, gpu_page_step step) {
  return gpu_work_lines(scope, job, step, job->work.columns, job->work.columns + job->work.extras);
}

gpu_status gpu_let_interrupt_after(gpu_scope *scope, int64_t step, int64_t elements) {
  if ((step + 1) % gpu_ceil_div(ELEMENTS_BETWEEN_WAITS, elements) == 0)
    GPU_TRY(gpu_wait(scope));
  return gpu_check_interrupt(scope);
}

static gpu_status let_interrupt(gpu_scope *scope, const gpu_page_step_job *job) {
  const gpu_page_work *work = &job->work;
  return gpu_let_interrupt_after(scope, job->j,
                                 work->pages * work->rows * (work->columns + work->extras));
}

gpu_status gpu_work_factor(gpu_scope *scope, gpu_page_step_job *job, bool pivoting,
                           bool with_extras) {
  const int64_t end = job->work.columns + (with_extras ? job->work.extras : 0);
  for (job->j = 0; job->j < gpu_work_steps(&job->work); job->j++) {
    GPU_TRY(gpu_work_pages(scope, job, pivoting ? GPU_PAGE_PIVOT : GPU_PAGE_REFLECTOR));
    GPU_TRY(gpu_work_lines(scope, job, GPU_PAGE_REFLECT, job->j + 1, end));
    GPU_TRY(let_interrupt(scope, job));
  }
  return GPU_OK;
}

gpu_status gpu_work_apply_q(gpu_scope *scope, gpu_page_step_job *job, bool to_identity) {
  const int64_t n = job->work.columns;
  for (job->j = gpu_work_steps(&job->work) - 1; job->j >= 0; job->j--) {
    GPU_TRY(gpu_work_lines(scope, job, GPU_PAGE_UNREFLECT, n + (to_identity ? job->j : 0),
                           n + job->work.extras));
    GPU_TRY(let_interrupt(scope, job));
  }
  return GPU_OK;
}
