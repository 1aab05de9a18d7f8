// parallel.gpu.CUDAKernel.
#pragma once

namespace gpu {

// Gives Octave the type and its methods. It is called once.
void register_cuda_kernels();

} // namespace gpu
