## -*- texinfo -*-
## @deftypefn {} {[@var{x1}, @dots{}] =} gather (@var{g1}, @dots{})
## Copy gpuArrays to the host.  Other values pass through unchanged, even
## cells and structs that hold gpuArrays.
##
## @example
## @group
## [a, b] = gather (gpuArray (1), "text")
##   @result{} a = 1
##   @result{} b = text
## @end group
## @end example
## @seealso{gpuArray}
## @end deftypefn

function varargout = gather (varargin)

  if (nargin < 1)
    print_usage ();
  elseif (nargout > nargin)
    invalid ("gather", "%d outputs were asked of %d inputs", nargout, nargin);
  endif
  for i = 1:max (nargout, 1)
    varargout{i} = __gpu_gather__ (varargin{i});
  endfor

endfunction

%!assert (gather (gpuArray (single ([1 2i]))), single ([1 2i]))
%!assert (gather ("text"), "text")
