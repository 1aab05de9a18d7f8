#include "ops/own_kernels/own_kernel.h"

#include <inttypes.h>

#include "base/fork.h"
#include "runtime/launch.h"
#include "runtime/transfer.h"

gpu_status gpu_require_card(const gpu_context *context) {
  GPU_REQUIRE(context->backend->own_code, GPU_NO_DEVICE,
              "CUDA code needs an NVIDIA card, and the package is running on the CPU");
  return GPU_OK;
}

gpu_status gpu_own_kernel_open(gpu_context *context, const gpu_kernel_texts *texts,
                               gpu_own_kernel *kernel) {
  *kernel = (gpu_own_kernel){.scope = gpu_scope_open(context),
                             .steps = context->backend->own_code,
                             .generation = gpu_memory_generation(context),
                             .size = {.grid = {1, 1, 1}, .block = {1, 1, 1}}};
  GPU_TRY(gpu_read_signature(&kernel->scope, texts, &kernel->signature));
  GPU_TRY(gpu_require_card(context));
  return GPU_CHECKED(context, GPU_EVENT_CONTROL, "load a kernel",
                     kernel->steps->load(context, kernel->signature.ptx.text,
                                         kernel->signature.entry->name, &kernel->loaded));
}

bool gpu_own_kernel_exists(const gpu_own_kernel *kernel) {
  return kernel->loaded.module && !gpu_in_forked_child() &&
         kernel->generation == gpu_memory_generation(kernel->scope.context);
}

void gpu_own_kernel_close(gpu_own_kernel *kernel) {
  gpu_context *context = kernel->scope.context;
  if (gpu_own_kernel_exists(kernel))
    kernel->steps->unload(context, kernel->loaded.module);
  kernel->loaded.module = NULL;
  gpu_scope_close(&kernel->scope);
}

static gpu_status read_extents(const char *name, const double *given, int64_t count,
                               const int most[3], int extents[3]) {
  GPU_REQUIRE(count >= 1 && count <= 3, GPU_INVALID_INPUT,
              "%s must have 1 to 3 elements, not %" PRId64, name, count);
  for (int d = 0; d < 3; d++) {
    const double extent = d < count ? given[d] : 1;
    GPU_REQUIRE(extent >= 1 && extent <= most[d] && extent == floor(extent), GPU_INVALID_INPUT,
                "%s(%d) must be a whole number from 1 to %d, not %.15g", name, d + 1, most[d],
                extent);
    extents[d] = (int)extent;
  }
  return GPU_OK;
}

gpu_status gpu_set_block_size(gpu_own_kernel *kernel, const double *extents, int64_t count) {
  gpu_launch_size size = kernel->size;
  GPU_TRY(read_extents("ThreadBlockSize", extents, count, kernel->loaded.most.block, size.block));
  const int64_t threads = (int64_t)size.block[0] * size.block[1] * size.block[2];
  GPU_REQUIRE(threads <= kernel->loaded.most_threads, GPU_INVALID_INPUT,
              "ThreadBlockSize makes %" PRId64 " threads, but MaxThreadsPerBlock is %d", threads,
              kernel->loaded.most_threads);
  kernel->size = size;
  return GPU_OK;
}

gpu_status gpu_set_grid_size(gpu_own_kernel *kernel, const double *extents, int64_t count) {
  gpu_launch_size size = kernel->size;
  GPU_TRY(read_extents("GridSize", extents, count, kernel->loaded.most.grid, size.grid));
  kernel->size = size;
  return GPU_OK;
}

gpu_status gpu_set_shared_bytes(gpu_own_kernel *kernel, const double *bytes, int64_t count) {
  const int most = kernel->loaded.most.shared_bytes;
  GPU_REQUIRE(count == 1, GPU_INVALID_INPUT, "SharedMemorySize must have 1 element, not %" PRId64,
              count);
  GPU_REQUIRE(*bytes >= 0 && *bytes <= most && *bytes == floor(*bytes), GPU_INVALID_INPUT,
              "SharedMemorySize must be a whole number from 0 to %d, not %.15g", most, *bytes);
  kernel->size.shared_bytes = (int)*bytes;
  return GPU_OK;
}

gpu_status gpu_set_variable(gpu_scope *scope, const gpu_own_kernel *kernel, const char *name,
                            gpu_array *values) {
  const gpu_ptx_symbol *variable = NULL;
  GPU_TRY(gpu_find_variable(&kernel->signature.ptx, name, &variable));
  GPU_REQUIRE(!gpu_is_sparse(values), GPU_INVALID_INPUT, "the value of %s must not be sparse",
              name);
  const gpu_ptx_type room = variable->type;
  const int64_t bytes = (int64_t)gpu_array_bytes(values);
  const char *given = gpu_dtype_class(values->type);
  GPU_REQUIRE(bytes <= room.bytes, GPU_INVALID_INPUT,
              "%s has %" PRId64 " bytes, too few for a %s %s array; values are not converted", name,
              room.bytes, gpu_size_of(values->shape).text, given);
  // PTX keeps the types of scalars alone.
  GPU_REQUIRE(room.kind == 'b' || ((room.kind == 'f') == gpu_is_float(values->type) &&
                                   (room.kind != 'f' || bytes == room.bytes)),
              GPU_INVALID_INPUT, "%s is .%c%" PRId64 ", not %s; values are not converted", name,
              room.kind, 8 * room.bytes, given);
  gpu_context *context = scope->context;
  void *address = NULL;
  GPU_TRY(GPU_CHECKED(
      context, GPU_EVENT_CONTROL, "find a variable",
      kernel->steps->find_variable(context, kernel->loaded.module, variable->name, &address)));
  return values->place == GPU_HOST
             ? gpu_upload(scope, address, values->data, bytes)
             : gpu_copy_elements(scope, values->type, values->count, values->data, address);
}

int gpu_count_outputs(const gpu_own_kernel *kernel) {
  int outputs = 0;
  for (int i = 0; i < kernel->signature.prototype.count; i++)
    outputs += kernel->signature.prototype.parameters[i].is_output;
  return outputs;
}
