// Chooses and starts the back end, at first use.
#pragma once

#include "base/fork.h"
#include "runtime/launch.h"

GPU_BEGIN_C

// Call before any other work: it is cheap once the device is running.
gpu_status gpu_device_start(gpu_context *context);
gpu_status gpu_device_start_with(gpu_context *context, const gpu_backend *backend);
// Why the CPU stands in for a GPU. Given once; otherwise NULL.
const char *gpu_take_fallback_reason(gpu_context *context);

// Usable GPUs. Never an error, and opens none of them.
int gpu_device_count(gpu_context *context);
// The back end that knows those GPUs, or the CPU's if there are none.
const gpu_backend *gpu_backend_of_cards(gpu_context *context);
gpu_status gpu_device_check_index(gpu_context *context, int64_t index);
// -1 until a device is started.
int gpu_device_selected(gpu_context *context);
// Changing device, like a reset, ends every array on the old one.
gpu_status gpu_device_select(gpu_context *context, int64_t index);
gpu_status gpu_device_deselect(gpu_context *context);
gpu_status gpu_device_reset(gpu_context *context, int index);
gpu_status gpu_device_describe(gpu_context *context, gpu_device_info *info);

// A solver that calls user code holds the device, so that the code cannot reset it underneath.
void gpu_device_hold(gpu_context *context);
void gpu_device_let_go(gpu_context *context);

// Must come before the process ends.
void gpu_device_join_threads(gpu_context *context);

GPU_END_C
