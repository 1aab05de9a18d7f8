#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

#include "base/backlog.h"
#include "base/checkpoint.h"
#include "base/context.h"
#include "base/fork.h"
#include "base/process_limit.h"

enum { HUGE_PAGE = 2 << 20 };
#define MIB(bytes) ((double)(bytes) / (1 << 20))

// A kernel that overcommits would grant more, and kill Octave when the memory was used.
static bool fits_this_machine(size_t bytes) {
  struct sysinfo machine;
  return bytes < HUGE_PAGE || sysinfo(&machine) != 0 ||
         bytes / machine.mem_unit <= machine.totalram + machine.totalswap;
}

typedef struct {
  char text[96];
} limit_text;

// Names the limit on this process, if that is why so many bytes were refused. Allocators round a
// request up, so one that nearly fits is blamed on it too.
static limit_text blame_process_limit(size_t bytes, size_t *available) {
  enum { ROUNDING = 64 << 20 };
  const gpu_process_limit limit = gpu_tightest_process_limit();
  limit_text blame = {""};
  if (limit.name && limit.room < bytes + ROUNDING) {
    *available = limit.room < *available ? limit.room : *available;
    snprintf(blame.text, sizeof blame.text, "; \"%s\" limits this process to %.1f MiB", limit.name,
             MIB(limit.bytes));
  }
  return blame;
}

