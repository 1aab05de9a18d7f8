// The product of two expressions in single precision, over a grid of rows, columns and depth. Its
// source defines DOWN, ACROSS, DEPTH, FEWEST_BLOCKS, LEFT_ALONG_DEPTH, RIGHT_ALONG_DEPTH and ADDS.
//
// Each warp holds a block's whole tile of results, DOWN x ACROSS in each lane, and takes its share
// of the depth. So even a small result keeps every warp busy. The order of the sums is fixed.

constexpr int ROWS = 8 * DOWN, COLUMNS = 4 * ACROSS, SUMS = DOWN * ACROSS, WARPS = THREADS / 32;
// The padding spreads neighbouring lines over the banks.
constexpr int PITCH = DEPTH + 4, TILES_ROOM = (ROWS + COLUMNS) * PITCH;

// The lanes of a warp lie 8 down and 4 across. Each shares its row with one neighbour and its
// column with another, which halves the time of their wide loads from shared memory.
GPU_SCALAR int lane_row() {
  return threadIdx.x / 2 % 8;
}
GPU_SCALAR int lane_column() {
  return threadIdx.x % 2 + threadIdx.x / 16 % 2 * 2;
}

// A thread's share of one factor's tile, on its way to shared memory. The compiler drops the other
// factor's half of `load` and `compute`.
template <int SIDE, int LINES, bool ALONG_DEPTH>
struct factor {
  static constexpr int COUNT = LINES * DEPTH / THREADS;
  index_t first_line;
  loaded in[COUNT];

  GPU_SCALAR int line_of(int e) {
    return ALONG_DEPTH ? threadIdx.x / DEPTH + e * (THREADS / DEPTH) : threadIdx.x % LINES;
  }
  GPU_SCALAR int depth_of(int e) {
    return ALONG_DEPTH ? threadIdx.x % DEPTH
                       : (threadIdx.x / LINES + e / 4 * (THREADS / LINES)) * 4 + e % 4;
  }
  __device__ __forceinline__ void place(const arguments &p, index_t start, int e,
                                        index_t *at) const {
    at[SIDE] = min(first_line + line_of(e), (index_t)p.dims[SIDE].extent - 1);
    at[1 - SIDE] = 0;
    at[2] = min(start + depth_of(e), (index_t)p.length - 1);
  }

  __device__ __forceinline__ void fetch(const arguments &p, index_t start) {
#pragma unroll
    for (int e = 0; e < COUNT; e++) {
      index_t at[RANK];
      place(p, start, e, at);
      load(p, at, in[e]);
    }
  }

  __device__ __forceinline__ void share(const arguments &p, index_t start, f32 *tile) const {
    f32 values[COUNT];
#pragma unroll
    for (int e = 0; e < COUNT; e++) {
      index_t at[RANK];
      value_t *unused;
      place(p, start, e, at);
      const value_t both = compute(p, at, in[e], unused);
      values[e] = start + depth_of(e) >= (index_t)p.length ? 0 : SIDE == 0 ? both.o0 : both.o1;
    }
#pragma unroll
    for (int e = 0; e < COUNT; e++)
      tile[line_of(e) * PITCH + depth_of(e)] = values[e];
  }
};

GPU_SCALAR void multiply(const f32 *left, const f32 *right, f32 (&sums)[SUMS]) {
  float4 a[DOWN];
#pragma unroll
  for (int r = 0; r < DOWN; r++)
    a[r] = *(const float4 *)(left + 8 * r * PITCH);
#pragma unroll
  for (int c = 0; c < ACROSS; c++) {
    const float4 b = *(const float4 *)(right + 4 * c * PITCH);
#pragma unroll
    for (int r = 0; r < DOWN; r++) {
      f32 &sum = sums[c * DOWN + r];
      sum = fmaf(a[r].w, b.w, fmaf(a[r].z, b.z, fmaf(a[r].y, b.y, fmaf(a[r].x, b.x, sum))));
    }
  }
}

// Adds up the warps' sums. The terms to add are fetched before any result is stored.
GPU_SCALAR void store_tile(const arguments &p, const f32 (&sums)[SUMS], f32 *room, index_t top,
                           index_t first_column, f32 *result) {
  constexpr int OWN = (SUMS + WARPS - 1) / WARPS;
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const index_t rows = (index_t)p.dims[0].extent, columns = (index_t)p.dims[1].extent;
  index_t at[OWN][RANK];
  loaded in[OWN];
  bool is_inside[OWN];
#pragma unroll
  for (int k = 0; k < OWN; k++) {
    const int s = k * WARPS + warp;
    const index_t row = top + s % DOWN * 8 + lane_row(),
                  column = first_column + s / DOWN * 4 + lane_column();
    is_inside[k] = s < SUMS && row < rows && column < columns;
    at[k][0] = min(row, rows - 1);
    at[k][1] = min(column, columns - 1);
    at[k][2] = 0;
    load(p, at[k], in[k]);
  }
  __syncthreads();
#pragma unroll
  for (int s = 0; s < SUMS; s++)
    room[s * THREADS + threadIdx.x] = sums[s];
  __syncthreads();
#pragma unroll
  for (int k = 0; k < OWN; k++) {
    if (!is_inside[k])
      continue;
    f32 total = 0;
#pragma unroll
    for (int w = 0; w < WARPS; w++)
      total += room[(k * WARPS + warp) * THREADS + w * 32 + lane];
    value_t *unused;
    const value_t all = compute(p, at[k], in[k], unused);
#if ADDS
    total = fmaf(all.o2, total, all.o3);
#else
    total *= all.o2;
#endif
    result[at[k][1] * rows + at[k][0]] = total;
  }
}

// Each split of the depth gives a page of the result.
extern "C" __global__ void __launch_bounds__(THREADS, FEWEST_BLOCKS)
    fused_product(const arguments p) {
  __shared__ __align__(16) f32 tiles[TILES_ROOM > SUMS * THREADS ? TILES_ROOM : SUMS * THREADS];
  const unsigned tiles_down = ((unsigned)p.dims[0].extent + ROWS - 1) / ROWS;
  const int split = blockIdx.y + (int)p.first_split;
  const int warp = threadIdx.x / 32;
  factor<0, ROWS, LEFT_ALONG_DEPTH> left;
  factor<1, COLUMNS, RIGHT_ALONG_DEPTH> right;
  left.first_line = block_group(p) % tiles_down * ROWS;
  right.first_line = block_group(p) / tiles_down * COLUMNS;
  f32 sums[SUMS] = {};
  const index_t stride = (index_t)p.splits * DEPTH;
  index_t start = split * DEPTH;
  await_earlier_kernels();
  left.fetch(p, start);
  right.fetch(p, start);
  for (; start < (index_t)p.length; start += stride) {
    __syncthreads();
    left.share(p, start, tiles);
    right.share(p, start, tiles + ROWS * PITCH);
    __syncthreads();
    if (start + stride < (index_t)p.length) {
      left.fetch(p, start + stride);
      right.fetch(p, start + stride);
    }
#pragma unroll
    for (int k = 0; k < DEPTH; k += 4 * WARPS) {
      if (k > 0 && k % 64 == 0 && start + k >= (index_t)p.length)
        break;
      multiply(tiles + lane_row() * PITCH + 4 * warp + k,
               tiles + (ROWS + lane_column()) * PITCH + 4 * warp + k, sums);
    }
  }
  store_tile(p, sums, tiles, left.first_line, right.first_line,
             global<f32>(p, 0) + split * p.results);
}
