## Call FCN on the cell ARGS, and again with the arguments numbered MOVED (by
## default all) on the device.  Require a gpuArray of the same size and class,
## computed with no fallback, within ULPS units of the largest finite element.

function assert_near_host (fcn, args, ulps, moved)
  if (nargin < 4)
    moved = 1:numel (args);
  endif
  expected = fcn (args{:});
  args(moved) = cellfun (@gpuArray, args(moved), "UniformOutput", false);
  before = __gpu_counts__ ().fallbacks;
  actual = fcn (args{:});
  assert (isgpuarray (actual));
  actual = gather (actual);
  if (__gpu_counts__ ().fallbacks != before)
    error ("%s fell back to the host", func2str (fcn));
  endif
  assert (iscomplex (actual), iscomplex (expected));
  tol = 0;
  if (isfloat (expected))
    largest = max ([0; abs(nonzeros (expected(isfinite (expected))))]);
    tol = ulps * eps (class (expected)) * largest;
  endif
  assert_close (actual, expected, tol);
endfunction
