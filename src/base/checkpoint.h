// The one place that every launch, copy, wait, allocation and declined call passes.
#pragma once

#include "base/event.h"
#include "base/scope.h"

GPU_BEGIN_C

// Finishes the backlog if the event must follow it, shows the event to the context's observer, and
// counts it. Go ahead only on GPU_OK.
gpu_status gpu_checkpoint(gpu_context *context, const gpu_event *event);
// Takes the status of the back end's call that followed the checkpoint, and gives that of the
// event.
gpu_status gpu_event_ended(gpu_context *context, gpu_status status);
// Long loops ask the embedding program whether the user has interrupted them.
gpu_status gpu_check_interrupt(gpu_scope *scope);

GPU_END_C
