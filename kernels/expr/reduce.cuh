// Reduces an expression. `lanes` threads of a block share each result, and `splits` blocks share
// each group of results; the last of those to finish merges their totals. The order is fixed.
// A thread has EACH results, and the compiler makes one load of those that they have in common.

#if defined(REDUCE_LEAST) || defined(REDUCE_GREATEST)
struct total {
  value_t value;
  index_t place; // negative while there is none
};
GPU_SCALAR total nothing() {
  return {0, -1};
}
GPU_SCALAR total alone(value_t value, index_t place) {
  return {value, place};
}
GPU_SCALAR total merge(total a, total b) {
#ifdef REDUCE_GREATEST
  const bool displaces = GPU_DISPLACES(true, b.value, b.place, a.value, a.place);
#else
  const bool displaces = GPU_DISPLACES(false, b.value, b.place, a.value, a.place);
#endif
  const bool takes_b = (b.place >= 0) & ((a.place < 0) | displaces);
  return {takes_b ? b.value : a.value, takes_b ? b.place : a.place};
}
#elif defined(REDUCE_TWO_NORM)
#include "math/squares.h"
struct total {
  gpu_squares value;
};
GPU_SCALAR total nothing() {
  return {gpu_no_squares()};
}
GPU_SCALAR total alone(f64 value, index_t) {
  total t = nothing();
  gpu_squares_add(&t.value, value);
  return t;
}
GPU_SCALAR total alone(c64 value, index_t place) {
  total t = alone(value.re, place);
  gpu_squares_add(&t.value, value.im);
  return t;
}
GPU_SCALAR total merge(total a, total b) {
  gpu_squares_merge(&a.value, b.value);
  return a;
}
GPU_SCALAR f64 finish(gpu_squares squares) {
  return gpu_squares_norm(squares);
}
#else
struct total {
  value_t value;
};
GPU_SCALAR total nothing() {
  return {{IDENTITY}};
}
GPU_SCALAR total alone(value_t value, index_t) {
  return {value};
}
GPU_SCALAR total merge(total a, total b) {
  return {combine(a.value, b.value)};
}
#endif

#ifdef SUMS_SINGLES
#include "kernels/expr/single_sums.cuh"
#endif

// Leaves the total of a result's lanes with lane 0. They are `spacing` threads apart.
GPU_SCALAR total merge_lanes(total own, int lane, int lanes, int spacing) {
  __shared__ total totals[THREADS];
  if (EACH > 1)
    __syncthreads();
#pragma unroll 1
  for (int half = lanes / 2; half > 0; half /= 2) {
    if (lane >= half && lane < 2 * half)
      totals[threadIdx.x] = own;
    __syncthreads();
    if (lane < half)
      own = merge(own, totals[threadIdx.x + half * spacing]);
  }
  return own;
}

GPU_SCALAR void store_total(const arguments &p, index_t result, total own) {
#ifdef SEVERAL_SUMS
  store_sums(p, result, own.value);
#else
  ((result_t *)p.accesses[0].start)[result] = finish(own.value);
#endif
#if defined(REDUCE_LEAST) || defined(REDUCE_GREATEST)
  if (p.extreme_positions)
    p.extreme_positions[result] = own.place + 1;
#endif
}

#define FOR_RESULTS(r) _Pragma("unroll") for (int r = 0; r < EACH; r++)
#define FOR_POINTS(u) _Pragma("unroll") for (int u = 0; u < UNROLL; u++)

// Takes point u of a round into each of the thread's totals.
GPU_SCALAR void take_point(const arguments &p, const index_t (*at)[UNROLL][RANK],
                           const loaded (*in)[UNROLL], int u, index_t place, total *own) {
  value_t values[EACH], *unused;
#ifdef TRIES_QUICKLY
  bool is_sure = true;
  FOR_RESULTS(r) values[r] = compute(p, at[r][u], in[r][u], unused, is_sure);
  if (!is_sure)
#endif
    FOR_RESULTS(r) values[r] = compute(p, at[r][u], in[r][u], unused);
  FOR_RESULTS(r) own[r] = merge(own[r], alone(values[r], place));
}

