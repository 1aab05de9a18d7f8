## How many generated kernels it takes to gather FCN (), which must not fall
## back to the host, and how many downloads FCN itself waited for.

function [kernels, waits] = kernels_for (fcn)
  before = __gpu_counts__ ();
  result = fcn ();
  waits = __gpu_counts__ ().downloads - before.downloads;
  gather (result);
  after = __gpu_counts__ ();
  assert (after.fallbacks, before.fallbacks);
  kernels = after.kernels - before.kernels;
endfunction
