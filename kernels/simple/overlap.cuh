// From capability 9.0 on, a kernel's blocks can be placed while the one before it is still ending,
// which hides much of the gap between short kernels.
#pragma once

// Must come before a kernel touches any global memory.
static __device__ __forceinline__ void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