extern "C" __global__ void __launch_bounds__(THREADS) fused_reduce(const arguments p) {
  const int lanes = p.lanes, splits = p.splits, lane_bits = __ffs(lanes) - 1;
  const int width = THREADS >> lane_bits, spacing = LANES_ADJACENT ? 1 : width;
  const int lane =
      LANES_ADJACENT ? threadIdx.x & (lanes - 1) : threadIdx.x >> (THREAD_BITS - lane_bits);
  const int slot = LANES_ADJACENT ? threadIdx.x >> lane_bits : threadIdx.x & (width - 1);
  const index_t result = block_group(p) * (index_t)(EACH * width) + slot;
  const index_t last = (index_t)p.length - 1;
  const int own_split = blockIdx.y + (int)p.first_split;
  index_t kept[EACH][RANK] = {};
  FOR_RESULTS(r) locate<0, KEPT_RANK>(p, min(result + r * width, (index_t)p.results - 1), kept[r]);
  await_earlier_kernels();

  total own[EACH];
  FOR_RESULTS(r) own[r] = nothing();
#ifdef SUMS_SINGLES
  single_sums sums[EACH] = {};
#endif
  for (index_t first = (index_t)own_split * lanes * UNROLL + lane; first <= last;
       first += (index_t)splits * lanes * UNROLL) {
    index_t at[EACH][UNROLL][RANK];
    loaded in[EACH][UNROLL];
    FOR_RESULTS(r) FOR_POINTS(u) {
#pragma unroll
      for (int d = 0; d < RANK; d++)
        at[r][u][d] = kept[r][d];
      locate<KEPT_RANK, RANK>(p, min(first + u * lanes, last), at[r][u]);
      load(p, at[r][u], in[r][u]);
    }
    if (!HAS_FIXED_LOADS)
      keep_loads_together();
#ifdef SUMS_SINGLES
    FOR_RESULTS(r) {
      value_t *unused;
      f32 terms[UNROLL][PARTS];
      FOR_POINTS(u)
      narrow(compute(p, at[r][u], in[r][u], unused), first + u * lanes <= last, terms[u]);
      add_singles(sums[r], terms, own[r].value);
    }
#elif EACH > 1
    // One branch costs less than a selection for each result.
    FOR_POINTS(u) {
      if (first + u * lanes <= last)
        take_point(p, at, in, u, first + u * lanes, own);
    }
#else
    FOR_POINTS(u) {
      total merged = own[0];
      take_point(p, at, in, u, first + u * lanes, &merged);
      own[0] = first + u * lanes <= last ? merged : own[0];
    }
#endif
  }
  FOR_RESULTS(r) {
#ifdef SUMS_SINGLES
    hand_over(sums[r], own[r].value);
#endif
    own[r] = merge_lanes(own[r], lane, lanes, spacing);
  }

  if (splits > 1) {
    __shared__ bool is_last;
    total *partials = (total *)p.partials + (i64)blockIdx.x * splits * EACH * width + slot;
    if (lane == 0)
      FOR_RESULTS(r) partials[(own_split * EACH + r) * width] = own[r];
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
      is_last = atomicInc(&p.arrivals[blockIdx.x], splits - 1) == splits - 1;
    __syncthreads();
    if (!is_last)
      return;
    __threadfence();
    FOR_RESULTS(r) {
      own[r] = nothing();
#pragma unroll(EACH > 1 ? 1 : 4)
      for (int split = lane; split < splits; split += lanes)
        own[r] = merge(own[r], partials[(split * EACH + r) * width]);
      own[r] = merge_lanes(own[r], lane, lanes, spacing);
    }
  }
  FOR_RESULTS(r) {
    if (lane == 0 && result + r * width < p.results)
      store_total(p, result + r * width, own[r]);
  }
}
