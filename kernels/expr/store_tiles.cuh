// Stores an expression that reads some arrays transposed. STAGED lists those arrays. They are
// contiguous along dimension ACROSS, and are transposed through shared memory.

#define ROWS_AT_ONCE (THREADS / TILE)

extern "C" __global__ void __launch_bounds__(THREADS) fused_tiles(const arguments p) {
#define DECLARE(type, name) __shared__ type name##_tile[TILE][TILE + 1];
  STAGED(DECLARE)
  await_earlier_kernels();
  index_t corner[RANK];
  unsigned block = block_group(p);
#pragma unroll
  for (int d = 0; d < RANK; d++) {
    const int width = d == 0 || d == ACROSS ? TILE : 1;
    const unsigned blocks = (p.dims[d].extent + width - 1) / width;
    corner[d] = (index_t)(d + 1 == RANK ? block : block % blocks) * width;
    block /= blocks;
  }
  const int lane = threadIdx.x % TILE, row = threadIdx.x / TILE;
  const index_t last_along = p.dims[0].extent - 1, last_across = p.dims[ACROSS].extent - 1;
  index_t at[UNROLL][RANK];
  loaded in[UNROLL];

#pragma unroll
  for (int u = 0; u < UNROLL; u++) {
#pragma unroll
    for (int d = 0; d < RANK; d++)
      at[u][d] = corner[d];
    at[u][0] = min(corner[0] + row + u * ROWS_AT_ONCE, last_along);
    at[u][ACROSS] = min(corner[ACROSS] + lane, last_across);
    load_staged(p, at[u], in[u]);
    at[u][0] = min(corner[0] + lane, last_along);
    at[u][ACROSS] = min(corner[ACROSS] + row + u * ROWS_AT_ONCE, last_across);
    load(p, at[u], in[u]);
  }
#pragma unroll
  for (int u = 0; u < UNROLL; u++) {
#define PUT(type, name) name##_tile[row + u * ROWS_AT_ONCE][lane] = in[u].name;
    STAGED(PUT)
  }
  __syncthreads();
#pragma unroll
  for (int u = 0; u < UNROLL; u++) {
#define GET(type, name) in[u].name = name##_tile[lane][row + u * ROWS_AT_ONCE];
    STAGED(GET)
    if (corner[0] + lane <= last_along && corner[ACROSS] + row + u * ROWS_AT_ONCE <= last_across) {
      value_t *place;
      const value_t value = compute(p, at[u], in[u], place);
      *place = value;
    }
  }
}
