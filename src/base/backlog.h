// Steps that wait, in order, behind one whose kernel is still being compiled. The program runs on
// meanwhile and meets its other new kernels, so they are all compiled side by side.
//
// The checkpoint finishes the backlog before anything else reaches the device. Memory that is freed
// while steps wait is held back, since they may use it.
#pragma once

#include "base/context.h"
#include "base/scope.h"

GPU_BEGIN_C

typedef struct {
  gpu_status (*run)(gpu_scope *scope, const void *job, const void *tail);
  const void *job, *tail; // bytes that point to no other host memory that may go
  size_t job_bytes, tail_bytes;
  double work; // about its operations
} gpu_waiting_step;

// For a back end's step, which asks once, before it does anything that it could not do again.
gpu_urgency gpu_take_urgency(gpu_context *context);

// Copies the step.
gpu_status gpu_add_to_backlog(gpu_context *context, const gpu_waiting_step *step);
// Runs the steps, and Ctrl-C cannot stop them. One that fails stays first, for the next try.
gpu_status gpu_finish_backlog(gpu_context *context);
// For when the device's arrays are given up.
void gpu_drop_backlog(gpu_context *context);

// Frees a block of device memory, once no waiting step can need it.
void gpu_release_after_backlog(gpu_context *context, void *data, size_t bytes);
// A block of this size that is being held back, or NULL. Its next user comes after the waiting
// steps.
void *gpu_reuse_held_block(gpu_context *context, size_t bytes);

GPU_END_C
