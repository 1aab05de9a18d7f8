#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier): for open_memstream
#include "cuda/jit/module_cache.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "base/backlog.h"
#include "base/checkpoint.h"
#include "cuda/jit/compile_ahead.h"
#include "cuda/runtime/card_report.h"
#include "cuda/runtime/runtime.h"

enum { BUCKETS = 1024, MOST_LOADED = 4096, COMPILE_ONLY_CAPABILITY = 90 };

typedef struct entry {
  struct entry *next;
  CUmodule module;
  cuda_kernel kernel;
  const cuda_kernel_kind *kind;
  size_t key_size;
  char key[];
} entry;

// Looked up when first needed, so that the package loads on a machine with no driver.
#define DRIVER_CALLS(X)                                                                            \
  X(cuModuleLoadData)                                                                              \
  X(cuModuleLoadDataEx)                                                                            \
  X(cuModuleGetGlobal_v2)                                                                          \
  X(cuFuncSetAttribute)                                                                            \
  X(cuModuleUnload)                                                                                \
  X(cuModuleGetFunction)                                                                           \
  X(cuFuncGetAttribute)                                                                            \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor)                                                   \
  X(cuLaunchKernel)                                                                                \
  X(cuLaunchKernelEx)

#define MEMBER(name) __typeof__(name) *(name);

typedef struct cuda_module_cache {
  struct {
    DRIVER_CALLS(MEMBER)
  } driver;
  entry *buckets[BUCKETS];
  int loaded;
  cuda_compilation *compiling;
  entry *own; // users' modules, which have no key and are never dropped to make room
} module_cache;

