// Arrays of random numbers, from the one stream that the process has.
#pragma once

#include "core/expression.h"

GPU_BEGIN_C

typedef struct {
  uint64_t seed, position;
} gpu_random_state;

extern gpu_random_state gpu_random_stream;

// The type is floating-point. Each part of a complex number is uniform on (0, 1), or normal with
// variance 1/2.
gpu_status gpu_uniform(gpu_scope *scope, gpu_dtype type, gpu_shape shape, gpu_node **result);
gpu_status gpu_normal(gpu_scope *scope, gpu_dtype type, gpu_shape shape, gpu_node **result);
// The bounds are included, in order, and under 2^53 in magnitude.
gpu_status gpu_whole_numbers(gpu_scope *scope, gpu_dtype type, gpu_shape shape, int64_t least,
                             int64_t greatest, gpu_node **result);

GPU_END_C
