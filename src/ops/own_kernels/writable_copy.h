// The arrays that users' CUDA code may change.
#pragma once

#include "expr/node.h"

GPU_BEGIN_C

// Between full arrays of one type and size.
gpu_status gpu_copy_values(gpu_scope *scope, const gpu_array *from, gpu_array *to);
// The values of a full node in a new array.
gpu_status gpu_writable_copy(gpu_scope *scope, gpu_node *node, gpu_array **copy);

GPU_END_C
