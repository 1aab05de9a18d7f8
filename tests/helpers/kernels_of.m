## How many generated kernels it takes to call FCN and finish its result, and
## the most device memory that this adds.

function [kernels, peak] = kernels_of (fcn)
  wait (gpuDevice ());
  before = __gpu_counts__ ().kernels;
  bytes = __gpu_bytes_in_use__ ();
  result = fcn ();
  wait (gpuDevice ());
  kernels = __gpu_counts__ ().kernels - before;
  [~, peak] = __gpu_bytes_in_use__ ();
  peak -= bytes;
endfunction
