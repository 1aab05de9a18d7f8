// The kernels that are compiled on first use, and stay loaded on the card.
#pragma once

#include <cuda.h>
#include <stdio.h>

#include "backend/own_code_steps.h"
#include "cuda/runtime/state.h"

// The threads in a block of such a kernel, unless its kind sizes its own blocks.
enum { KERNEL_THREAD_BITS = 8, KERNEL_THREADS = 1 << KERNEL_THREAD_BITS };

// One way of writing kernels. Each function is given the bytes of a key, and is called only when
// the kernel is not yet loaded.
typedef struct {
  void (*write_source)(FILE *out, const void *key);
  const char *(*entry_name)(const void *key); // as profilers and compute-sanitizer show it
  double (*point_work)(const void *key, int double_cost); // optional
  bool sizes_own_blocks; // its launches set the threads and the shared memory of a cuda_kernel
  bool awaits_earlier; // its kernels start with kernels/simple/overlap.cuh, so may be placed early
} cuda_kernel_kind;

// All that decides the text of a kernel. It is compared as bytes.
typedef struct {
  const cuda_kernel_kind *kind;
  const void *bytes;
  size_t size;
} cuda_kernel_key;

typedef struct {
  CUfunction function;
  int resident_blocks; // how many the card runs at once
  double point_work;
  int threads, shared_bytes; // of a block
  bool may_overlap;
} cuda_kernel;

// The kernel stays valid until the next one is looked for. A step that may wait gets GPU_PUT_OFF
// while its kernel is being compiled, or if it is only to prepare.
gpu_status cuda_find_kernel(gpu_context *context, cuda_kernel_key key, cuda_kernel *kernel);
// Waits for the threads that are compiling.
void cuda_join_compilers(gpu_context *context);
// Loads those that are not yet loaded, and compiles them side by side.
gpu_status cuda_load_kernels(gpu_scope *scope, const cuda_kernel_key *keys, int count);
// `parameters` has the address of each of the kernel's.
gpu_status cuda_launch_kernel(cuda_state *cuda, cuda_kernel kernel, int64_t blocks, int splits,
                              void **parameters);
// Compiles a kernel without loading it, which needs no card.
gpu_status cuda_compile_only_kernel(gpu_context *context, cuda_kernel_key key);

// Users' own kernels, as backend/own_code_steps.h describes them.
gpu_status cuda_load_own_kernel(gpu_context *context, const char *ptx, const char *name,
                                gpu_loaded_kernel *kernel);
void cuda_unload_own_module(gpu_context *context, void *module);
gpu_status cuda_find_own_variable(gpu_context *context, void *module, const char *name,
                                  void **address);
gpu_status cuda_launch_own_kernel(gpu_scope *scope, const gpu_own_launch *job);
