// The launchers of the kernels. Each queues its work on the context's stream.
#pragma once

#include <cuda_runtime_api.h>

#include "math/axpby_job.h"
#include "math/mean_job.h"
#include "math/squares.h"

GPU_BEGIN_C

enum { GPU_MOST_REDUCING_BLOCKS = 2048, GPU_MOST_SPLIT_TILES = 4096 };

// Where the blocks of one kernel meet to finish a sum. It starts as zeros.
typedef struct {
  gpu_squares partial[GPU_MOST_REDUCING_BLOCKS];
  double norm;
  unsigned arrivals, tile_arrivals[GPU_MOST_SPLIT_TILES];
} gpu_meeting;

typedef struct {
  cudaStream_t stream;
  int multiprocessors;
  int can_cooperate; // whether the blocks of a grid can wait for each other
  gpu_meeting *meeting;
} gpu_launch;

// Fails if this build has no code for the current card.
cudaError_t gpu_probe_kernels(void);

cudaError_t gpu_launch_axpby(const gpu_launch *launch, const gpu_axpby_job *job);

// How many partial sums gpu_launch_mean needs room for.
int64_t gpu_mean_partials(const gpu_launch *launch, const gpu_mean_job *job);
cudaError_t gpu_launch_mean(const gpu_launch *launch, const gpu_mean_job *job,
                            gpu_mean_sum *partials);

GPU_END_C
