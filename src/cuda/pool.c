// The device's memory: a pool, ordered by the stream.
#include <stdlib.h>

#include "cuda/runtime.h"

static cudaMemPool_t pool;
static size_t total_memory;

// Blocks that were lately freed. Reusing one saves two calls to the driver, which would be half the
// cost of a small operation.
enum { SPARE_BLOCKS = 16, LARGE_BLOCK = 1 << 20 };
static struct {
  void *data;
  size_t bytes;
} spare[SPARE_BLOCKS];
// Reuse would hide stale and unwritten memory from compute-sanitizer.
static bool keeps_spares;

// A failure stays CUDA's last error, which the next launch reports.
static void free_spare(int slot) {
  if (spare[slot].data)
    cudaFreeAsync(spare[slot].data, cuda_launch.stream);
  spare[slot].data = NULL;
}

void cuda_free_spares(void) {
  for (int slot = 0; slot < SPARE_BLOCKS; slot++)
    free_spare(slot);
}

gpu_status cuda_open_pool(void) {
  keeps_spares = !getenv("GPU_TEST_SANITIZER");
  size_t available = 0;
  CUDA_TRY(cudaMemGetInfo(&available, &total_memory));
  const struct cudaMemPoolProps properties = {
      .allocType = cudaMemAllocationTypePinned,
      .location = {.type = cudaMemLocationTypeDevice, .id = cuda_device_index}};
  uint64_t keep_everything = UINT64_MAX;
  CUDA_TRY(cudaMemPoolCreate(&pool, &properties));
  CUDA_TRY(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_everything));
  return GPU_OK;
}

void cuda_close_pool(void) {
  if (pool)
    cudaMemPoolDestroy(pool);
  pool = NULL;
}

gpu_status cuda_measure_memory(gpu_device_info *info) {
  uint64_t reserved = 0, used = 0;
  cuda_free_spares();
  CUDA_TRY(cudaMemGetInfo(&info->available_memory, &info->total_memory));
  CUDA_TRY(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved));
  CUDA_TRY(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  info->available_memory += reserved - used;
  return GPU_OK;
}

gpu_status cuda_trim_pool(void) {
  cuda_free_spares();
  GPU_TRY(cuda_synchronise());
  CUDA_TRY(cudaMemPoolTrimTo(pool, 0));
  return GPU_OK;
}

static gpu_status take_from_pool(size_t bytes, void **data) {
  CUDA_TRY(cudaMallocFromPoolAsync(data, bytes, pool, cuda_launch.stream));
  return GPU_OK;
}

gpu_status cuda_allocate(size_t bytes, void **data) {
  for (int slot = 0; slot < SPARE_BLOCKS; slot++)
    if (spare[slot].data && spare[slot].bytes == bytes) {
      *data = spare[slot].data;
      spare[slot].data = NULL;
      return GPU_OK;
    }
  // The pool must not grow while memory that it could use lies here.
  if (bytes > LARGE_BLOCK)
    cuda_free_spares();
  if (bytes > total_memory)
    return GPU_OUT_OF_MEMORY;
  const gpu_status status = take_from_pool(bytes, data);
  if (status != GPU_OUT_OF_MEMORY)
    return status;
  GPU_TRY(cuda_trim_pool());
  return take_from_pool(bytes, data);
}

void cuda_release(void *data, size_t bytes) {
  static int evicted;
  int slot = 0;
  while (slot < SPARE_BLOCKS && spare[slot].data)
    slot++;
  if (slot == SPARE_BLOCKS)
    slot = evicted = (evicted + 1) % SPARE_BLOCKS;
  free_spare(slot);
  spare[slot].data = data;
  spare[slot].bytes = bytes;
  if (!keeps_spares)
    free_spare(slot);
}
