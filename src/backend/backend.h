// What a back end supplies. Work is queued in order and may still be running when a call returns.
// Every data pointer is on the device, and every job has been checked and is not empty.
// A step finds its context through its scope, which GPU_LAUNCH (runtime/launch.h) passes to it.
#pragma once

#include "backend/card.h"
#include "backend/operator.h"
#include "base/array.h"
#include "math/kernel/call.h"
#include "math/kernel/team_call.h"
#include "math/linalg/qr_job.h"
#include "math/ops/axpby_job.h"
#include "math/ops/mean_job.h"
#include "math/solvers/grid.h"
#include "math/solvers/lsqr_state.h"

GPU_BEGIN_C

typedef struct {
  void *host, *device;
  size_t bytes;
  gpu_place destination;
} gpu_copy;

typedef struct gpu_program gpu_program;         // math/expr/program.h
typedef struct gpu_routine_job gpu_routine_job; // math/expr/routine.h

typedef struct gpu_backend {
  const char *name;
  bool shares_host_memory;
  bool puts_off; // the steps of backend/in_turn.h heed their urgency

  // The number of GPUs, or GPU_NO_DEVICE with the reason. Only the CUDA back end has this.
  gpu_status (*count_devices)(int *count);
  // Any card can be read, and none is opened for it.
  gpu_status (*read_card)(gpu_context *context, int index, gpu_card *card);
  const char *(*graphics_driver_version)(gpu_context *context); // may be NULL
  gpu_status (*open)(gpu_context *context, int index);
  void (*close)(gpu_context *context);
  // Waits for the threads that compile. Only the CUDA back end has this.
  void (*join_threads)(gpu_context *context);
  gpu_status (*describe)(gpu_context *context, gpu_device_info *info);
  gpu_status (*synchronise)(gpu_context *context);

  gpu_status (*allocate)(gpu_context *context, size_t bytes, void **data);
  void (*release)(gpu_context *context, void *data, size_t bytes);
  gpu_status (*apply_cache_policy)(gpu_context *context); // may be NULL
  gpu_status (*zero)(gpu_scope *scope, void *data, size_t bytes);
  gpu_status (*copy)(gpu_scope *scope, void *to, const void *from, size_t bytes);
  // Transfers wait for the work queued before the last fence, and overlap what was queued since.
  // On return the host memory is complete and free to reuse.
  gpu_status (*fence)(gpu_context *context);
  gpu_status (*transfer)(gpu_context *context, const gpu_copy *copies, int count);
  // Optional: a small download that overlaps too, where `transfer` would let it wait its turn.
  gpu_status (*read_at_fence)(gpu_context *context, void *host, const void *device, size_t bytes);
  // Only a back end with memory of its own has these two (workers/staging.h). The staging is the
  // `host` side of the copies, wherever it lies.
  gpu_status (*staging)(gpu_context *context, gpu_place place, size_t bytes, void **memory);
  gpu_status (*stage)(gpu_context *context, const gpu_copy *copies, int count);

  // Only a back end that has graphs has these three. `capture` gives the work that `queue` queues
  // as a graph, without doing it, or NULL if it cannot. Those steps must have run before. A launch
  // gives GPU_DECLINED if something that the graph needs has been dropped since.
  void *(*capture)(gpu_context *context, gpu_status (*queue)(gpu_context *context, void *data),
                   void *data);
  gpu_status (*launch_graph)(gpu_context *context, void *graph);
  void (*free_graph)(void *graph);

  // Every simple kernel (math/kernel/kernel.h) and team kernel (math/kernel/team.h). The rest of
  // the table is for tuned kernels and library calls.
  gpu_status (*run_kernel)(gpu_scope *scope, const gpu_kernel_call *call);
  gpu_status (*run_teams)(gpu_scope *scope, const gpu_team_call *call);
  // Optional: compiles the kernels of these calls side by side. It reads only types and variants.
  gpu_status (*prepare_kernels)(gpu_scope *scope, const gpu_kernel_call *calls, int count);
  gpu_status (*run_program)(gpu_scope *scope, const gpu_program *program);
  // Compiles the kernel for a program without running it. Only the CUDA back end has this.
  gpu_status (*compile_only_program)(gpu_context *context, const gpu_program *program);
  // Unless the routine can neither stop nor loop, this waits for it, and Ctrl-C ends it.
  gpu_status (*run_routine)(gpu_scope *scope, const gpu_routine_job *job, uint64_t *stop_word);
  gpu_status (*compile_only_routine)(gpu_scope *scope, const gpu_routine_job *job);
  gpu_status (*axpby)(gpu_scope *scope, const gpu_axpby_job *job);
  gpu_status (*mean)(gpu_scope *scope, const gpu_mean_job *job);
  gpu_status (*qr)(gpu_scope *scope, const gpu_qr_job *job);

  // to = `sweeps` Jacobi sweeps of `from`, held cells included.
  gpu_status (*jacobi)(gpu_scope *scope, const gpu_grid *grid, const void *from, void *to,
                       int sweeps);
  gpu_status (*grid_residual)(gpu_scope *scope, const gpu_grid *grid, const void *u,
                              bool zero_guess, double *norm);

  // `products` is about how many will follow, which decides whether re-laying A pays.
  gpu_status (*prepare_matrix)(gpu_scope *scope, int64_t products, gpu_operator *matrix);
  // y = A*x or A'*x.
  gpu_status (*multiply)(gpu_scope *scope, const gpu_operator *matrix, bool adjoint, const void *x,
                         void *y);
  // out = gain*p - loss*out, and its norm into the state.
  gpu_status (*lsqr_step)(gpu_scope *scope, const gpu_lsqr_job *job, gpu_lsqr_step step,
                          const void *p, void *out, int64_t count);
  // The u step with p = A*t, then q = A'*u.
  gpu_status (*lsqr_products)(gpu_scope *scope, const gpu_lsqr_job *job, const gpu_operator *matrix,
                              const void *t);
  // The new v, y and w, unless the state stopped before reaching `iteration`.
  gpu_status (*lsqr_update)(gpu_scope *scope, const gpu_lsqr_job *job, int64_t iteration);
  // Whole iterations (products with t = v, the v step, the update) in one call.
  gpu_status (*lsqr_iterate)(gpu_scope *scope, const gpu_lsqr_job *job, const gpu_operator *matrix,
                             int iterations);

  const struct gpu_preconditioner_steps *preconditioner; // backend/preconditioner_steps.h
  const struct gpu_relaxation_steps *relaxation;         // backend/relaxation_steps.h
  const struct gpu_pages_steps *pages;                   // backend/pages_steps.h
  const struct gpu_linalg_steps *linalg;                 // backend/linalg_steps.h
  const struct gpu_signal_steps *signal;                 // backend/signal_steps.h
  const struct gpu_scan_steps *scan;                     // backend/scan_steps.h
  const struct gpu_index_steps *index;                   // backend/index_steps.h
  const struct gpu_own_code_steps *own_code;             // backend/own_code_steps.h; may be NULL
} gpu_backend;

extern const gpu_backend gpu_cpu_backend;
extern const gpu_backend gpu_cuda_backend;

GPU_END_C
