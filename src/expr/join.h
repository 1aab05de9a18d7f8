// Keeps the columns of [x, y, z] apart until the whole is needed, so that work on them fuses across
// the brackets. The same goes for rows and for pages.
#pragma once

#include "expr/node.h"

GPU_BEGIN_C

enum { GPU_MOST_PARTS = GPU_MOST_OUTPUTS };

// Whether these parts are worth keeping apart, and can be.
bool gpu_can_join(gpu_node *const *parts, int64_t count, int dim);
// The parts are real, and have one type and one shape, whose extent along `dim` is 1.
gpu_status gpu_join(gpu_scope *scope, gpu_node *const *parts, int count, int dim,
                    gpu_node **result);
// Computes a join into a new array. Each kernel takes as many parts as fit.
gpu_status gpu_run_join(gpu_scope *scope, const gpu_node *join, gpu_array **result);

GPU_END_C
