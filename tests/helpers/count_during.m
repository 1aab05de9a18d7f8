## How much the field NAME of __gpu_counts__ grows while FCN () is computed.

function n = count_during (name, fcn)
  before = __gpu_counts__ ().(name);
  result = fcn ();
  wait (gpuDevice ());
  n = __gpu_counts__ ().(name) - before;
endfunction
