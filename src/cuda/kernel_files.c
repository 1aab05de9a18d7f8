// The cache of compiled kernels on disk. A file holds its key with the closing NUL, the image, and
// a hash of the image. It appears by rename, so that processes can share the folder.
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cuda/kernel_compiler.h"

enum { LARGEST_FILE = 1 << 26 };

static const char *setting(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

static bool path_for(const char *key, char path[PATH_MAX]) {
  const char *own = setting("OCTAVE_GPU_CACHE"), *shared = setting("XDG_CACHE_HOME");
  const char *root = own ? own : shared ? shared : setting("HOME");
  const char *folder = own ? "" : shared ? "/octave-gpu" : "/.cache/octave-gpu";
  return root && snprintf(path, PATH_MAX, "%s%s/%016" PRIx64 ".kernel", root, folder,
                          cuda_hash(0, key, strlen(key))) < PATH_MAX;
}

static bool read_whole(gpu_scope *scope, const char *path, kernel_image *contents) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE ||
      gpu_scratch(scope, GPU_HOST, status.st_size, 1, &contents->bytes) != GPU_OK)
    return false;
  FILE *file = fopen(path, "rb");
  if (!file)
    return false;
  contents->size = fread(contents->bytes, 1, status.st_size, file);
  return fclose(file) == 0;
}

bool cuda_read_cached_kernel(gpu_scope *scope, const char *key, kernel_image *image) {
  const size_t key_size = strlen(key) + 1;
  char path[PATH_MAX];
  kernel_image contents;
  uint64_t hash = 0;
  if (!path_for(key, path) || !read_whole(scope, path, &contents) ||
      contents.size <= key_size + sizeof hash || memcmp(contents.bytes, key, key_size) != 0)
    return false;
  *image = (kernel_image){contents.bytes, contents.size - key_size - sizeof hash};
  memcpy(&hash, contents.bytes + key_size + image->size, sizeof hash);
  // The driver expects an aligned image.
  memmove(image->bytes, contents.bytes + key_size, image->size);
  return hash == cuda_hash(0, image->bytes, image->size);
}

static void make_folders(char *path) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, 0700);
    *slash = '/';
  }
}

void cuda_cache_kernel(const char *key, kernel_image image) {
  char path[PATH_MAX], draft[PATH_MAX + 8];
  if (!path_for(key, path))
    return;
  make_folders(path);
  snprintf(draft, sizeof draft, "%s.XXXXXX", path);
  const int file = mkstemp(draft);
  if (file < 0)
    return;
  const uint64_t hash = cuda_hash(0, image.bytes, image.size);
  const bool written = write(file, key, strlen(key) + 1) == (ssize_t)strlen(key) + 1 &&
                       write(file, image.bytes, image.size) == (ssize_t)image.size &&
                       write(file, &hash, sizeof hash) == sizeof hash;
  if (close(file) != 0 || !written || rename(draft, path) != 0)
    unlink(draft);
}
