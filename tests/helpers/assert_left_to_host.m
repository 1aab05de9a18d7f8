## Require FCN to fall back to the host when its arguments are gpuArrays, and to
## give the host's own result and warning.

function assert_left_to_host (fcn, varargin)
  moved = cellfun (@gpuArray, varargin, "UniformOutput", false);
  lastwarn ("", "");
  evalc ("expected = fcn (varargin{:});");
  message = lastwarn ();
  lastwarn ("", "");
  before = __gpu_counts__ ().fallbacks;
  evalc ("actual = fcn (moved{:});");
  assert (lastwarn (), message);
  assert (__gpu_counts__ ().fallbacks > before);
  assert (gather (actual), expected);
endfunction
