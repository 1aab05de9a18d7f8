// A user's own CUDA kernel, loaded on the card: what parallel.gpu.CUDAKernel holds.
#pragma once

#include "backend/own_code_steps.h"
#include "expr/node.h"
#include "ops/own_kernels/signature.h"

GPU_BEGIN_C

typedef struct {
  gpu_scope scope; // owns the signature's texts
  gpu_signature signature;
  const gpu_own_code_steps *steps;
  gpu_loaded_kernel loaded;
  unsigned generation; // of the device's memory, when it was loaded
  gpu_launch_size size;
  gpu_launch_size launched_size; // of the last launch that succeeded; zeros before any
} gpu_own_kernel;

// Fails with GPU_NO_DEVICE unless the device can run users' CUDA code.
gpu_status gpu_require_card(const gpu_context *context);

// The kernel needs gpu_own_kernel_close even if this fails.
gpu_status gpu_own_kernel_open(gpu_context *context, const gpu_kernel_texts *texts,
                               gpu_own_kernel *kernel);
void gpu_own_kernel_close(gpu_own_kernel *kernel);
// False once the device has been reset.
bool gpu_own_kernel_exists(const gpu_own_kernel *kernel);

// Each takes up to three numbers, and changes nothing unless the card can launch that size.
gpu_status gpu_set_block_size(gpu_own_kernel *kernel, const double *extents, int64_t count);
gpu_status gpu_set_grid_size(gpu_own_kernel *kernel, const double *extents, int64_t count);
gpu_status gpu_set_shared_bytes(gpu_own_kernel *kernel, const double *bytes, int64_t count);

// Copies the bytes of an array, from the host or the device, to the start of a variable.
gpu_status gpu_set_variable(gpu_scope *scope, const gpu_own_kernel *kernel, const char *name,
                            gpu_array *values);

int gpu_count_outputs(const gpu_own_kernel *kernel);

GPU_END_C
