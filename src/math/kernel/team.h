// Team kernels: one body for items that several threads work on together. NVRTC compiles it on
// first use for the team and the constants in hand. On the CPU a team is one thread.
//
// The body is a header under src/math, in text that is both C and C++. It sees T, R and `TYPE` as a
// simple kernel does, names each function with TYPED, and ends with
//
//   GPU_SCALAR void TYPED(run)(gpu_team *team, const <job> *job, int64_t item)
//
// backend/team_kernel.h makes a kernel of it. The body can use:
//   team->member, GPU_THREADS    this thread's number in its team, and their count
//   team->near, team->workspace  the team's memory
//   GPU_FIXED (k)                a number from the launch, which is a constant on a GPU
//   GPU_ROOM (size, most)        for arrays: `size` on a GPU, and `most` on the CPU
//   GPU_REACH (room, count)      for loops over them: `room` on a GPU, and `count` on the CPU
//   GPU_FOR_SHARE (i, first, end)  this thread's share of a range
//   GPU_FOR_OWN (s, i, count)    the same from 0, where s is the place of i in an array of
//                                GPU_OWNED (count), which can be in registers
//   GPU_FOR_HELD (c, first, end, room)  a loop over an array in registers. On a GPU it goes on to a
//                                multiple of GPU_HELD_RUN, though not past the constant `room`.
//   gpu_team_sync (team)         a barrier, which orders memory
//   gpu_team_sum (team, x)       the sum, in every thread
//   gpu_team_max (team, x)       the same for the greatest, of unsigned or uint64_t
//   gpu_team_sum_before (team, x)  the sum of an int over the earlier threads, in a team of over 32
//   gpu_lanes_sum (team, k, x)   the sum in each run of k threads, a power of two up to 32
//   gpu_team_pair_runs (team, k)  at the start: renumbers the members, for a body whose runs of k
//                                threads all read the same near memory
//   gpu_team_any (team, x)       a barrier; whether x holds in this team or one in step with it
//   gpu_team_outbox (team, to)   where to write a result that follows the last item's in memory
//   gpu_team_deliver (team, to, count)  then brings it to `to`. A team of one thread needs room
//                                for it in its near memory.
//
// Teams of fewer than 32 threads share a warp, and must keep in step: all of them reach the same
// barriers and sums. A loop whose length depends on the data therefore ends by gpu_team_any, and a
// team that has finished changes nothing in the rounds that are left.
#pragma once

#include "math/kernel/atomics.h"
#include "math/kernel/generic.h"
#include "math/kernel/team_call.h"

// NOLINTBEGIN(bugprone-macro-parentheses)

#ifdef __CUDACC_RTC__

#define GPU_FIXED(k) GPU_FIXED_##k
#define GPU_ROOM(size, most) (size)
#define GPU_REACH(room, count) (room)
#define GPU_OWNED(count) GPU_MOST_OWNED
#define GPU_FOR_SHARE(i, first, end)                                                               \
  _Pragma("unroll 1") for (int i = (first) + team->member; i < (end); i += GPU_THREADS)
#define GPU_FOR_OWN(s, i, count)                                                                   \
  _Pragma("unroll") for (int s = 0; s < GPU_MOST_OWNED;                                            \
                         s++) if (const int i = team->member + s * GPU_THREADS; i < (count))
#define GPU_FOR_HELD(c, first, end, room)                                                          \
  _Pragma("unroll") for (int c = (first); c < (room);                                              \
                         c++) if (c > 0 && c % GPU_HELD_RUN == 0 && c >= (end)) break;             \
  else
#define GPU_UNROLLED _Pragma("unroll")

enum : unsigned { GPU_WHOLE_WARP = 0xffffffff };

GPU_SCALAR void gpu_team_sync(gpu_team *) {
  if (GPU_THREADS > 32)
    __syncthreads();
  else if (GPU_THREADS > 1)
    __syncwarp();
}

GPU_SCALAR bool gpu_team_any(gpu_team *team, bool x) {
  if (GPU_THREADS > 32)
    return __syncthreads_or(x);
  gpu_team_sync(team);
  return GPU_THREADS > 1 ? __any_sync(GPU_WHOLE_WARP, x) : x;
}

// Two buffers take turns, so that one barrier is enough.
template <typename V>
GPU_SCALAR const V *gpu_from_each_warp(gpu_team *team, V x) {
  __shared__ V parts[2][(GPU_THREADS + 31) / 32];
  V *const part = parts[team->turn ^= 1];
  if (team->member % 32 == 0)
    part[team->member / 32] = x;
  __syncthreads();
  return part;
}

// A wide load from shared memory takes half the time if neighbouring threads want the same address.
GPU_SCALAR void gpu_team_pair_runs(gpu_team *team, int lanes) {
  if (lanes < 4 || lanes >= min(GPU_THREADS, 32))
    return;
  const int within = team->member & (2 * lanes - 1);
  team->member += within % 2 * lanes + within / 2 - within;
  team->paired_lanes = lanes;
}

