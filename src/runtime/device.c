#include "runtime/device.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const char *requested_backend(void) {
  const char *name = getenv("OCTAVE_GPU_BACKEND");
  return name && *name ? name : "auto";
}

#ifdef GPU_HAVE_CUDA
static const gpu_backend *const cuda_backend = &gpu_cuda_backend;
#else
static const gpu_backend *const cuda_backend = NULL;
#endif

static gpu_status count_gpus(int *count) {
  GPU_REQUIRE(cuda_backend, GPU_NO_DEVICE, "the package was built without CUDA");
  GPU_TRY(gpu_watch_for_fork());
  return cuda_backend->count_devices(count);
}

static gpu_status describe(gpu_context *context, const gpu_backend *backend,
                           gpu_device_info *info) {
  *info = (gpu_device_info){.backend = backend->name, .index = context->device.index};
  return GPU_CHECKED(context, GPU_EVENT_CONTROL, "describe", backend->describe(context, info));
}

static gpu_status measure_available(gpu_context *context, size_t *bytes) {
  gpu_device_info info;
  GPU_TRY(gpu_device_describe(context, &info));
  *bytes = info.available_memory;
  return GPU_OK;
}

gpu_status gpu_device_start_with(gpu_context *context, const gpu_backend *backend) {
  GPU_TRY(gpu_watch_for_fork());
  GPU_TRY(GPU_CHECKED(context, GPU_EVENT_CONTROL, "open",
                      backend->open(context, context->device.index)));
  gpu_device_info info;
  const gpu_status status = describe(context, backend, &info);
  if (status != GPU_OK) {
    backend->close(context);
    return status;
  }
  context->memory.total = info.total_memory;
  context->device.multiprocessors = info.multiprocessors;
  context->memory.allocator =
      (gpu_device_allocator){backend->allocate, backend->release, measure_available};
  context->backend = backend;
  context->device.is_open = true;
  return GPU_OK;
}

gpu_status gpu_device_start(gpu_context *context) {
  gpu_device_choice *device = &context->device;
  if (!device->is_open && !device->is_chosen && device->local_rank > 0)
    device->index = device->local_rank % (int)gpu_max(gpu_device_count(context), 1);
  if (context->backend)
    return context->device.is_open ? gpu_watch_for_fork()
                                   : gpu_device_start_with(context, context->backend);
  const char *name = requested_backend();
  if (strcmp(name, "cpu") == 0)
    return gpu_device_start_with(context, &gpu_cpu_backend);
  const bool automatic = strcmp(name, "auto") == 0;
  GPU_REQUIRE(automatic || strcmp(name, "cuda") == 0, GPU_INVALID_INPUT,
              "OCTAVE_GPU_BACKEND must be auto, cuda or cpu, not \"%s\"", name);

  int count = 0;
  gpu_status status = count_gpus(&count);
  if (status == GPU_OK)
    status = gpu_device_start_with(context, cuda_backend);
  if (status == GPU_OK || status == GPU_FORKED)
    return status;
  snprintf(context->device.fallback_reason, sizeof context->device.fallback_reason, "%s",
           gpu_message());
  GPU_REQUIRE(automatic, GPU_NO_DEVICE, "OCTAVE_GPU_BACKEND is cuda, but %s",
              context->device.fallback_reason);
  context->device.fallback_unreported = true;
  context->device.index = 0;
  return gpu_device_start_with(context, &gpu_cpu_backend);
}

const char *gpu_take_fallback_reason(gpu_context *context) {
  const bool unreported = context->device.fallback_unreported;
  context->device.fallback_unreported = false;
  return unreported ? context->device.fallback_reason : NULL;
}

int gpu_device_count(gpu_context *context) {
  const bool on_cpu =
      context->backend ? !context->backend->count_devices : strcmp(requested_backend(), "cpu") == 0;
  int count = 0;
  return !on_cpu && count_gpus(&count) == GPU_OK ? count : 0;
}

const gpu_backend *gpu_backend_of_cards(gpu_context *context) {
  return gpu_device_count(context) > 0 ? cuda_backend : &gpu_cpu_backend;
}

void gpu_device_join_threads(gpu_context *context) {
  if (cuda_backend && context->cuda && !gpu_in_forked_child())
    cuda_backend->join_threads(context);
}

static gpu_status close_device(gpu_context *context) {
  GPU_TRY(gpu_watch_for_fork());
  GPU_REQUIRE(context->device.holders == 0, GPU_INVALID_INPUT,
              "the device cannot be reset or changed while a solver is running");
  if (context->device.is_open) {
    gpu_revoke_device_buffers(context);
    context->backend->close(context);
    context->device.is_open = false;
  }
  return GPU_OK;
}

gpu_status gpu_device_check_index(gpu_context *context, int64_t index) {
  const int count = (int)gpu_max(gpu_device_count(context), 1);
  GPU_REQUIRE(index >= 0 && index < count, GPU_INVALID_INPUT,
              "INDEX must be between 1 and %d, not %" PRId64, count, index + 1);
  return GPU_OK;
}

int gpu_device_selected(gpu_context *context) {
  return context->device.is_open ? context->device.index : -1;
}

gpu_status gpu_device_deselect(gpu_context *context) {
  if (context->device.is_open)
    GPU_TRY(close_device(context));
  context->device.index = 0;
  context->device.is_chosen = false;
  return GPU_OK;
}

gpu_status gpu_device_select(gpu_context *context, int64_t index) {
  GPU_TRY(gpu_device_check_index(context, index));
  if (index != context->device.index) {
    GPU_TRY(close_device(context));
    context->device.index = (int)index;
  }
  context->device.is_chosen = true;
  return gpu_device_start(context);
}

gpu_status gpu_device_reset(gpu_context *context, int index) {
  // Only the selected device holds anything.
  if (index == context->device.index)
    GPU_TRY(close_device(context));
  return gpu_device_start(context);
}

gpu_status gpu_device_describe(gpu_context *context, gpu_device_info *info) {
  GPU_TRY(describe(context, context->backend, info));
  if (info->available_memory > gpu_memory_headroom(context))
    info->available_memory = gpu_memory_headroom(context);
  return GPU_OK;
}

void gpu_device_hold(gpu_context *context) {
  context->device.holders++;
}

void gpu_device_let_go(gpu_context *context) {
  context->device.holders--;
}
