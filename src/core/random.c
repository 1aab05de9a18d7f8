#include "core/random.h"

#include "core/device.h"
#include "core/random_steps.h"

gpu_random_state gpu_random_stream;

static gpu_status draw(gpu_scope *scope, gpu_dtype type, gpu_shape shape, gpu_random_job job,
                       gpu_node **result) {
  gpu_array *array = NULL;
  GPU_TRY(gpu_array_new(scope, GPU_DEVICE, type, shape, &array));
  job.type = gpu_is_complex(type) ? gpu_float_type(gpu_is_single(type), false) : type;
  job.count = gpu_reals(type, array->count);
  job.values = array->data;
  job.seed = gpu_random_stream.seed;
  job.first_block = gpu_random_stream.position;
  if (job.count > 0)
    GPU_TRY(gpu_backend_in_use->random->draw(&job));
  GPU_TRY(gpu_node_of(scope, array, result));
  gpu_random_stream.position += gpu_ceil_div(job.count, gpu_draws_per_block(&job));
  return GPU_OK;
}

gpu_status gpu_uniform(gpu_scope *scope, gpu_dtype type, gpu_shape shape, gpu_node **result) {
  GPU_TRY(draw(scope, type, shape, (gpu_random_job){.distribution = GPU_UNIFORM}, result));
  (*result)->nonnegative = !gpu_is_complex(type);
  return GPU_OK;
}

gpu_status gpu_normal(gpu_scope *scope, gpu_dtype type, gpu_shape shape, gpu_node **result) {
  const gpu_random_job job = {.distribution = GPU_NORMAL,
                              .variance = gpu_is_complex(type) ? 0.5 : 1};
  return draw(scope, type, shape, job, result);
}

gpu_status gpu_whole_numbers(gpu_scope *scope, gpu_dtype type, gpu_shape shape, int64_t least,
                             int64_t greatest, gpu_node **result) {
  const uint64_t choices = greatest - least + 1;
  const gpu_random_job job = {.distribution = GPU_WHOLE_NUMBERS,
                              .least = least,
                              .choices = choices,
                              .excess = (0 - choices) % choices};
  return draw(scope, type, shape, job, result);
}
