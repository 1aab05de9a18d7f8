// Compiles generated kernels with NVRTC, and keeps the results on disk.
#pragma once

#include "base/array.h"

typedef struct {
  char *bytes;
  size_t size;
} kernel_image;

typedef struct {
  int capability; // 90 for 9.0
  bool portable;  // whether later cards must run it too
} kernel_target;

// Code for the target, owned by the scope. It does not touch the disk, and any thread may call it.
gpu_status cuda_compile_source(gpu_scope *scope, const char *source, kernel_target target,
                               kernel_image *image);
// The key under which that code is in the cache.
gpu_status cuda_cache_key(gpu_scope *scope, const char *source, kernel_target target, char **key);

// The cache. Whatever goes wrong with it is only a miss. `key` is all the text that decides the
// image.
bool cuda_read_cached_kernel(gpu_scope *scope, const char *key, kernel_image *image);
void cuda_cache_kernel(const char *key, kernel_image image);

// FNV-1a. Start from 0.
static inline uint64_t cuda_hash(uint64_t hash, const void *data, size_t size) {
  hash ^= 0xcbf29ce484222325u;
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3u;
  return hash;
}
