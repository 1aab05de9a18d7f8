// Kernels that other threads are compiling. Those threads make no call to the driver.
#pragma once

#include "cuda/jit/kernel_compiler.h"

typedef struct cuda_compilation cuda_compilation;

bool cuda_is_being_compiled(const cuda_compilation *first, const char *source);
// Adds a compilation to the list. False if no thread can be had.
bool cuda_compile_ahead(cuda_compilation **first, const char *source, kernel_target target);
// Waits for the compilation of a source, if there is one, and takes it off the list. The image
// belongs to the scope, and has no bytes if there was none or it failed.
gpu_status cuda_take_compilation(gpu_scope *scope, cuda_compilation **first, const char *source,
                                 kernel_image *image);
// Waits for all of them, and drops their images.
void cuda_end_compilations(cuda_compilation **first);
