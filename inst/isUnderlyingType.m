## -*- texinfo -*-
## @deftypefn {} {@var{tf} =} isUnderlyingType (@var{x}, @var{name})
## Return true if the elements of @var{x} are of the class @var{name}.
##
## @example
## @group
## isUnderlyingType (gpuArray (single (1)), "single")
##   @result{} 1
## @end group
## @end example
## @seealso{underlyingType}
## @end deftypefn

function tf = isUnderlyingType (x, name)

  if (nargin < 2)
    print_usage ();
  endif
  tf = strcmp (underlyingType (x), name);

endfunction

%!assert (isUnderlyingType (gpuArray (int8 (1)), "int8"))
%!assert (! isUnderlyingType (gpuArray (int8 (1)), "integer"))
