#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dladdr
#include "cuda/jit/kernel_compiler.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <nvrtc.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/checkpoint.h"

// The headers that a kernel may include, from cmake/kernel_text.cmake.
extern const char *const cuda_header_names[], *const cuda_header_texts[];
extern const int cuda_header_count;

// The last needs NVRTC 12.4. Every 12.x has one soname, so only the loaded library can tell.
static const char *const fixed_options[] = {"--fmad=false", "--device-int128", "--std=c++17",
                                            "-default-device", "--minimal"};
enum { OPTION_COUNT = sizeof fixed_options / sizeof *fixed_options };

static gpu_status status_of(nvrtcResult failure) {
  return failure == NVRTC_ERROR_OUT_OF_MEMORY ? GPU_OUT_OF_MEMORY : GPU_DEVICE_FAILURE;
}

static gpu_status check(nvrtcResult result) {
  GPU_REQUIRE(result == NVRTC_SUCCESS, status_of(result), "NVRTC failed: %s",
              nvrtcGetErrorString(result));
  return GPU_OK;
}

static void destroy_program(void *program) {
  nvrtcDestroyProgram((nvrtcProgram *)&program);
}

// For a card newer than the toolkit, the newest that it knows: the driver compiles the rest.
static gpu_status nearest_known(gpu_scope *scope, int capability, int *nearest) {
  int count = 0, *known = NULL;
  GPU_TRY(check(nvrtcGetNumSupportedArchs(&count)));
  GPU_TRY(gpu_scratch(scope, GPU_HOST, count, sizeof *known, &known));
  GPU_TRY(check(nvrtcGetSupportedArchs(known)));
  *nearest = known[0];
  for (int i = 0; i < count && known[i] <= capability; i++)
    *nearest = known[i];
  return GPU_OK;
}

static gpu_status report_failure(gpu_scope *scope, nvrtcProgram program, nvrtcResult result) {
  size_t size = 0;
  char *log = NULL;
  GPU_TRY(check(nvrtcGetProgramLogSize(program, &size)));
  GPU_TRY(gpu_scratch(scope, GPU_HOST, (int64_t)size, 1, &log));
  GPU_TRY(check(nvrtcGetProgramLog(program, log)));
  return GPU_FAIL(status_of(result), "NVRTC could not compile a kernel (%s): %.*s",
                  nvrtcGetErrorString(result), (int)size, log);
}

gpu_status cuda_compile_source(gpu_scope *scope, const char *source, kernel_target target,
                               kernel_image *image) {
  int nearest = 0, major = 0, minor = 0;
  GPU_TRY(check(nvrtcVersion(&major, &minor)));
  const bool minimal = major > 12 || minor >= 4;
  GPU_TRY(nearest_known(scope, target.capability, &nearest));
  const bool native = nearest == target.capability && !target.portable;
  char architecture[32];
  snprintf(architecture, sizeof architecture, "-arch=%s_%d", native ? "sm" : "compute", nearest);
  const char *options[OPTION_COUNT + 1] = {architecture};
  memcpy(options + 1, fixed_options, sizeof fixed_options);
  nvrtcProgram program = NULL;
  GPU_TRY(check(nvrtcCreateProgram(&program, source, "kernel.cu", cuda_header_count,
                                   cuda_header_texts, cuda_header_names)));
  GPU_TRY(gpu_scope_own(scope, program, destroy_program));
  GPU_TRY(gpu_checkpoint(scope->context, &(gpu_event){GPU_EVENT_COMPILATION, .name = "NVRTC"}));
  const nvrtcResult result = nvrtcCompileProgram(program, OPTION_COUNT + minimal, options);
  if (result != NVRTC_SUCCESS)
    return report_failure(scope, program, result);
  GPU_TRY(check((native ? nvrtcGetCUBINSize : nvrtcGetPTXSize)(program, &image->size)));
  GPU_TRY(gpu_scratch(scope, GPU_HOST, (int64_t)image->size, 1, &image->bytes));
  return check((native ? nvrtcGetCUBIN : nvrtcGetPTX)(program, image->bytes));
}

// NVRTC does not tell its patch release, though those mend wrong code. Its file stands for that.
static uint64_t hash_of_library(void) {
  static uint64_t hash;
  Dl_info library;
  struct stat file;
  if (hash == 0 && dladdr((void *)nvrtcVersion, &library) && stat(library.dli_fname, &file) == 0)
    hash = (uint64_t)file.st_size << 32 ^ (uint64_t)file.st_mtime;
  return hash;
}

gpu_status cuda_cache_key(gpu_scope *scope, const char *source, kernel_target target, char **key) {
  int major = 0, minor = 0;
  GPU_TRY(check(nvrtcVersion(&major, &minor)));
  uint64_t setting = hash_of_library();
  for (int i = 0; i < cuda_header_count; i++)
    setting = cuda_hash(setting, cuda_header_texts[i], strlen(cuda_header_texts[i]));
  for (int i = 0; i < OPTION_COUNT; i++)
    setting = cuda_hash(setting, fixed_options[i], strlen(fixed_options[i]));
  const size_t room = strlen(source) + 128;
  GPU_TRY(gpu_scratch(scope, GPU_HOST, (int64_t)room, 1, key));
  snprintf(*key, room, "NVRTC %d.%d, card %d%s, library, headers and options %016" PRIx64 "\n%s",
           major, minor, target.capability, target.portable ? " or later" : "", setting, source);
  return GPU_OK;
}
