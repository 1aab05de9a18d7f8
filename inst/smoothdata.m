## -*- texinfo -*-
## @deftypefn  {} {@var{y} =} smoothdata (@var{x})
## @deftypefnx {} {@var{y} =} smoothdata (@var{x}, @var{dim})
## @deftypefnx {} {@var{y} =} smoothdata (@dots{}, @var{method})
## @deftypefnx {} {@var{y} =} smoothdata (@dots{}, @var{method}, @var{window})
## @deftypefnx {} {@var{y} =} smoothdata (@dots{}, @var{nanflag})
## @deftypefnx {} {@var{y} =} smoothdata (@dots{}, @var{name}, @var{value})
## @deftypefnx {} {[@var{y}, @var{window}] =} smoothdata (@dots{})
## Smooth noisy data with a moving window.
##
## @var{x} is a full array, on the host or the device.  Integers give doubles.
## @var{window} is a length, or the counts before and after each element.  NaN
## is left out, unless @var{nanflag} is @qcode{"includenan"}.  The methods are:
##
## @table @asis
## @item @qcode{"movmean"} (the default), @qcode{"movmedian"}
## The mean or the median of the window.
##
## @item @qcode{"gaussian"}
## A mean with Gaussian weights, whose standard deviation is a fifth of the
## window.
##
## @item @qcode{"sgolay"}
## The polynomial that fits the window best.  The option @qcode{"Degree"} is 2
## by default.
##
## @item @qcode{"lowess"}, @qcode{"loess"}
## A line or a parabola, fitted with tricube weights.
##
## @item @qcode{"rlowess"}, @qcode{"rloess"}
## The same, fitted five more times with less weight on the outliers.
## @end table
##
## At the ends of the data, the window of a mean or median shrinks, and that of
## a fit moves inwards.
##
## Without @var{window}, the length is that of a moving mean that takes about a
## quarter of the energy out of the data.  The option @qcode{"SmoothingFactor"},
## from 0 to 1, gives another share.  MATLAB may choose another length.
## @qcode{"SamplePoints"} is not supported.
##
## @example
## @group
## smoothdata ([1, 2, 9, 4, 5], "movmedian", 3)
##   @result{} [1.5, 2, 4, 5, 4.5]
## @end group
## @end example
## @seealso{movmean, movmedian, islocalmax}
## @end deftypefn

function [y, window] = smoothdata (x, varargin)

  if (nargin < 1)
    print_usage ();
  elseif (! is_full_array (x))
    invalid ("smoothdata", "X must be a full numeric or logical array, not %s",
             describe (x));
  endif
  [dim, args] = take_dimension ("smoothdata", x, varargin);
  [nan_flag, args] = take_nan_flag (args);
  [method, window, options] = read_method (args);

  [y, restore] = as_lines (as_floats (x), dim);
  if (isempty (window))
    window = window_for (y, options.SmoothingFactor);
  endif
  reach = moving_window ("smoothdata", window);
  if (! isempty (y))
    y = smoothed (y, method, reach, options.Degree,
                  ! strcmp (nan_flag, "includenan"));
  endif
  y = restore (y);
  if (! isgpuarray (x))
    y = gather (y);
  endif

endfunction

function [method, window, options] = read_method (args)

  [method, window] = deal ("movmean", []);
  options = struct ("SmoothingFactor", [], "Degree", []);
  if (! isempty (args)
      && ! any (strcmpi (args{1}, [fieldnames(options); {"SamplePoints"}])))
    method = one_of ("smoothdata", "METHOD", args{1},
                     {"movmean", "movmedian", "gaussian", "sgolay", ...
                      "lowess", "loess", "rlowess", "rloess"});
    args(1) = [];
    if (! isempty (args) && ! ischar (args{1}))
      window = gather (args{1});
      args(1) = [];
    endif
  endif
  options = take_pairs ("smoothdata", options, args);

  if (isempty (options.SmoothingFactor))
    options.SmoothingFactor = 0.25;
  elseif (! isempty (window))
    invalid ("smoothdata", "give a window or a SmoothingFactor, but not both");
  endif
  options.SmoothingFactor = number_between ("smoothdata", "SmoothingFactor",
                                            options.SmoothingFactor, 0, 1);
  degree = gather (options.Degree);
  if (isempty (degree))
    degree = merge (any (strcmp (method, {"lowess", "rlowess"})), 1, 2);
  elseif (! (strcmp (method, "sgolay") && isscalar (degree)
             && is_whole (degree, 0)))
    invalid ("smoothdata",
             "Degree is a nonnegative whole number, for \"sgolay\" alone");
  elseif (! isempty (window)
          && degree > sum (moving_window ("smoothdata", window)))
    invalid ("smoothdata", "Degree must be less than the window's length");
  endif
  options.Degree = double (degree);

endfunction

