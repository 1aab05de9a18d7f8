// Stores an expression. All loads come first, so that they are in flight together; a point beyond
// the end repeats the last one instead of branching.

extern "C" __global__ void __launch_bounds__(THREADS) fused_store(const arguments p) {
  const index_t first = block_group(p) * (index_t)(THREADS * UNROLL) + threadIdx.x;
  const index_t last = (index_t)p.results - 1;
  index_t at[UNROLL][RANK];
  loaded in[UNROLL];
  await_earlier_kernels();
#pragma unroll
  for (int u = 0; u < UNROLL; u++) {
    locate<0, RANK>(p, min(first + u * THREADS, last), at[u]);
    load(p, at[u], in[u]);
  }
  keep_loads_together();
  value_t values[UNROLL];
  value_t *places[UNROLL];
#pragma unroll
  for (int u = 0; u < UNROLL; u++)
    values[u] = compute(p, at[u], in[u], places[u]);
#pragma unroll
  for (int u = 0; u < UNROLL; u++)
    if (first + u * THREADS <= last)
      *places[u] = values[u];
}
