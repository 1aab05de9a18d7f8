// The plain register tiles: for each width, the tallest that the registers of a block allow.
// Doubles also have the square ones of orders 16, 32 and 64, which are the commonest in batches.
#include "kernels/common/scalar.cuh"
#include "kernels/linalg/launch_qr.h"
#include "kernels/linalg/qr_tiles.cuh"

namespace {

constexpr int PLAIN_SHARED_BYTES = 48 << 10;

template <typename T>
constexpr int LARGEST_TEAM = sizeof(T) == 16 ? 256 : 512;

template <typename T, int DOWN, int ACROSS>
__global__ void __launch_bounds__(LARGEST_TEAM<T>)
    factor_plain_tiles(const __grid_constant__ gpu_tile_job job, gpu_tile_plan plan) {
  factor_page<T, DOWN, ACROSS, GPU_PLAIN_ROWS, GPU_PLAIN_COLUMNS>(job, plan);
}

using tile_kernel = void (*)(const gpu_tile_job, gpu_tile_plan);

// Null if there is none of this shape.
template <typename T, int ACROSS = 1>
tile_kernel kernel_for(int down, int across) {
  constexpr int DOWN = ACROSS * WARP <= LARGEST_TEAM<T> ? WARP : LARGEST_TEAM<T> / ACROSS;
  if constexpr (2 * DOWN >= ACROSS) {
    if (across != ACROSS)
      return kernel_for<T, 2 * ACROSS>(down, across);
    if (down == DOWN)
      return factor_plain_tiles<T, DOWN, ACROSS>;
    if constexpr (std::is_same_v<T, double> && ACROSS >= 4 && ACROSS <= 16)
      if (down == ACROSS / 2)
        return factor_plain_tiles<T, ACROSS / 2, ACROSS>;
  }
  return nullptr;
}

tile_kernel kernel_for(gpu_dtype type, int down, int across) {
  if (gpu_is_complex(type))
    return gpu_is_single(type) ? kernel_for<complex<float>>(down, across)
                               : kernel_for<complex<double>>(down, across);
  return gpu_is_single(type) ? kernel_for<float>(down, across) : kernel_for<double>(down, across);
}

} // namespace

bool gpu_has_plain_tiles(gpu_dtype type, int row_threads, int column_threads) {
  return kernel_for(type, row_threads, column_threads) != nullptr;
}

cudaError_t gpu_launch_plain_tiles(const gpu_launch *launch, const gpu_tile_job *job,
                                   const gpu_tile_launch *size) {
  const tile_kernel kernel = kernel_for(job->type, size->row_threads, size->column_threads);
  if (size->shared_bytes <= PLAIN_SHARED_BYTES ||
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                           size->shared_bytes) == cudaSuccess)
    kernel<<<unsigned(size->blocks), size->threads, size->shared_bytes, launch->stream>>>(
        *job, size->plan);
  return cudaGetLastError();
}
