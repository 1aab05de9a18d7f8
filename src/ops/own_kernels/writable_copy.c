#include "math/kernel/kernel.h"

GPU_KERNEL(copy_few_bytes, GPU_UNTYPED, (const uint8_t *from; uint8_t * to;),
           { job->to[i] = job->from[i]; })

#ifdef GPU_HOST_CODE
#include "backend/run_kernel.h"
#include "expr/evaluate.h"
#include "ops/own_kernels/writable_copy.h"
#include "runtime/transfer.h"

// Up to here the time goes in starting a copy, and a kernel starts sooner than the driver's does.
enum { FEW_BYTES = 256 << 10 };

gpu_status gpu_copy_values(gpu_scope *scope, const gpu_array *from, gpu_array *to) {
  const gpu_items bytes = {.count = (int64_t)gpu_array_bytes(to)};
  return bytes.count > 0 && bytes.count <= FEW_BYTES
             ? GPU_RUN(scope, copy_few_bytes, bytes, from->data, to->data)
             : gpu_copy_elements(scope, to->type, to->count, from->data, to->data);
}

gpu_status gpu_writable_copy(gpu_scope *scope, gpu_node *node, gpu_array **copy) {
  if (node->kind != GPU_NODE_STORED)
    return gpu_node_copy(scope, node, copy);
  GPU_TRY(gpu_array_new(scope, GPU_DEVICE, node->type, node->shape, copy));
  return gpu_copy_values(scope, node->array, *copy);
}
#endif
