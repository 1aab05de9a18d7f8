#include "backend/run_kernel.h"

#include "backend/in_turn.h"
#include "base/checkpoint.h"
#include "base/context.h"

gpu_status gpu_run_kernel(gpu_scope *scope, const gpu_kernel_call *call) {
  const gpu_kernel *kernel = call->kernel;
  const gpu_items *items = &call->items;
  if (items->count == 0)
    return GPU_OK;
  GPU_REQUIRE(
      kernel->on_cpu[items->type] && items->variant >= 0 && items->variant < kernel->variants,
      GPU_INVALID_INPUT, "the kernel %s has no variant %d for %s%s values", kernel->name,
      items->variant, gpu_is_complex(items->type) ? "complex " : "", gpu_dtype_class(items->type));
  return gpu_kernel_in_turn(scope, call);
}

static gpu_status run_some_teams(gpu_scope *scope, const gpu_team_call *call) {
  GPU_TRY(
      gpu_checkpoint(scope->context, &(gpu_event){GPU_EVENT_LAUNCH, .name = call->kernel->name}));
  gpu_scope inner = gpu_scope_open(scope->context);
  const gpu_status status = scope->context->backend->run_teams(&inner, call);
  gpu_scope_close(&inner);
  return gpu_event_ended(scope->context, status);
}

gpu_status gpu_run_teams(gpu_scope *scope, const gpu_team_call *call) {
  const gpu_backend *backend = scope->context->backend;
  GPU_REQUIRE(gpu_is_float(call->teams.type) && call->kernel->on_cpu[call->teams.type],
              GPU_INVALID_INPUT, "the kernel %s does not take %s values", call->kernel->name,
              gpu_dtype_class(call->teams.type));
  const int64_t between_interrupts = (int64_t)1 << (backend->shares_host_memory ? 30 : 38);
  const int64_t most = gpu_ceil_div(between_interrupts, gpu_max(call->teams.work, 1));
  for (int64_t done = 0; done < call->teams.count; done += most) {
    gpu_team_call part = *call;
    part.first += done;
    part.teams.count = gpu_min(most, call->teams.count - done);
    if (done > 0) {
      GPU_TRY(gpu_checkpoint(scope->context, &(gpu_event){GPU_EVENT_WAIT, .name = "wait"}));
      GPU_TRY(gpu_event_ended(scope->context, backend->synchronise(scope->context)));
      GPU_TRY(gpu_check_interrupt(scope));
    }
    GPU_TRY(run_some_teams(scope, &part));
  }
  return GPU_OK;
}
