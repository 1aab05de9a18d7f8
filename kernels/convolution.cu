// Direct convolution. A block sums a tile of one page of the result. For each patch of taps it
// stages the signal under them in shared memory, where each thread slides a window down a column.
#include "launch_signal.h"
#include "scalar.cuh"

namespace {

constexpr int BLOCK = 128;
constexpr int RUN = 5; // sums to a thread; odd, so that a warp's windows are in different banks
constexpr int STAGED = 2048; // elements

struct tiling {
  int rows, columns;         // of a tile
  int tap_rows, tap_columns; // of a patch
  int64_t tiles_down, tiles_across;
};

// The taps of one patch, and the row and column of the signal where its staged part begins.
struct patch {
  int tap_rows, tap_columns;
  int64_t row, column;
};

DEVICE bool is_inside(int64_t i, gpu_convolution_axis axis) {
  return i >= 0 && i < axis.signal;
}

template <typename T>
DEVICE void stage(const gpu_convolution_job &job, const T *page, patch part, int rows, int columns,
                  T *staged) {
  for (int at = threadIdx.x; at < rows * columns; at += BLOCK) {
    const int64_t i = part.row + at % rows, j = part.column + at / rows;
    staged[at] = is_inside(i, job.axes[0]) && is_inside(j, job.axes[1])
                     ? page[i + j * job.axes[0].signal]
                     : T{};
  }
}

// Adds one tap times the window, whose first element is at `row` of the signal.
template <typename T>
DEVICE void add_tap(T tap, const T (&window)[RUN], int64_t row, gpu_convolution_axis down,
                    T (&sums)[RUN]) {
  if (real_part(tap) == 0 && imag_part(tap) == 0)
    return;
  // The zeros staged outside the signal are harmless under a finite tap.
  if (isfinite(real_part(tap)) && isfinite(imag_part(tap))) {
#pragma unroll
    for (int r = 0; r < RUN; r++)
      sums[r] = multiply_add(tap, window[r], sums[r]);
  } else {
#pragma unroll
    for (int r = 0; r < RUN; r++)
      if (is_inside(row + r, down))
        sums[r] = multiply_add(tap, window[r], sums[r]);
  }
}

// Adds one column of taps, from the last to the first. `line` is the staged signal from `row` on.
template <typename T>
DEVICE void add_column(const T *taps, int count, const T *line, int64_t row,
                       gpu_convolution_axis down, T (&sums)[RUN]) {
  T window[RUN];
#pragma unroll
  for (int r = 1; r < RUN; r++)
    window[r] = line[r - 1];
    // Unrolled by hand: given `unroll 5`, CUDA 13.0 leaves out the loop for the remainder.
#pragma unroll 1
  for (int first = 0; first < count; first += RUN)
#pragma unroll
    for (int step = 0; step < RUN; step++) {
      const int k = first + step;
      if (k >= count)
        return;
#pragma unroll
      for (int r = 1; r < RUN; r++)
        window[r - 1] = window[r];
      window[RUN - 1] = line[k + RUN - 1];
      add_tap(taps[count - 1 - k], window, row + k, down, sums);
    }
}

template <typename T>
__global__ void __launch_bounds__(BLOCK) convolve(gpu_convolution_job job, tiling tile) {
  __shared__ T staged[STAGED];
  const gpu_convolution_axis down = job.axes[0], across = job.axes[1];
  const int own_row = threadIdx.x * RUN % tile.rows, own_column = threadIdx.x * RUN / tile.rows;
  const int64_t per_page = tile.tiles_down * tile.tiles_across;
  for (int64_t index = blockIdx.x; index < per_page * job.result_pages; index += gridDim.x) {
    const int64_t page = index / per_page, top = index % tile.tiles_down * tile.rows;
    const int64_t left = index % per_page / tile.tiles_down * tile.columns;
    const int64_t end_k = gpu_end_tap(down, top + tile.rows);
    const int64_t end_l = gpu_end_tap(across, left + tile.columns);
    T sums[RUN] = {};
    for (int64_t tap_page = 0; tap_page < job.tap_pages; tap_page++) {
      const int64_t signal_page = gpu_signal_page(&job, page, tap_page);
      if (signal_page < 0)
        continue;
      const T *signal =
          static_cast<const T *>(job.signal) + signal_page * down.signal * across.signal;
      const T *taps = static_cast<const T *>(job.taps) + tap_page * down.taps * across.taps;
      for (int64_t l = gpu_first_tap(across, left); l < end_l; l += tile.tap_columns)
        for (int64_t k = gpu_first_tap(down, top); k < end_k; k += tile.tap_rows) {
          patch part;
          part.tap_rows = int(gpu_min(tile.tap_rows, end_k - k));
          part.tap_columns = int(gpu_min(tile.tap_columns, end_l - l));
          part.row = top + down.start - (k + part.tap_rows - 1);
          part.column = left + across.start - (l + part.tap_columns - 1);
          const int rows = tile.rows + part.tap_rows - 1;
          stage(job, signal, part, rows, tile.columns + part.tap_columns - 1, staged);
          __syncthreads();
          for (int j = 0; j < part.tap_columns; j++)
            if (is_inside(part.column + own_column + j, across))
              add_column(taps + k + (l + part.tap_columns - 1 - j) * down.taps, part.tap_rows,
                         staged + own_row + (own_column + j) * rows, part.row + own_row, down,
                         sums);
          __syncthreads();
        }
    }

    // Through shared memory, so that a warp stores neighbours.
#pragma unroll
    for (int r = 0; r < RUN; r++)
      staged[threadIdx.x * RUN + r] = sums[r];
    __syncthreads();
    for (int at = threadIdx.x; at < BLOCK * RUN; at += BLOCK) {
      const int64_t i = top + at % tile.rows, j = left + at / tile.rows;
      if (i < down.result && j < across.result)
        static_cast<T *>(job.result)[i + (j + page * across.result) * down.result] = staged[at];
    }
    __syncthreads();
  }
}

tiling choose_tiling(const gpu_convolution_job *job) {
  const gpu_convolution_axis down = job->axes[0], across = job->axes[1];
  const int64_t widest = gpu_ceil_power_of_two(gpu_min(across.result, 8));
  const int64_t threads_down =
      gpu_ceil_power_of_two(gpu_min(gpu_ceil_div(down.result, RUN), BLOCK / widest));
  tiling tile;
  tile.rows = int(threads_down) * RUN;
  tile.columns = BLOCK / int(threads_down);
  tile.tap_rows = int(gpu_min(down.taps, STAGED / tile.columns - tile.rows + 1));
  tile.tap_columns =
      int(gpu_min(across.taps, STAGED / (tile.rows + tile.tap_rows - 1) - tile.columns + 1));
  tile.tiles_down = gpu_ceil_div(down.result, tile.rows);
  tile.tiles_across = gpu_ceil_div(across.result, tile.columns);
  return tile;
}

} // namespace

cudaError_t gpu_launch_convolution(const gpu_launch *launch, const gpu_convolution_job *job) {
  const tiling tile = choose_tiling(job);
  const int64_t tiles = tile.tiles_down * tile.tiles_across * job->result_pages;
  return launch_float(job->type, [&](auto zero) {
    convolve<decltype(zero)>
        <<<blocks_for(launch, tiles * BLOCK, BLOCK, 64), BLOCK, 0, launch->stream>>>(*job, tile);
  });
}
