// A team kernel (math/kernel/team.h) and a call of it, as the back ends see them.
#pragma once

#include "math/types.h"

enum { GPU_FIXED_COUNT = 4, GPU_TEAM_ALIGNMENT = 16, GPU_HELD_RUN = 4 };

// All that a GPU's kernel is compiled for, besides its type.
typedef struct {
  int threads;                // a power of two, or a multiple of 32 up to 1024
  int fixed[GPU_FIXED_COUNT]; // what GPU_FIXED gives
  int owned;                  // the most that GPU_FOR_OWN gives a thread, if over 1
  // If over 1, the blocks of a multiprocessor that its registers and shared memory must have room
  // for.
  int fewest_blocks;
} gpu_team_shape;

// What a kernel runs over. There is a team for each item.
typedef struct {
  gpu_dtype type;
  int64_t count;
  int64_t work; // about the multiplications in one item
  gpu_team_shape shape;
  // Of each team. The near memory is always a GPU's shared memory, so it must be small. The
  // workspace is too, if it fits.
  size_t near_bytes, workspace_bytes;
} gpu_teams;

// What a thread knows of its team.
typedef struct {
  int member;
  void *near, *workspace; // aligned to GPU_TEAM_ALIGNMENT, and not initialised
  const int *fixed;       // on the CPU
  int turn;               // on a GPU: which of two buffers the next sum across warps takes
  int paired_lanes;       // on a GPU: what gpu_team_pair_runs was given, or 0
  int in_warp, distance;  // of a GPU's teams of one: their count, and the bytes between them
} gpu_team;

typedef struct {
  const char *name, *header;
  size_t job_bytes;
  gpu_team_shape sample;
  void (*on_cpu[GPU_COMPLEX_SINGLE + 1])(gpu_team *team, const void *job, int64_t item);
} gpu_team_kernel;

typedef struct {
  const gpu_team_kernel *kernel;
  gpu_teams teams;
  const void *job;
  int64_t first; // the number of the first item
} gpu_team_call;

// An odd number of aligned units, which spreads neighbouring teams over the banks of shared memory.
GPU_INLINE size_t gpu_team_room(size_t bytes) {
  return bytes == 0
             ? 0
             : ((bytes + GPU_TEAM_ALIGNMENT - 1) / GPU_TEAM_ALIGNMENT | 1) * GPU_TEAM_ALIGNMENT;
}

// The smallest team with at least so many threads.
GPU_INLINE int gpu_team_of(int64_t threads) {
  return (int)(threads <= 32 ? gpu_ceil_power_of_two(threads) : gpu_ceil_div(threads, 32) * 32);
}
