## -*- texinfo -*-
## @deftypefn  {} {@var{tf} =} islocalmin (@var{x})
## @deftypefnx {} {@var{tf} =} islocalmin (@var{x}, @var{dim})
## @deftypefnx {} {@var{tf} =} islocalmin (@dots{}, @var{name}, @var{value})
## @deftypefnx {} {[@var{tf}, @var{prominence}] =} islocalmin (@dots{})
## Find the elements that are less than their neighbours along a dimension.
##
## They are the peaks of @code{-@var{x}}.  The options and the results are those
## of @code{islocalmax}.
##
## @example
## @group
## islocalmin ([0, 3, 1, 5, 2])
##   @result{} [0, 0, 1, 0, 0]
## @end group
## @end example
## @seealso{islocalmax, mink}
## @end deftypefn

function varargout = islocalmin (x, varargin)

  if (nargin < 1 || nargout > 2)
    print_usage ();
  endif
  [varargout{1:max (nargout, 1)}] = local_extremes ("islocalmin", x, varargin);

endfunction

%!assert (islocalmin ([0, 3, 1, 5, 2]), logical ([0, 0, 1, 0, 0]))
%!error <Invalid call> islocalmin ()
