## -*- texinfo -*-
## @deftypefn {} {@var{g} =} gpuArray (@var{x})
## Copy the numeric or logical array @var{x}, full or sparse, to the device.
##
## The functions of this package take @var{g} wherever they take an array, and
## then return gpuArrays, so data stays on the card between calls.  Its memory
## is freed when the last copy of @var{g} is cleared.
##
## @var{g} answers questions about its size and type, and displays its values.
## For anything else, @code{gather} it first.
##
## @example
## @group
## g = gpuArray ([1 2 3]);
## gather (gpu_axpby (2, g))
##   @result{} [2 4 6]
## @end group
## @end example
## @seealso{gather, isgpuarray, underlyingType, gpuDevice}
## @end deftypefn

function g = gpuArray (x)

  if (nargin < 1)
    x = [];
  endif
  g = __gpu_array__ (x);

endfunction

%!demo
%! ## Ordinary array code runs on the device, and gather brings a result back.
%! x = gpuArray (linspace (-1, 1, 1001));
%! y = exp (-x .^ 2) .* cos (3 * x);
%! class (y)
%! largest = gather (max (y))

%!assert (class (gpuArray (1)), "gpuArray")
%!assert (size (gpuArray (ones (2, 3, 4))), [2 3 4])
%!error id=gpu:invalid-input gpuArray ({})