// The driver and the runtime number their errors alike.
#define DRIVER_TRY(name, ...)                                                                      \
  GPU_TRY(cuda_check((cudaError_t)cuda->modules->driver.name(__VA_ARGS__), #name))

static gpu_status find_driver(module_cache *cache) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  GPU_REQUIRE(library, GPU_DEVICE_FAILURE, "%s", dlerror());
#define FIND(name)                                                                                 \
  cache->driver.name = (__typeof__(name) *)dlsym(library, #name);                                  \
  GPU_REQUIRE(cache->driver.name, GPU_DEVICE_FAILURE, "the NVIDIA driver has no %s", #name);
  DRIVER_CALLS(FIND)
  return GPU_OK;
}

// Only with the device idle. A failure means that the context is lost, which the next call reports.
static void unload_all(module_cache *cache) {
  for (int b = 0; b < BUCKETS; b++)
    while (cache->buckets[b]) {
      entry *first = cache->buckets[b];
      cache->buckets[b] = first->next;
      cache->driver.cuModuleUnload(first->module);
      free(first);
    }
  cache->loaded = 0;
}

static void unload_own(module_cache *cache, entry **link) {
  entry *gone = *link;
  *link = gone->next;
  if (gone->module)
    cache->driver.cuModuleUnload(gone->module);
  free(gone);
}

static void close_cache(cuda_state *cuda) {
  if (cuda->modules) {
    cuda_end_compilations(&cuda->modules->compiling);
    unload_all(cuda->modules);
  }
  while (cuda->modules && cuda->modules->own)
    unload_own(cuda->modules, &cuda->modules->own);
  free(cuda->modules);
  cuda->modules = NULL;
}

static gpu_status open_cache(cuda_state *cuda) {
  cuda_at_close(cuda, close_cache);
  cuda->modules = calloc(1, sizeof *cuda->modules);
  GPU_REQUIRE(cuda->modules, GPU_OUT_OF_MEMORY, "out of host memory");
  const gpu_status status = find_driver(cuda->modules);
  if (status != GPU_OK)
    close_cache(cuda);
  return status;
}

static gpu_status write_source(gpu_scope *scope, cuda_kernel_key key, char **source) {
  size_t size = 0;
  FILE *out = open_memstream(source, &size);
  GPU_REQUIRE(out, GPU_OUT_OF_MEMORY, "out of host memory");
  key.kind->write_source(out, key.bytes);
  const bool failed = ferror(out);
  if (fclose(out) == 0 && !failed)
    return gpu_scope_own(scope, *source, free);
  free(*source);
  return GPU_FAIL(GPU_OUT_OF_MEMORY, "out of host memory");
}

// Drivers before 12.3 cannot put such launches into a graph.
static bool can_overlap(const cuda_state *cuda) {
  enum { LEAST_CAPABILITY = 90, LEAST_DRIVER = 12030 };
  int driver = 0;
  return cuda->card.capability >= LEAST_CAPABILITY &&
         cudaDriverGetVersion(&driver) == cudaSuccess && driver >= LEAST_DRIVER;
}

// With lazy loading, any of these calls may be the one that needs memory.
static gpu_status load_image(const cuda_state *cuda, kernel_image image, cuda_kernel_key key,
                             entry *made) {
  CUmodule module = NULL;
  DRIVER_TRY(cuModuleLoadData, &module, image.bytes);
  made->module = module;
  DRIVER_TRY(cuModuleGetFunction, &made->kernel.function, module, key.kind->entry_name(key.bytes));
  made->kernel.may_overlap = key.kind->awaits_earlier && can_overlap(cuda);
  int blocks = 0, shared = 0;
  DRIVER_TRY(cuFuncGetAttribute, &shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
             made->kernel.function);
  if (key.kind->sizes_own_blocks) {
    DRIVER_TRY(cuFuncSetAttribute, made->kernel.function,
               CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
               cuda->launch.shared_per_block - shared - cuda->launch.reserved_shared);
    return GPU_OK;
  }
  made->kernel.threads = KERNEL_THREADS;
  DRIVER_TRY(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, made->kernel.function,
             KERNEL_THREADS, 0);
  made->kernel.resident_blocks =
      (int)gpu_resident_blocks(&cuda->launch, blocks, KERNEL_THREADS, shared);
  made->kernel.point_work =
      key.kind->point_work ? key.kind->point_work(key.bytes, cuda->launch.double_cost) : 0;
  return GPU_OK;
}

static kernel_target target_of(const cuda_state *cuda) {
  return (kernel_target){cuda->card.capability, cuda->card.is_simulated};
}

typedef enum { IMAGE_AT_ONCE, IMAGE_IN_TIME, IMAGE_AFRESH } image_request;

// A request in time gets GPU_PUT_OFF while another thread compiles the kernel.
static gpu_status find_image(gpu_scope *scope, cuda_compilation **compiling, const char *source,
                             kernel_target target, image_request request, kernel_image *image) {
  const bool is_under_way = cuda_is_being_compiled(*compiling, source);
  if (is_under_way && request == IMAGE_IN_TIME)
    return GPU_PUT_OFF;
  char *key = NULL;
  GPU_TRY(cuda_cache_key(scope, source, target, &key));
  if (!is_under_way && request != IMAGE_AFRESH && cuda_read_cached_kernel(scope, key, image))
    return GPU_OK;
  if (request == IMAGE_IN_TIME && cuda_compile_ahead(compiling, source, target))
    return GPU_PUT_OFF;
  GPU_TRY(cuda_take_compilation(scope, compiling, source, image));
  // One that failed in another thread is tried again here, where its error can be told.
  if (!image->bytes)
    GPU_TRY(cuda_compile_source(scope, source, target, image));
  cuda_cache_kernel(key, *image);
  return GPU_OK;
}

static gpu_status load(gpu_scope *scope, cuda_kernel_key key, bool may_wait, entry *made) {
  cuda_state *cuda = cuda_of(scope);
  char *source = NULL;
  kernel_image image;
  GPU_TRY(write_source(scope, key, &source));
  cuda_compilation **compiling = &cuda->modules->compiling;
  const kernel_target target = target_of(cuda);
  GPU_TRY(find_image(scope, compiling, source, target, may_wait ? IMAGE_IN_TIME : IMAGE_AT_ONCE,
                     &image));
  const gpu_status status = load_image(cuda, image, key, made);
  if (status == GPU_OK)
    return GPU_OK;
  // The pool may be sitting on all the memory, or else the cached image may be at fault.
  if (made->module)
    cuda->modules->driver.cuModuleUnload(made->module);
  made->module = NULL;
  GPU_TRY(cuda_trim_pool(cuda));
  if (status != GPU_OUT_OF_MEMORY)
    GPU_TRY(find_image(scope, compiling, source, target, IMAGE_AFRESH, &image));
  return load_image(cuda, image, key, made);
}

static gpu_status add_entry(gpu_context *context, cuda_kernel_key key, bool may_wait,
                            entry **bucket) {
  module_cache *cache = context->cuda->modules;
  GPU_TRY(cuda_unless_capturing(context->cuda));
  if (cache->loaded == MOST_LOADED) {
    GPU_TRY(cuda_synchronise(context));
    context->cuda->unloadings++;
    unload_all(cache);
  }
  entry *made = calloc(1, sizeof *made + key.size);
  GPU_REQUIRE(made, GPU_OUT_OF_MEMORY, "out of host memory");
  gpu_scope scope = gpu_scope_open(context);
  const gpu_status status = load(&scope, key, may_wait, made);
  gpu_scope_close(&scope);
  if (status != GPU_OK) {
    if (made->module)
      cache->driver.cuModuleUnload(made->module);
    free(made);
    return status;
  }
  made->kind = key.kind;
  memcpy(made->key, key.bytes, made->key_size = key.size);
  made->next = *bucket;
  *bucket = made;
  cache->loaded++;
  return GPU_OK;
}

// Four bytes at a time, as this is on the path of every operation.
static size_t bucket_of(cuda_kernel_key key) {
  uint64_t hash = 0;
  for (size_t done = 0; done + sizeof(uint32_t) <= key.size; done += sizeof(uint32_t)) {
    uint32_t word;
    memcpy(&word, (const char *)key.bytes + done, sizeof word);
    hash = hash * 33 + word;
  }
  return (hash * 0x9e3779b97f4a7c15u >> 32) % BUCKETS;
}

static bool matches(const entry *candidate, cuda_kernel_key key) {
  return candidate->kind == key.kind && candidate->key_size == key.size &&
         memcmp(candidate->key, key.bytes, key.size) == 0;
}

static entry *loaded_entry(const module_cache *cache, cuda_kernel_key key) {
  entry *found = cache->buckets[bucket_of(key)];
  while (found && !matches(found, key))
    found = found->next;
  return found;
}

static gpu_status find_entry(gpu_context *context, cuda_kernel_key key, bool may_wait,
                             const entry **found) {
  if (!context->cuda->modules)
    GPU_TRY(open_cache(context->cuda));
  *found = loaded_entry(context->cuda->modules, key);
  if (*found)
    return GPU_OK;
  entry **bucket = &context->cuda->modules->buckets[bucket_of(key)];
  GPU_TRY(add_entry(context, key, may_wait, bucket));
  *found = *bucket;
  return GPU_OK;
}

gpu_status cuda_find_kernel(gpu_context *context, cuda_kernel_key key, cuda_kernel *kernel) {
  const gpu_urgency urgency = gpu_take_urgency(context);
  const entry *found = NULL;
  GPU_TRY(find_entry(context, key, urgency != GPU_RUN_NOW, &found));
  *kernel = found->kernel;
  return urgency == GPU_ONLY_PREPARE ? GPU_PUT_OFF : GPU_OK;
}

gpu_status cuda_load_kernels(gpu_scope *scope, const cuda_kernel_key *keys, int count) {
  const entry *found = NULL;
  for (int k = 0; k < count; k++) {
    const gpu_status status = find_entry(scope->context, keys[k], true, &found);
    GPU_TRY(status == GPU_PUT_OFF ? GPU_OK : status);
  }
  for (int k = 0; k < count; k++)
    GPU_TRY(find_entry(scope->context, keys[k], false, &found));
  return GPU_OK;
}

void cuda_join_compilers(gpu_context *context) {
  if (context->cuda->modules)
    cuda_end_compilations(&context->cuda->modules->compiling);
}

static gpu_status launch(const cuda_state *cuda, cuda_kernel kernel, int64_t blocks, int splits,
                         void **parameters) {
  CUlaunchAttribute overlap = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                               .value.programmaticStreamSerializationAllowed = 1};
  const CUlaunchConfig size = {blocks,
                               splits,
                               1,
                               kernel.threads,
                               1,
                               1,
                               kernel.shared_bytes,
                               cuda->launch.stream,
                               &overlap,
                               kernel.may_overlap};
  DRIVER_TRY(cuLaunchKernelEx, &size, kernel.function, parameters, NULL);
  return GPU_OK;
}

// A kernel's first launch may need memory for its code and its stack.
gpu_status cuda_launch_kernel(cuda_state *cuda, cuda_kernel kernel, int64_t blocks, int splits,
                              void **parameters) {
  const gpu_status status = launch(cuda, kernel, blocks, splits, parameters);
  if (status != GPU_OUT_OF_MEMORY)
    return status;
  GPU_TRY(cuda_trim_pool(cuda));
  return launch(cuda, kernel, blocks, splits, parameters);
}

gpu_status cuda_compile_only_kernel(gpu_context *context, cuda_kernel_key key) {
  gpu_scope scope = gpu_scope_open(context);
  const kernel_target target = {COMPILE_ONLY_CAPABILITY, false};
  char *source = NULL;
  kernel_image image;
  gpu_status status = write_source(&scope, key, &source);
  if (status == GPU_OK)
    status = find_image(&scope, &(cuda_compilation *){NULL}, source, target, IMAGE_AT_ONCE, &image);
  gpu_scope_close(&scope);
  return status;
}

static gpu_status load_ptx(const cuda_state *cuda, const char *ptx, CUmodule *module) {
  char log[400] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)(sizeof log - 1)}; // NOLINT(performance-no-int-to-ptr)
  const CUresult result = cuda->modules->driver.cuModuleLoadDataEx(module, ptx, 2, options, values);
  if (result != CUDA_SUCCESS)
    *module = NULL;
  GPU_REQUIRE(result != CUDA_ERROR_UNSUPPORTED_PTX_VERSION, GPU_INVALID_INPUT,
              "the PTX is newer than the NVIDIA driver; update the driver, or compile with a "
              "toolkit no newer than nvidia-smi shows");
  GPU_REQUIRE(result != CUDA_ERROR_INVALID_PTX && result != CUDA_ERROR_INVALID_IMAGE &&
                  result != CUDA_ERROR_NO_BINARY_FOR_GPU && result != CUDA_ERROR_NOT_FOUND,
              GPU_INVALID_INPUT, "the driver cannot compile the PTX for this card: %s",
              *log ? log : cudaGetErrorString((cudaError_t)result));
  return cuda_check((cudaError_t)result, "loading the PTX");
}

