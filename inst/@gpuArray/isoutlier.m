## -*- texinfo -*-
## @deftypefn  {} {@var{tf} =} isoutlier (@var{x})
## @deftypefnx {} {@var{tf} =} isoutlier (@var{x}, @var{method})
## @deftypefnx {} {@var{tf} =} isoutlier (@var{x}, "percentiles", @var{limits})
## @deftypefnx {} {@var{tf} =} isoutlier (@var{x}, @var{moving}, @var{window})
## @deftypefnx {} {@var{tf} =} isoutlier (@dots{}, @var{dim})
## @deftypefnx {} {@var{tf} =} isoutlier (@dots{}, @var{name}, @var{value})
## @deftypefnx {} {[@var{tf}, @var{lower}, @var{upper}, @var{center}] =} @
## isoutlier (@dots{})
## Find the elements of a real gpuArray that lie outside the usual range.
##
## Each line along @var{dim} is judged by itself, and NaN is left out.  For host
## arrays, this function is in the statistics package.  The methods are:
##
## @table @asis
## @item @qcode{"median"} (the default), @qcode{"movmedian"}
## Over 3 scaled median absolute deviations from the median.
##
## @item @qcode{"mean"}, @qcode{"movmean"}
## Over 3 standard deviations from the mean.
##
## @item @qcode{"quartiles"}
## Over 1.5 interquartile ranges beyond a quartile.
##
## @item @qcode{"percentiles"}
## Beyond the two percentiles in @var{limits}.
##
## @item @qcode{"grubbs"}, @qcode{"gesd"}
## Grubbs's test, repeated, and the generalized extreme Studentized deviate
## test, at the level 0.05.
## @end table
##
## @var{window} is a length, or the counts before and after each element.
## The option @qcode{"ThresholdFactor"} replaces the 3, the 1.5 or the 0.05, and
## @qcode{"MaxNumOutliers"} limits @qcode{"gesd"}, by default to a tenth of the
## line.  @qcode{"SamplePoints"} is not supported.
## @seealso{smoothdata, islocalmax, movmedian}
## @end deftypefn

function varargout = isoutlier (varargin)

  if (nargout > 4)
    error ("gpu:invalid-input", "isoutlier: there are only four outputs");
  endif
  varargout = __gpu_compose__ ("isoutlier", 4, varargin);

endfunction
