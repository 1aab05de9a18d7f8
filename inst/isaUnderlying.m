## -*- texinfo -*-
## @deftypefn {} {@var{tf} =} isaUnderlying (@var{x}, @var{name})
## Return true if the elements of @var{x} are of the class @var{name}, or of the
## category @qcode{"numeric"}, @qcode{"float"} or @qcode{"integer"}.
##
## @example
## @group
## isaUnderlying (gpuArray (single (1)), "float")
##   @result{} 1
## @end group
## @end example
## @seealso{underlyingType}
## @end deftypefn

function tf = isaUnderlying (x, name)

  if (nargin < 2)
    print_usage ();
  endif
  tf = isUnderlyingType (x, name) ...
       | (! strcmp (name, "gpuArray") & isa (x, name));

endfunction

%!assert (isaUnderlying (gpuArray (int8 (1)), "int8"))
%!assert (isaUnderlying (gpuArray (int8 (1)), "integer"))
%!assert (! isaUnderlying (gpuArray (int8 (1)), "float"))
