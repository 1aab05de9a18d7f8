// One launch of a user's kernel. It is prepared first, and may then wait a little: once the program
// has let go of an array that the kernel is to change, the kernel gets that array and not a copy.
#pragma once

#include "ops/own_kernels/own_kernel.h"

GPU_BEGIN_C

// One of the three is given: a gpuArray's node, a host array, or else a real number.
typedef struct {
  gpu_node *node;
  gpu_array *array;
  double number;
} gpu_own_argument;

// Room for an address, or for a double4.
typedef union {
  void *address;
  double numbers[4];
} gpu_parameter_slot;

// A result that has yet to get the values of its argument.
typedef struct {
  gpu_node *given, *result;
  int place; // among the parameters
} gpu_unfilled_output;

typedef struct {
  gpu_scope scope; // keeps all the arrays
  gpu_own_kernel *kernel;
  gpu_launch_size size;
  int unfilled_count;
  gpu_unfilled_output unfilled[GPU_MOST_PARAMETERS];
  gpu_parameter_slot slots[GPU_MOST_PARAMETERS];
} gpu_own_call;

// There is an argument for each parameter. `outputs` receives a node for each that is an output,
// which nothing may read before the launch. The call's scope needs closing even if this fails.
gpu_status gpu_prepare_own_call(gpu_own_call *call, gpu_own_kernel *kernel,
                                const gpu_own_argument *arguments, gpu_node **outputs);
// Whether waiting could save a copy, and the launch is like one that has succeeded.
bool gpu_own_call_may_wait(const gpu_own_call *call);
// It can be tried again if it fails.
gpu_status gpu_launch_own_call(gpu_own_call *call);

GPU_END_C