static gpu_status describe_own(gpu_context *context, CUmodule module, const char *name,
                               gpu_loaded_kernel *kernel) {
  const cuda_state *cuda = context->cuda;
  CUfunction function = NULL;
  int threads = 0, shared = 0;
  gpu_card card;
  DRIVER_TRY(cuModuleGetFunction, &function, module, name);
  DRIVER_TRY(cuFuncGetAttribute, &threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function);
  DRIVER_TRY(cuFuncGetAttribute, &shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function);
  const int spare = cuda->launch.shared_per_block - shared;
  DRIVER_TRY(cuFuncSetAttribute, function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, spare);
  GPU_TRY(cuda_report_card(context, cuda->index, &card));
  *kernel = (gpu_loaded_kernel){module, function, threads, {.shared_bytes = spare}};
  memcpy(kernel->most.grid, card.most_grid, sizeof card.most_grid);
  memcpy(kernel->most.block, card.most_block, sizeof card.most_block);
  return GPU_OK;
}

static gpu_status add_own(gpu_context *context, const char *ptx, const char *name,
                          gpu_loaded_kernel *kernel) {
  module_cache *cache = context->cuda->modules;
  entry *made = calloc(1, sizeof *made);
  GPU_REQUIRE(made, GPU_OUT_OF_MEMORY, "out of host memory");
  made->next = cache->own;
  cache->own = made;
  gpu_status status = load_ptx(context->cuda, ptx, &made->module);
  if (status == GPU_OK)
    status = describe_own(context, made->module, name, kernel);
  if (status != GPU_OK)
    unload_own(cache, &cache->own);
  return status;
}

