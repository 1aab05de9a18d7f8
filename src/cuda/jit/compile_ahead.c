#include "cuda/jit/compile_ahead.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/checkpoint.h"
#include "base/context.h"

enum { MOST_THREADS = 32, STACK_BYTES = 16 << 20 };

struct cuda_compilation {
  cuda_compilation *next;
  pthread_t thread;
  kernel_target target;
  gpu_context context; // its own, since a context is not for threads to share
  gpu_scope scope;
  kernel_image image;
  gpu_status status;
  char source[];
};

static void *compile(void *compilation) {
  cuda_compilation *own = compilation;
  own->status = cuda_compile_source(&own->scope, own->source, own->target, &own->image);
  return NULL;
}

bool cuda_is_being_compiled(const cuda_compilation *first, const char *source) {
  while (first && strcmp(first->source, source) != 0)
    first = first->next;
  return first;
}

// Octave's signals must go on reaching its own thread.
static bool start_thread(cuda_compilation *compilation) {
  pthread_attr_t attributes;
  sigset_t all, usual;
  if (pthread_attr_init(&attributes) != 0)
    return false;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &usual);
  const bool started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                       pthread_create(&compilation->thread, &attributes, compile, compilation) == 0;
  pthread_sigmask(SIG_SETMASK, &usual, NULL);
  pthread_attr_destroy(&attributes);
  return started;
}

bool cuda_compile_ahead(cuda_compilation **first, const char *source, kernel_target target) {
  int running = 0;
  for (const cuda_compilation *other = *first; other; other = other->next)
    running++;
  const size_t bytes = strlen(source) + 1;
  cuda_compilation *added = running < MOST_THREADS ? malloc(sizeof *added + bytes) : NULL;
  if (!added)
    return false;
  *added = (cuda_compilation){*first, .target = target, .context = gpu_blank_context()};
  added->scope = gpu_scope_open(&added->context);
  memcpy(added->source, source, bytes);
  if (!start_thread(added)) {
    free(added);
    return false;
  }
  *first = added;
  return true;
}

static cuda_compilation *finish(cuda_compilation **link) {
  cuda_compilation *done = *link;
  pthread_join(done->thread, NULL);
  *link = done->next;
  return done;
}

static void discard(void *compilation) {
  cuda_compilation *done = compilation;
  gpu_scope_close(&done->scope);
  while (done->context.spare_list_count > 0)
    free(done->context.spare_lists[--done->context.spare_list_count]);
  free(done);
}

gpu_status cuda_take_compilation(gpu_scope *scope, cuda_compilation **first, const char *source,
                                 kernel_image *image) {
  *image = (kernel_image){0};
  while (*first && strcmp((*first)->source, source) != 0)
    first = &(*first)->next;
  if (!*first)
    return GPU_OK;
  cuda_compilation *done = finish(first);
  GPU_TRY(gpu_scope_own(scope, done, discard));
  if (done->status != GPU_OK)
    return GPU_OK;
  *image = done->image;
  return gpu_checkpoint(scope->context, &(gpu_event){GPU_EVENT_COMPILATION, .name = "NVRTC"});
}

void cuda_end_compilations(cuda_compilation **first) {
  while (*first)
    discard(finish(first));
}
