// The frame of a team kernel (src/math/kernel/team.h). Its source defines, before this: the body,
// ENTRY, BLOCK_THREADS, FEWEST_BLOCKS, JOB_BYTES, and WORKSPACE_IS_NEAR.
#include "kernels/simple/overlap.cuh"

template <typename Job>
Job job_of(void (*run)(gpu_team *, const Job *, int64_t));
typedef decltype(job_of(TYPED(run))) job_fields;
static_assert(sizeof(job_fields) == JOB_BYTES, "the host lays out this job differently");

// Distances are in units of GPU_TEAM_ALIGNMENT, so that the compiler can join neighbouring loads.
extern "C" __global__ void __launch_bounds__(BLOCK_THREADS, FEWEST_BLOCKS)
    ENTRY(int64_t first, int count, int near_units, int team_units, uint4 *far, int64_t far_units,
          const __grid_constant__ job_fields job) {
  extern __shared__ uint4 shared[];
  const int in_block = GPU_THREADS > 32 ? 0 : threadIdx.x / GPU_THREADS;
  const int64_t in_launch = (int64_t)blockIdx.x * (blockDim.x / GPU_THREADS) + in_block;
  await_earlier_kernels();
  if (in_launch >= count)
    return;
  uint4 *const near = shared + in_block * team_units;
  gpu_team team = {(int)(GPU_THREADS > 32 ? threadIdx.x : threadIdx.x % GPU_THREADS), near,
                   WORKSPACE_IS_NEAR ? near + near_units : far + in_launch * far_units};
  team.in_warp = min(count - (int)(in_launch - threadIdx.x % 32), 32);
  team.distance = team_units * GPU_TEAM_ALIGNMENT;
  TYPED(run)(&team, &job, first + in_launch);
}