## The moving mean that halves the power at the frequency above which the share
## FACTOR of the energy lies.
function window = window_for (x, factor)

  n = rows (x);
  window = 1;
  if (n < 2 || isempty (x) || factor == 0)
    return;
  endif
  x = double (x);
  x(! isfinite (x)) = NaN;
  x -= mean (x, 1, "omitnan");
  x(isnan (x)) = 0;
  power = sumsq (fft (x / max (max (abs (x(:))), realmin), 2 * n, 1), 2);
  energy = cumsum (power(2:n + 1) + power(end:-1:n + 1));
  if (energy(end) > 0)
    kept = gather (nnz (energy < (1 - factor) * energy(end)));
    frequency = (kept + 1) / (2 * n);
    half_power = 0.44294;
    window = min (ceil (hypot (half_power / frequency, 1)), n);
  endif

endfunction

function y = smoothed (x, method, reach, degree, omits_nan)

  switch (method)
    case {"movmean", "movmedian"}
      y = feval (method, x, reach, 1,
                 merge (omits_nan, "omitnan", "includenan"));
    case "gaussian"
      y = gaussian_mean (x, reach, omits_nan);
    otherwise
      weights = 1;
      if (omits_nan && anynan (x))
        weights = ! isnan (x);
      endif
      tapers = ! strcmp (method, "sgolay");
      fit = @(weights) local_fits (x, weights, reach, degree, tapers);
      y = fit (weights);
      for k = 1:5 * (method(1) == "r")
        next = fit (weights .* bisquare (abs (x - y), x));
        y = merge (isnan (next), y, next);
      endfor
  endswitch

endfunction

function y = gaussian_mean (x, reach, omits_nan)

  deviation = (sum (reach) + 1) / 5;
  reach = min (reach, rows (x) - 1);
  weights = exp (-((reach(2):-1:-reach(1))' / deviation) .^ 2 / 2);
  counts = ones (rows (x), 1, underlyingType (x), "gpuArray");
  if (omits_nan && anynan (x))
    counts = counts .* ! isnan (x);
    x(isnan (x)) = 0;
  endif
  y = conv2 (x, weights) ./ conv2 (counts, weights);
  y = y(reach(2) + (1:rows (x)), :);

endfunction

## No weight is left at six times the median error.
function weights = bisquare (errors, x)

  rounding = sqrt (eps (underlyingType (x))) * median (abs (x), 1, "omitnan");
  limit = 6 * max (median (errors, 1, "omitnan"), rounding);
  weights = max (1 - (errors ./ limit) .^ 2, errors == 0) .^ 2;

endfunction

## The value at each element of the polynomial that is fitted to its window.
## WEIGHTS is 1, or has the size of X.
function y = local_fits (x, weights, reach, degree, tapers)

  [n, lines] = size (x);
  width = min (sum (reach) + 1, n);
  ## A stretch of windows at a time bounds the memory.
  stretch = ceil (2 ^ 23 / (width * lines));
  y = x;
  if (! isscalar (weights))
    x(weights == 0) = 0;
  endif
  for first = 1:stretch:n
    centres = colon (gpuArray (first), min (first + stretch - 1, n));
    places = min (max (centres - reach(1), 1), n - width + 1) + (0:width - 1)';
    in_windows = @(values) reshape (values(places(:), :),
                                    [size(places), lines]);
    offsets = places - centres;
    offsets ./= max (max (abs (offsets), [], 1), 1);
    shares = (1 - tapers * abs (offsets) .^ 3) .^ 3;
    if (! isscalar (weights))
      shares = shares .* double (in_windows (weights));
    endif
    fits = sum (fitting_weights (offsets, shares, degree) .* in_windows (x), 1);
    y(first - 1 + (1:numel (centres)), :) = reshape (fits, [], lines);
  endfor

endfunction

## What each element of a window adds to the fit at offset zero.  The fit is a
## sum of polynomials that are orthogonal under SHARES, and it stops at the
## degree that the points can settle.
function weights = fitting_weights (offsets, shares, degree)

  total = sum (shares, 1);
  [before, before_at_zero, gain] = deal (0);
  now = now_at_zero = 1 ./ sqrt (total);
  weights = now .* now_at_zero;
  for k = 1:min (degree, rows (offsets) - 1)
    shift = sum (shares .* offsets .* now .^ 2, 1);
    next = (offsets - shift) .* now - gain .* before;
    next_at_zero = -shift .* now_at_zero - gain .* before_at_zero;
    gain = sqrt (sum (shares .* next .^ 2, 1));
    scale = (gain > sqrt (eps)) ./ max (gain, sqrt (eps));
    [before, before_at_zero] = deal (now, now_at_zero);
    [now, now_at_zero] = deal (next .* scale, next_at_zero .* scale);
    weights = weights + now .* now_at_zero;
  endfor
  weights = weights .* shares;

endfunction

%!assert (smoothdata ([1, 2, 9, 4, 5], "movmedian", 3), [1.5, 2, 4, 5, 4.5])
%!error <Invalid call> smoothdata ()
