## -*- texinfo -*-
## @deftypefn  {} {@var{tf} =} islocalmax (@var{x})
## @deftypefnx {} {@var{tf} =} islocalmax (@var{x}, @var{dim})
## @deftypefnx {} {@var{tf} =} islocalmax (@dots{}, @var{name}, @var{value})
## @deftypefnx {} {[@var{tf}, @var{prominence}] =} islocalmax (@dots{})
## Find the elements that are greater than their neighbours along a dimension.
##
## @var{x} is a full real array, on the host or the device.  NaN is skipped, and
## the ends of a line are never peaks.  A run of equal elements is one peak.
##
## From a peak, go each way until a greater element or the end, and note the
## least element on the way.  The peak's @var{prominence} is its height above
## the greater of those two.  It is given for every element of every peak,
## chosen or not, and is zero elsewhere.  The options are:
##
## @table @asis
## @item @qcode{"MinProminence"}
## The least prominence of a peak that is chosen.
##
## @item @qcode{"ProminenceWindow"}
## How far to go from a peak: a width, or the distances before and after.
##
## @item @qcode{"MinSeparation"}
## Peaks are chosen from the highest down, and each rules out the others within
## this distance.  The host makes this choice, from the list of peaks.
##
## @item @qcode{"MaxNumExtrema"}
## How many of the most prominent peaks are chosen in each line.
##
## @item @qcode{"FlatSelection"}
## Which elements of a flat peak are marked: @qcode{"center"} (the default),
## @qcode{"first"}, @qcode{"last"} or @qcode{"all"}.
##
## @item @qcode{"SamplePoints"}
## Rising numbers that place the elements, for the distances above.
## @end table
##
## @example
## @group
## [tf, prominence] = islocalmax ([0, 3, 1, 5, 2])
##   @result{} tf = [0, 1, 0, 1, 0]
##   @result{} prominence = [0, 2, 0, 3, 0]
## @end group
## @end example
## @seealso{islocalmin, smoothdata, maxk}
## @end deftypefn

function varargout = islocalmax (x, varargin)

  if (nargin < 1 || nargout > 2)
    print_usage ();
  endif
  [varargout{1:max (nargout, 1)}] = local_extremes ("islocalmax", x, varargin);

endfunction

%!assert (islocalmax ([0, 3, 1, 5, 2]), logical ([0, 1, 0, 1, 0]))
%!error <Invalid call> islocalmax ()
