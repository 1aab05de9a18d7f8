## The result of FCN (ARGS{:}), gathered.  It must be a gpuArray that was made
## without a fallback to the host.

function x = without_fallback (fcn, varargin)
  before = __gpu_counts__ ().fallbacks;
  g = fcn (varargin{:});
  assert (isgpuarray (g), "%s gave a host value", func2str (fcn));
  x = gather (g);
  assert (__gpu_counts__ ().fallbacks == before, "%s fell back to the host",
          func2str (fcn));
endfunction
