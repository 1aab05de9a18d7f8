#include "cuda/runtime.h"

#include <stdio.h>

#include "cuda/libraries.h"
#include "cuda/operations.h"

gpu_launch cuda_launch;
int cuda_device_index;
static cudaMemPool_t pool;
static size_t total_memory;
static void (*closers[16])(void);
// CUDA cannot give a process a new context once an error has destroyed the old one.
static bool is_lost;
static const char *const loss_advice =
    "the device is lost to this process, so save your host variables and restart Octave";

// Blocks that were lately freed. Reusing one saves two calls to the driver, which would be half the
// cost of a small operation.
enum { SPARE_BLOCKS = 16, LARGE_BLOCK = 1 << 20 };
static struct {
  void *data;
  size_t bytes;
} spare[SPARE_BLOCKS];

// A failure stays CUDA's last error, which the next launch reports.
static void free_spare(int slot) {
  if (spare[slot].data)
    cudaFreeAsync(spare[slot].data, cuda_launch.stream);
  spare[slot].data = NULL;
}

static void free_spares(void) {
  for (int slot = 0; slot < SPARE_BLOCKS; slot++)
    free_spare(slot);
}

gpu_status cuda_check(cudaError_t error, const char *call) {
  if (error == cudaSuccess)
    return GPU_OK;
  // Reading the error clears it, unless it has destroyed the context.
  cudaGetLastError();
  GPU_REQUIRE(error != cudaErrorMemoryAllocation, GPU_OUT_OF_MEMORY, "out of device memory in %.*s",
              (int)strcspn(call, "("), call);
  is_lost |= cuda_launch.stream && cudaStreamSynchronize(cuda_launch.stream) != cudaSuccess;
  return GPU_FAIL(GPU_DEVICE_FAILURE, "%.*s failed: %s%s%s", (int)strcspn(call, "("), call,
                  cudaGetErrorString(error), is_lost ? "; " : "", is_lost ? loss_advice : "");
}

gpu_status cuda_count_devices(int *count) {
  int driver = 0;
  CUDA_TRY(cudaDriverGetVersion(&driver));
  GPU_REQUIRE(driver > 0, GPU_NO_DEVICE, "no NVIDIA driver is installed");
  const cudaError_t error = cudaGetDeviceCount(count);
  GPU_REQUIRE(error != cudaErrorInsufficientDriver, GPU_NO_DEVICE,
              "the NVIDIA driver is too old: it supports CUDA %d.%d, and the package needs %d",
              driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
  GPU_REQUIRE(error == cudaSuccess && *count > 0, GPU_NO_DEVICE, "no usable card was found (%s)",
              cudaGetErrorString(error));
  return GPU_OK;
}

static gpu_status open_parts(int index) {
  CUDA_TRY(cudaSetDevice(index));
  cuda_device_index = index;
  const cudaError_t probe = gpu_probe_kernels();
  GPU_REQUIRE(probe != cudaErrorMemoryAllocation, GPU_OUT_OF_MEMORY,
              "other programs have taken all of the card's memory");
  GPU_REQUIRE(probe == cudaSuccess, GPU_NO_DEVICE,
              "the package's kernels cannot run on this card (%s); they need compute "
              "capability 7.5, and the package to be installed for the card",
              cudaGetErrorString(probe));
  size_t available = 0;
  CUDA_TRY(cudaMemGetInfo(&available, &total_memory));
  CUDA_TRY(
      cudaDeviceGetAttribute(&cuda_launch.multiprocessors, cudaDevAttrMultiProcessorCount, index));
  CUDA_TRY(cudaStreamCreateWithFlags(&cuda_launch.stream, cudaStreamNonBlocking));

  const struct cudaMemPoolProps properties = {
      .allocType = cudaMemAllocationTypePinned,
      .location = {.type = cudaMemLocationTypeDevice, .id = index}};
  uint64_t keep_everything = UINT64_MAX;
  CUDA_TRY(cudaMemPoolCreate(&pool, &properties));
  CUDA_TRY(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_everything));
  CUDA_TRY(cudaMalloc((void **)&cuda_launch.meeting, sizeof(gpu_meeting)));
  GPU_TRY(cuda_zero(cuda_launch.meeting, sizeof(gpu_meeting)));
  return cuda_open_transfers();
}

gpu_status cuda_open(int index) {
  const gpu_status status = open_parts(index);
  if (status != GPU_OK)
    cuda_close();
  GPU_REQUIRE(status == GPU_OK || !is_lost, GPU_DEVICE_FAILURE, "%s", loss_advice);
  is_lost = false;
  return status;
}

void cuda_at_close(void (*release)(void)) {
  size_t slot = 0;
  while (slot + 1 < sizeof closers / sizeof *closers && closers[slot] && closers[slot] != release)
    slot++;
  closers[slot] = release;
}

// A failure here means that the context is lost, which the next cuda_open reports.
void cuda_close(void) {
  free_spares();
  is_lost |= cudaDeviceSynchronize() != cudaSuccess && cuda_launch.stream;
  for (size_t slot = 0; slot < sizeof closers / sizeof *closers && closers[slot]; slot++)
    closers[slot]();
  cuda_close_libraries();
  cuda_close_transfers();
  cudaFree(cuda_launch.meeting);
  if (pool)
    cudaMemPoolDestroy(pool);
  if (cuda_launch.stream)
    cudaStreamDestroy(cuda_launch.stream);
  pool = NULL;
  cuda_launch = (gpu_launch){0};
  cudaGetLastError();
}

gpu_status cuda_describe(gpu_device_info *info) {
  // Reading all the properties takes milliseconds, and they never change.
  static struct cudaDeviceProp properties;
  static int described = -1;
  if (described != cuda_device_index)
    CUDA_TRY(cudaGetDeviceProperties(&properties, cuda_device_index));
  described = cuda_device_index;
  snprintf(info->name, sizeof info->name, "%s", properties.name);
  info->capability_major = properties.major;
  info->capability_minor = properties.minor;
  info->multiprocessors = properties.multiProcessorCount;
  CUDA_TRY(cudaDriverGetVersion(&info->driver_version));
  CUDA_TRY(cudaRuntimeGetVersion(&info->toolkit_version));
  uint64_t reserved = 0, used = 0;
  free_spares();
  CUDA_TRY(cudaMemGetInfo(&info->available_memory, &info->total_memory));
  CUDA_TRY(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved));
  CUDA_TRY(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  info->available_memory += reserved - used;
  return GPU_OK;
}

gpu_status cuda_synchronise(void) {
  CUDA_TRY(cudaStreamSynchronize(cuda_launch.stream));
  return GPU_OK;
}

gpu_status cuda_trim_pool(void) {
  free_spares();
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
    free_spares();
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
}

gpu_status cuda_zero(void *data, size_t bytes) {
  CUDA_TRY(cudaMemsetAsync(data, 0, bytes, cuda_launch.stream));
  return GPU_OK;
}
