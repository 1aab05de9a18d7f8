#include "base/backlog.h"

#include <stdlib.h>
#include <string.h>

#include "base/fork.h"

typedef struct gpu_backlog_entry {
  struct gpu_backlog_entry *next;
  gpu_waiting_step step;
  max_align_t room[];
} entry;

gpu_urgency gpu_take_urgency(gpu_context *context) {
  const gpu_urgency urgency = context->backlog.urgency;
  context->backlog.urgency = GPU_RUN_NOW;
  return urgency;
}

gpu_status gpu_add_to_backlog(gpu_context *context, const gpu_waiting_step *step) {
  const size_t job_room = step->job_bytes / sizeof(max_align_t) + 1;
  entry *added = malloc(sizeof *added + job_room * sizeof(max_align_t) + step->tail_bytes);
  GPU_REQUIRE(added, GPU_OUT_OF_MEMORY, "out of host memory");
  added->next = NULL;
  added->step = *step;
  added->step.job = memcpy(added->room, step->job, step->job_bytes);
  if (step->tail)
    added->step.tail = memcpy(added->room + job_room, step->tail, step->tail_bytes);
  gpu_backlog *backlog = &context->backlog;
  *(backlog->first ? &backlog->last->next : &backlog->first) = added;
  backlog->last = added;
  backlog->count++;
  backlog->work += step->work;
  return GPU_OK;
}

static void remove_first(gpu_backlog *backlog) {
  entry *first = backlog->first;
  backlog->first = first->next;
  backlog->count--;
  free(first);
}

void gpu_drop_backlog(gpu_context *context) {
  gpu_backlog *backlog = &context->backlog;
  while (backlog->first)
    remove_first(backlog);
  for (int i = 0; i < backlog->held_count; i++)
    context->memory.allocator.release(context, backlog->held[i].data, backlog->held[i].bytes);
  backlog->held_count = 0;
  backlog->held_bytes = 0;
  backlog->work = 0;
}

gpu_status gpu_finish_backlog(gpu_context *context) {
  gpu_backlog *backlog = &context->backlog;
  if (!backlog->first || backlog->is_running || gpu_in_forked_child())
    return GPU_OK;
  backlog->urgency = GPU_RUN_NOW;
  backlog->is_running = true;
  gpu_status status = GPU_OK;
  while (backlog->first && status == GPU_OK) {
    const gpu_waiting_step *step = &backlog->first->step;
    gpu_scope scope = gpu_scope_open(context);
    status = step->run(&scope, step->job, step->tail);
    gpu_scope_close(&scope);
    if (status == GPU_OK)
      remove_first(backlog);
  }
  backlog->is_running = false;
  if (status == GPU_OK)
    gpu_drop_backlog(context);
  return status;
}

void gpu_release_after_backlog(gpu_context *context, void *data, size_t bytes) {
  gpu_backlog *backlog = &context->backlog;
  // If even that fails, the block is lost, which is safer than freeing it.
  if (backlog->held_count == GPU_MOST_HELD_BLOCKS && gpu_finish_backlog(context) != GPU_OK)
    return;
  if (!backlog->first || backlog->is_running) {
    context->memory.allocator.release(context, data, bytes);
    return;
  }
  backlog->held[backlog->held_count].data = data;
  backlog->held[backlog->held_count++].bytes = bytes;
  backlog->held_bytes += bytes;
}

void *gpu_reuse_held_block(gpu_context *context, size_t bytes) {
  gpu_backlog *backlog = &context->backlog;
  for (int i = 0; i < backlog->held_count && !backlog->is_running; i++)
    if (backlog->held[i].bytes == bytes) {
      void *data = backlog->held[i].data;
      backlog->held[i] = backlog->held[--backlog->held_count];
      backlog->held_bytes -= bytes;
      return data;
    }
  return NULL;
}