gpu_status gpu_host_allocate(gpu_context *context, size_t bytes, void **data) {
  const gpu_event event = {GPU_EVENT_HOST_ALLOCATION, "host allocation", .bytes = bytes};
  const gpu_status status = gpu_checkpoint(context, &event);
  if (status != GPU_OK && status != GPU_OUT_OF_MEMORY)
    return status;
  *data = status == GPU_OK && fits_this_machine(bytes) ? context->host.allocate(bytes) : NULL;
  GPU_REQUIRE(*data, GPU_OUT_OF_MEMORY, "out of host memory: %.1f MiB were asked for%s", MIB(bytes),
              blame_process_limit(bytes, &(size_t){0}).text);
  // Page faults dominate the first write to a large array. This is only advice, and may fail.
  if (bytes >= (size_t)2 * HUGE_PAGE) {
    const size_t skipped = -(uintptr_t)*data % HUGE_PAGE;
    madvise((char *)*data + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
  }
  return GPU_OK;
}

void gpu_host_free(gpu_context *context, void *data) {
  context->host.release(data);
}

static gpu_status try_device_allocation(gpu_context *context, size_t bytes, void **data) {
  if (bytes > gpu_memory_headroom(context))
    return GPU_OUT_OF_MEMORY;
  GPU_TRY(gpu_checkpoint(context, &(gpu_event){GPU_EVENT_ALLOCATION, "allocate", .bytes = bytes}));
  *data = gpu_reuse_held_block(context, bytes);
  return *data ? GPU_OK : context->memory.allocator.allocate(context, bytes, data);
}

// Reclaiming may itself allocate, and that is not retried.
static gpu_status reclaim_and_retry(gpu_context *context, size_t bytes, void **data) {
  gpu_device_memory *memory = &context->memory;
  if (!memory->reclaim || memory->is_reclaiming || context->backlog.is_running ||
      bytes > gpu_device_capacity(context))
    return GPU_OUT_OF_MEMORY;
  // A recorder gives up memory that is not in the account.
  const size_t before = context->recorder ? SIZE_MAX : memory->in_use;
  memory->is_reclaiming = true;
  const gpu_status status = memory->reclaim(context);
  memory->is_reclaiming = false;
  GPU_TRY(status);
  return memory->in_use < before ? try_device_allocation(context, bytes, data) : GPU_OUT_OF_MEMORY;
}

static gpu_status device_allocate(gpu_context *context, size_t bytes, void **data) {
  gpu_status status = try_device_allocation(context, bytes, data);
  if (status == GPU_OUT_OF_MEMORY && context->backlog.first) {
    GPU_TRY(gpu_finish_backlog(context));
    status = try_device_allocation(context, bytes, data);
  }
  if (status == GPU_OUT_OF_MEMORY)
    status = reclaim_and_retry(context, bytes, data);
  if (status != GPU_OUT_OF_MEMORY)
    return status;
  size_t available = 0;
  GPU_TRY(context->memory.allocator.measure_available(context, &available));
  const limit_text blame = blame_process_limit(bytes, &available);
  return GPU_FAIL(status, "out of device memory: %.1f MiB were asked for and %.1f MiB are free%s",
                  MIB(bytes), MIB(available), blame.text);
}

static void enter_in_account(gpu_buffer *buffer) {
  gpu_device_memory *memory = &buffer->context->memory;
  buffer->next = memory->live;
  if (buffer->next)
    buffer->next->previous = buffer;
  memory->live = buffer;
  memory->in_use += buffer->bytes;
  memory->peak = memory->in_use > memory->peak ? memory->in_use : memory->peak;
}

static gpu_buffer *blank_buffer(gpu_context *context, gpu_place place, size_t bytes) {
  gpu_buffer *buffer = malloc(sizeof *buffer);
  if (buffer)
    *buffer = (gpu_buffer){.context = context,
                           .place = place,
                           .bytes = bytes,
                           .references = 1,
                           .notes.scope = gpu_scope_open(context)};
  return buffer;
}

gpu_status gpu_buffer_adopt(gpu_context *context, void *data, size_t bytes, gpu_buffer **result) {
  *result = blank_buffer(context, GPU_DEVICE, bytes);
  GPU_REQUIRE(*result, GPU_OUT_OF_MEMORY, "out of host memory");
  (*result)->data = data;
  enter_in_account(*result);
  return GPU_OK;
}

gpu_status gpu_buffer_new(gpu_context *context, gpu_place place, size_t bytes,
                          gpu_buffer **result) {
  gpu_buffer *buffer = blank_buffer(context, place, bytes);
  GPU_REQUIRE(buffer, GPU_OUT_OF_MEMORY, "out of host memory");
  // An empty array still gets an address, since NULL means an absent operand.
  const size_t asked = bytes > 0 ? bytes : 1;
  const gpu_status status = place == GPU_HOST ? gpu_host_allocate(context, asked, &buffer->data)
                                              : device_allocate(context, asked, &buffer->data);
  if (status != GPU_OK) {
    free(buffer);
    return status;
  }
  if (place == GPU_DEVICE)
    enter_in_account(buffer);
  *result = buffer;
  return GPU_OK;
}

static void revoke(gpu_buffer *buffer) {
  gpu_device_memory *memory = &buffer->context->memory;
  if (!gpu_in_forked_child())
    gpu_release_after_backlog(buffer->context, buffer->data, buffer->bytes);
  buffer->data = NULL;
  *(buffer->previous ? &buffer->previous->next : &memory->live) = buffer->next;
  if (buffer->next)
    buffer->next->previous = buffer->previous;
  memory->in_use -= buffer->bytes;
}

void gpu_buffer_forget(gpu_buffer *buffer) {
  gpu_scope_close(&buffer->notes.scope);
  buffer->notes = (gpu_notes){.scope = gpu_scope_open(buffer->context)};
}

void gpu_buffer_release(gpu_buffer *buffer) {
  if (!buffer || --buffer->references > 0)
    return;
  gpu_buffer_forget(buffer);
  if (buffer->data) {
    if (buffer->place == GPU_HOST)
      gpu_host_free(buffer->context, buffer->data);
    else
      revoke(buffer);
  }
  free(buffer);
}

void *gpu_buffer_disown(gpu_buffer *buffer) {
  void *data = buffer->data;
  buffer->data = NULL;
  return data;
}

void gpu_revoke_device_buffers(gpu_context *context) {
  gpu_drop_backlog(context);
  while (context->memory.live)
    revoke(context->memory.live);
  context->memory.generation++;
}

unsigned gpu_memory_generation(const gpu_context *context) {
  return context->memory.generation;
}

size_t gpu_device_bytes_in_use(const gpu_context *context) {
  return context->memory.in_use;
}

size_t gpu_take_peak_bytes(gpu_context *context) {
  const size_t peak = context->memory.peak;
  context->memory.peak = context->memory.in_use;
  return peak;
}

size_t gpu_device_capacity(const gpu_context *context) {
  const gpu_device_memory *memory = &context->memory;
  return memory->total < memory->limit ? memory->total : memory->limit;
}

size_t gpu_memory_headroom(const gpu_context *context) {
  const gpu_device_memory *memory = &context->memory;
  const size_t limit = memory->limit < INT64_MAX ? memory->limit : INT64_MAX;
  return limit > memory->in_use ? limit - memory->in_use : 0;
}
