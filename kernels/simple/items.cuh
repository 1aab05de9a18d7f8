// The frame of a simple kernel (src/math/kernel/kernel.h). Its source defines, before this: the
// kernel as `chosen`, ENTRY, THREADS, JOB_BYTES, and `index_t`, which has 32 bits if that is
// enough.
#include "kernels/simple/overlap.cuh"

static_assert(sizeof(chosen::job_fields) == JOB_BYTES, "the host lays out this job differently");

extern "C" __global__ void __launch_bounds__(THREADS)
    ENTRY(const gpu_item_range range, const __grid_constant__ chosen::job_fields job) {
  const int64_t threads = (int64_t)gridDim.x * THREADS;
  bool gives_up = false;
  await_earlier_kernels();
  // Most threads have few items, and unrolling would cost each of them a division.
#pragma unroll 1
  for (int64_t i = range.first + (int64_t)blockIdx.x * THREADS + threadIdx.x;
       i < range.end && !gives_up; i += threads) {
    // The compiler drops these divisions unless the body uses their results.
    const index_t line = (index_t)i / (index_t)range.rows, page = line / (index_t)range.columns;
    chosen::run_item(&job, i, (index_t)i - line * (index_t)range.rows,
                     line - page * (index_t)range.columns, page, &gives_up);
  }
}
