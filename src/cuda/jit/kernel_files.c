// The cache of compiled kernels on disk. A file holds its key with the closing NUL, the image, and
// a hash of the image. It appears by rename, so that processes can share the folder. Its
// code will run, so a file counts only if no other user can have written it.
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cuda/jit/kernel_compiler.h"

enum { LARGEST_CACHE = 64 << 20, LARGEST_FILE = LARGEST_CACHE / 16, DISK_BLOCK = 4096 };
// Listing a full folder takes a tenth as long as compiling a kernel.
enum { WRITES_BETWEEN_TRIMS = 32 };
enum { HASH_DIGITS = 16, NAME_ROOM = HASH_DIGITS + sizeof ".kernel.XXXXXX" };

static const char *setting(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

static bool path_for(const char *key, char path[PATH_MAX]) {
  const char *own = setting("OCTAVE_GPU_CACHE"), *shared = setting("XDG_CACHE_HOME");
  const char *root = own ? own : shared ? shared : setting("HOME");
  const char *folder = own ? "" : shared ? "/octave-gpu" : "/.cache/octave-gpu";
  // Users who share a folder must not compete for a name.
  return root && snprintf(path, PATH_MAX, "%s%s/%016" PRIx64 ".kernel", root, folder,
                          cuda_hash(geteuid(), key, strlen(key))) < PATH_MAX;
}

static bool is_own_file(const struct stat *status) {
  return S_ISREG(status->st_mode) && status->st_uid == geteuid();
}

static bool read_if_trusted(gpu_scope *scope, int file, kernel_image *contents) {
  struct stat status;
  if (fstat(file, &status) != 0 || !is_own_file(&status) || status.st_mode & (S_IWGRP | S_IWOTH) ||
      status.st_size > LARGEST_FILE ||
      gpu_scratch(scope, GPU_HOST, status.st_size, 1, &contents->bytes) != GPU_OK)
    return false;
  contents->size = status.st_size;
  // The files that were used longest ago are the first to go.
  futimens(file, NULL);
  return read(file, contents->bytes, contents->size) == status.st_size;
}

static bool read_whole(gpu_scope *scope, const char *path, kernel_image *contents) {
  // Opening a pipe of that name must not wait.
  const int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (file < 0)
    return false;
  const bool done = read_if_trusted(scope, file, contents);
  return close(file) == 0 && done;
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

typedef struct {
  char name[NAME_ROOM];
  time_t used;
  int64_t bytes;
} cached_file;

// The folder may hold other things. A draft counts, as a process may die before it renames one.
static bool is_cache_name(const char *name) {
  const size_t length = strlen(name), finished = HASH_DIGITS + strlen(".kernel");
  return strspn(name, "0123456789abcdef") == HASH_DIGITS &&
         strncmp(name + HASH_DIGITS, ".kernel", strlen(".kernel")) == 0 &&
         (length == finished || (length == NAME_ROOM - 1 && name[finished] == '.'));
}

// The caller frees the list.
static size_t list_own_files(DIR *folder, cached_file **files) {
  size_t count = 0, room = 0;
  for (const struct dirent *entry; (entry = readdir(folder));) {
    struct stat status;
    if (!is_cache_name(entry->d_name) ||
        fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        !is_own_file(&status))
      continue;
    if (count == room) {
      room = 2 * room + 64;
      cached_file *grown = realloc(*files, room * sizeof *grown);
      if (!grown)
        break;
      *files = grown;
    }
    cached_file *file = &(*files)[count++];
    *file = (cached_file){.used = status.st_mtime, .bytes = gpu_max(status.st_size, DISK_BLOCK)};
    memcpy(file->name, entry->d_name, strlen(entry->d_name) + 1);
  }
  return count;
}

static int latest_first(const void *a, const void *b) {
  const time_t first = ((const cached_file *)a)->used, second = ((const cached_file *)b)->used;
  return (first < second) - (first > second);
}

static void trim_folder_of(char *path) {
  char *slash = strrchr(path, '/');
  *slash = '\0';
  DIR *folder = opendir(path);
  *slash = '/';
  if (!folder)
    return;
  cached_file *files = NULL;
  const size_t count = list_own_files(folder, &files);
  if (files)
    qsort(files, count, sizeof *files, latest_first);
  int64_t kept = 0;
  for (size_t i = 0; files && i < count; i++)
    if (kept + files[i].bytes <= LARGEST_CACHE)
      kept += files[i].bytes;
    else
      unlinkat(dirfd(folder), files[i].name, 0);
  free(files);
  closedir(folder);
}

void cuda_cache_kernel(const char *key, kernel_image image) {
  static unsigned writes;
  char path[PATH_MAX], draft[PATH_MAX + 8];
  if (image.size > LARGEST_FILE || !path_for(key, path))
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
  if (writes++ % WRITES_BETWEEN_TRIMS == 0)
    trim_folder_of(path);
}
