// What a back end supplies for random numbers, under the rules of core/backend.h.
#pragma once

#include "core/array.h"
#include "math/random_job.h"

GPU_BEGIN_C

struct gpu_random_steps {
  gpu_status (*draw)(const gpu_random_job *job);
};

GPU_END_C