gpu_status cuda_load_own_kernel(gpu_context *context, const char *ptx, const char *name,
                                gpu_loaded_kernel *kernel) {
  if (!context->cuda->modules)
    GPU_TRY(open_cache(context->cuda));
  const gpu_status status = add_own(context, ptx, name, kernel);
  if (status != GPU_OUT_OF_MEMORY)
    return status;
  GPU_TRY(cuda_trim_pool(context->cuda));
  return add_own(context, ptx, name, kernel);
}

// A failure means that the context is lost, which the next call reports.
void cuda_unload_own_module(gpu_context *context, void *module) {
  cudaStreamSynchronize(context->cuda->launch.stream);
  entry **link = &context->cuda->modules->own;
  while ((*link)->module != module)
    link = &(*link)->next;
  unload_own(context->cuda->modules, link);
}

gpu_status cuda_find_own_variable(gpu_context *context, void *module, const char *name,
                                  void **address) {
  const cuda_state *cuda = context->cuda;
  CUdeviceptr found = 0;
  size_t bytes = 0;
  DRIVER_TRY(cuModuleGetGlobal_v2, &found, &bytes, module, name);
  memcpy(address, &found, sizeof *address);
  return GPU_OK;
}

static gpu_status launch_own(const cuda_state *cuda, const gpu_own_launch *job) {
  const int *grid = job->size.grid, *block = job->size.block;
  DRIVER_TRY(cuLaunchKernel, job->function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
             job->size.shared_bytes, cuda->launch.stream, job->parameters, NULL);
  cuda_note_own_code(job->name);
  return GPU_OK;
}

gpu_status cuda_launch_own_kernel(gpu_scope *scope, const gpu_own_launch *job) {
  const gpu_status status = launch_own(cuda_of(scope), job);
  if (status != GPU_OUT_OF_MEMORY)
    return status;
  GPU_TRY(cuda_trim_pool(cuda_of(scope)));
  return launch_own(cuda_of(scope), job);
}
