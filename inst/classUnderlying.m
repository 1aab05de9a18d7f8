## -*- texinfo -*-
## @deftypefn {} {@var{name} =} classUnderlying (@var{x})
## MATLAB's older name for @code{underlyingType}.
##
## @example
## @group
## classUnderlying (gpuArray (single (1)))
##   @result{} single
## @end group
## @end example
## @seealso{underlyingType}
## @end deftypefn

function name = classUnderlying (x)

  if (nargin < 1)
    print_usage ();
  endif
  name = underlyingType (x);

endfunction

%!assert (classUnderlying (gpuArray (int8 (1))), "int8")