template <typename V>
GPU_SCALAR V gpu_lanes_sum(gpu_team *team, int lanes, V x) {
  const int paired = team->paired_lanes;
#pragma unroll
  for (int mask = 1; mask < lanes; mask *= 2)
    x += __shfl_xor_sync(GPU_WHOLE_WARP, x, mask < paired ? 2 * mask : mask == paired ? 1 : mask);
  return x;
}

template <typename V>
GPU_SCALAR V gpu_team_sum(gpu_team *team, V x) {
  x = gpu_lanes_sum(team, min(GPU_THREADS, 32), x);
  if constexpr (GPU_THREADS > 32) {
    const V *const parts = gpu_from_each_warp(team, x);
    x = parts[0];
#pragma unroll
    for (int warp = 1; warp < GPU_THREADS / 32; warp++)
      x += parts[warp];
  }
  return x;
}

GPU_SCALAR int gpu_team_sum_before(gpu_team *team, int x) {
  int sum = x;
#pragma unroll
  for (int distance = 1; distance < 32; distance *= 2) {
    const int earlier = __shfl_up_sync(GPU_WHOLE_WARP, sum, distance);
    sum += team->member % 32 >= distance ? earlier : 0;
  }
  const int *const parts = gpu_from_each_warp(team, __shfl_sync(GPU_WHOLE_WARP, sum, 31));
  for (int warp = 0; warp < team->member / 32; warp++)
    sum += parts[warp];
  return sum - x;
}

GPU_SCALAR unsigned gpu_max_in_warp(unsigned x) {
#if __CUDA_ARCH__ >= 800 && GPU_THREADS >= 32
  x = __reduce_max_sync(GPU_WHOLE_WARP, x);
#else
#pragma unroll
  for (int mask = 1; mask < min(GPU_THREADS, 32); mask *= 2)
    x = max(x, __shfl_xor_sync(GPU_WHOLE_WARP, x, mask));
#endif
  return x;
}

GPU_SCALAR uint64_t gpu_max_in_warp(uint64_t x) {
  const unsigned high = gpu_max_in_warp((unsigned)(x >> 32));
  return (uint64_t)high << 32 | gpu_max_in_warp(x >> 32 == high ? (unsigned)x : 0u);
}

template <typename V>
GPU_SCALAR V gpu_team_max(gpu_team *team, V x) {
  x = gpu_max_in_warp(x);
  if constexpr (GPU_THREADS > 32) {
    const V *const parts = gpu_from_each_warp(team, x);
    if (GPU_THREADS > 4 * 32)
      return gpu_max_in_warp(parts[min(team->member % 32, GPU_THREADS / 32 - 1)]);
#pragma unroll
    for (int warp = 0; warp < GPU_THREADS / 32; warp++)
      x = parts[warp] > x ? parts[warp] : x;
  }
  return x;
}

template <typename V>
GPU_SCALAR V *gpu_team_outbox(gpu_team *team, V *to) {
  return GPU_THREADS == 1 ? (V *)team->near : to;
}

// Threads that each stored their own result would fill parts of many sectors, at half the speed.
template <typename V>
GPU_SCALAR void gpu_team_deliver(gpu_team *team, V *to, int count) {
  if (GPU_THREADS > 1)
    return;
  const int lane = threadIdx.x % 32;
  const char *const first = (const char *)team->near - lane * team->distance;
  to -= lane * count;
  __syncwarp();
#pragma unroll
  for (int round = 0; round < count; round++) {
    const unsigned k = round * team->in_warp + lane;
    to[k] = ((const V *)(first + k / count * team->distance))[k % count];
  }
}

#else

#define GPU_THREADS 1
#define GPU_FIXED(k) (team->fixed[k])
#define GPU_ROOM(size, most) (most)
#define GPU_REACH(room, count) (count)
#define GPU_OWNED(count) (count)
#define GPU_FOR_SHARE(i, first, end) for (int i = ((void)team, (first)); i < (end); i++)
#define GPU_FOR_OWN(s, i, count)                                                                   \
  for (int s = ((void)team, 0), i = 0; (void)s, i < (count); s++, i++)
#define GPU_FOR_HELD(c, first, end, room) for (int c = ((void)team, (first)); c < (end); c++)
#define GPU_UNROLLED

#define gpu_team_sync(team) ((void)(team))
#define gpu_team_any(team, x) ((void)(team), (x))
#define gpu_lanes_sum(team, lanes, x) ((void)(team), (x))
#define gpu_team_pair_runs(team, lanes) ((void)(team))
#define gpu_team_sum(team, x) ((void)(team), (x))
#define gpu_team_sum_before(team, x) ((void)(team), (void)(x), 0)
#define gpu_team_max(team, x) ((void)(team), (x))
#define gpu_team_outbox(team, to) ((void)(team), (to))
#define gpu_team_deliver(team, to, count) ((void)(team))

#endif

// NOLINTEND(bugprone-macro-parentheses)
