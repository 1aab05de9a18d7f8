// The stages of math/linalg/gram_job.h, and the products between them.
#pragma once

#include "base/array.h"
#include "math/linalg/gram_job.h"

static inline gpu_dtype gpu_gram_type(const gpu_gram_job *job) {
  return gpu_float_type(false, gpu_is_complex(job->type));
}

// The most threads in a team that fills a panel.
enum { GPU_LARGEST_GRAM_TEAM = 1024 };

gpu_status gpu_run_gram_stage(gpu_scope *scope, gpu_gram_job *job, gpu_gram_stage stage);
// Makes the job's `gram` from its scaled columns, and their first bids. It allocates what the
// steps need, except the panel.
gpu_status gpu_start_gram(gpu_scope *scope, gpu_gram_job *job);
// Takes `in_panel` steps of every page, from `step` on, into a turned panel.
gpu_status gpu_fill_panels(gpu_scope *scope, const gpu_gram_job *job);
// Takes a full panel out of `gram`.
gpu_status gpu_deduct_panel(gpu_scope *scope, const gpu_gram_job *job);
