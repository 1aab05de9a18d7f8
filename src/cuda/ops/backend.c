// The CUDA back end, and those of its operations that are a single launch.
#include "cuda/jit/module_cache.h"
#include "cuda/jit/program.h"
#include "cuda/jit/routine.h"
#include "cuda/jit/simple_kernel.h"
#include "cuda/jit/team_kernel.h"
#include "cuda/ops/operations.h"
#include "cuda/runtime/card_report.h"
#include "cuda/runtime/graphs.h"
#include "cuda/runtime/staging.h"
#include "cuda/runtime/transfer.h"
#include "kernels/solvers/launch_lsqr.h"
#include "kernels/solvers/launch_relaxation.h"

enum { TILED_CELLS_PER_MULTIPROCESSOR = 1 << 14 };

static gpu_status axpby(gpu_scope *scope, const gpu_axpby_job *job) {
  CUDA_TRY(gpu_launch_axpby(cuda_launch_of(scope), job));
  return GPU_OK;
}

static gpu_status mean(gpu_scope *scope, const gpu_mean_job *job) {
  const int64_t count = gpu_mean_partials(cuda_launch_of(scope), job);
  gpu_mean_sum *partials = NULL;
  if (count > 0)
    GPU_TRY(gpu_scratch(scope, GPU_DEVICE, count, sizeof *partials, &partials));
  CUDA_TRY(gpu_launch_mean(cuda_launch_of(scope), job, partials));
  return GPU_OK;
}

static gpu_status jacobi(gpu_scope *scope, const gpu_grid *grid, const void *from, void *to,
                         int sweeps) {
  if (grid->rows * grid->columns >
      (int64_t)TILED_CELLS_PER_MULTIPROCESSOR * cuda_launch_of(scope)->multiprocessors)
    CUDA_TRY(gpu_launch_jacobi_stream(cuda_launch_of(scope), grid, from, to, sweeps));
  else
    CUDA_TRY(gpu_launch_jacobi_tiles(cuda_launch_of(scope), grid, from, to, sweeps));
  return GPU_OK;
}

static gpu_status grid_residual(gpu_scope *scope, const gpu_grid *grid, const void *u,
                                bool zero_guess, double *norm) {
  CUDA_TRY(gpu_launch_grid_residual(cuda_launch_of(scope), grid, u, zero_guess));
  return cuda_read(scope, norm, &cuda_launch_of(scope)->block_sums->norm, sizeof *norm);
}

static gpu_status lsqr_step(gpu_scope *scope, const gpu_lsqr_job *job, gpu_lsqr_step step,
                            const void *p, void *out, int64_t count) {
  CUDA_TRY(gpu_launch_lsqr_step(cuda_launch_of(scope), job, step, p, out, count));
  return GPU_OK;
}

static gpu_status lsqr_update(gpu_scope *scope, const gpu_lsqr_job *job, int64_t iteration) {
  CUDA_TRY(gpu_launch_lsqr_update(cuda_launch_of(scope), job, iteration));
  return GPU_OK;
}

extern const struct gpu_preconditioner_steps cuda_preconditioner_steps;
extern const struct gpu_relaxation_steps cuda_relaxation_steps;
extern const struct gpu_pages_steps cuda_pages_steps;
extern const struct gpu_linalg_steps cuda_linalg_steps;
extern const struct gpu_signal_steps cuda_signal_steps;
extern const struct gpu_scan_steps cuda_scan_steps;
extern const struct gpu_index_steps cuda_index_steps;
extern const struct gpu_own_code_steps cuda_own_code_steps;

const gpu_backend gpu_cuda_backend = {
    .name = "cuda",
    .puts_off = true,
    .count_devices = cuda_count_devices,
    .read_card = cuda_report_card,
    .graphics_driver_version = cuda_graphics_driver_version,
    .open = cuda_open,
    .close = cuda_close,
    .join_threads = cuda_join_compilers,
    .describe = cuda_describe,
    .synchronise = cuda_synchronise,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .apply_cache_policy = cuda_apply_cache_policy,
    .zero = cuda_zero,
    .copy = cuda_copy,
    .fence = cuda_fence,
    .transfer = cuda_transfer,
    .read_at_fence = cuda_read_at_fence,
    .staging = cuda_staging,
    .stage = cuda_stage,
    .capture = cuda_capture,
    .launch_graph = cuda_launch_graph,
    .free_graph = cuda_free_graph,
    .run_kernel = cuda_run_kernel,
    .run_teams = cuda_run_teams,
    .prepare_kernels = cuda_prepare_kernels,
    .run_program = cuda_run_program,
    .compile_only_program = cuda_compile_only_program,
    .run_routine = cuda_run_routine,
    .compile_only_routine = cuda_compile_only_routine,
    .axpby = axpby,
    .mean = mean,
    .qr = cuda_qr,
    .jacobi = jacobi,
    .grid_residual = grid_residual,
    .prepare_matrix = cuda_prepare_matrix,
    .multiply = cuda_multiply,
    .lsqr_step = lsqr_step,
    .lsqr_products = cuda_lsqr_products,
    .lsqr_update = lsqr_update,
    .lsqr_iterate = cuda_lsqr_iterate,
    .preconditioner = &cuda_preconditioner_steps,
    .relaxation = &cuda_relaxation_steps,
    .pages = &cuda_pages_steps,
    .linalg = &cuda_linalg_steps,
    .signal = &cuda_signal_steps,
    .scan = &cuda_scan_steps,
    .index = &cuda_index_steps,
    .own_code = &cuda_own_code_steps,
};
