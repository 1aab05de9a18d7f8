## [tf, prominence] = local_extremes (name, x, args)
## The work of islocalmax and islocalmin.  The lines of X lie end to end,
## without their NaNs, and a peak is a run of equal values in that one column.

function [tf, prominence] = local_extremes (name, x, args)

  if (! (is_full_array (x) && isreal (x)))
    invalid (name, "X must be a full real array, not %s", describe (x));
  elseif (any (strcmp (underlyingType (x), {"int64", "uint64"}))
          && any (abs (x(:)) > flintmax))
    invalid (name, "integers beyond flintmax are not supported");
  endif
  [dim, args] = take_dimension (name, x, args);
  options = read_options (name, args, size (x, dim));
  [lines, restore] = as_lines (as_floats (x), dim);
  if (strcmp (name, "islocalmin"))
    lines = -lines;
  endif

  tf = false (size (lines), "gpuArray");
  prominence = zeros (size (lines), "like", lines);
  data = without_nan (lines);
  peaks = find_peaks (data);
  if (! isempty (peaks.first))
    if (nargout > 1 || options.MinProminence > 0
        || options.MaxNumExtrema < Inf)
      peaks.prominence = prominences (data, peaks, options);
    endif
    if (nargout > 1)
      [inside, peak] = members (data, peaks);
      prominence(data.place(inside)) = peaks.prominence(peak);
    endif
    peaks = chosen (data, peaks, options);
    tf(data.place(marked (data, peaks, options.FlatSelection))) = true;
  endif

  tf = restore (tf);
  prominence = restore (prominence);
  if (isinteger (x))
    prominence = cast (prominence, regexprep (underlyingType (x), "^i", "ui"));
  endif
  if (! isgpuarray (x))
    [tf, prominence] = gather (tf, prominence);
  endif

endfunction

function options = read_options (name, args, n)

  options = struct ("MinProminence", 0, "ProminenceWindow", [],
                    "MinSeparation", 0, "MaxNumExtrema", Inf,
                    "FlatSelection", "center", "SamplePoints", []);
  options = take_pairs (name, options, args);
  for option = {"MinProminence", "MinSeparation", "MaxNumExtrema"; 0, 0, 1}
    options.(option{1}) = number_between (name, option{1}, options.(option{1}),
                                          option{2}, Inf);
  endfor
  if (options.MaxNumExtrema != fix (options.MaxNumExtrema))
    invalid (name, "MaxNumExtrema must be a whole number");
  endif
  options.FlatSelection = one_of (name, "FlatSelection", options.FlatSelection,
                                  {"center", "first", "last", "all"});

  window = gather (options.ProminenceWindow);
  if (! (isnumeric (window) && isreal (window) && numel (window) <= 2
         && all (window >= 0) && ! isequal (window, 0)))
    invalid (name, ["ProminenceWindow must be a positive width, or the " ...
                    "distances before and after"]);
  endif
  options.ProminenceWindow = double (window);

  points = options.SamplePoints;
  if (isempty (points))
    points = colon (gpuArray (1), n);
  elseif (! (isnumeric (points) && isreal (points) && isvector (points)
             && numel (points) == n && allfinite (points)
             && all (diff (points) > 0)))
    invalid (name, "SamplePoints must be %d finite numbers, in rising order",
             n);
  endif
  options.SamplePoints = double (gpuArray (full (points(:))));

endfunction

function data = without_nan (lines)

  data.place = find (! isnan (lines(:)))(:);
  data.value = lines(:)(data.place);
  data.line = ceil (data.place / rows (lines));
  data.row = data.place - (data.line - 1) * rows (lines);

endfunction

## The first and last elements of each, as places in DATA.
function peaks = find_peaks (data)

  peaks = struct ("first", [], "last", []);
  if (numel (data.value) < 3)
    return;
  endif
  [left, right] = deal (data.value(1:end - 1), data.value(2:end));
  joined = data.line(1:end - 1) == data.line(2:end);
  steps = find (left != right | ! joined);
  rises = left(steps) < right(steps) & joined(steps);
  falls = left(steps) > right(steps) & joined(steps);
  tops = find (rises(1:end - 1) & falls(2:end));
  peaks.first = steps(tops) + 1;
  peaks.last = steps(tops + 1);

endfunction

function prominence = prominences (data, peaks, options)

  points = options.SamplePoints;
  n = numel (points);
  [first_row, last_row] = deal (1, n);
  window = options.ProminenceWindow;
  if (! isempty (window))
    reach = window([1, end]) / (1 + isscalar (window));
    below = @(t) n - lookup (-flipud (points), -t);
    first_row = below (points(data.row(peaks.first)) - reach(1)) + 1;
    last = points(data.row(peaks.last)) + reach(2);
    ## As in movmean, a width takes its left end and not its right.
    if (isscalar (window))
      last_row = below (last);
    else
      last_row = lookup (points, last);
    endif
  endif
  start = (data.line(peaks.first) - 1) * n;
  before = lookup (data.place, start + first_row - 1);
  after = numel (data.place) - lookup (data.place, start + last_row);

  height = data.value(peaks.first);
  base = max (least_before (data.value, peaks.first, before),
              least_before (flipud (data.value),
                            numel (data.value) + 1 - peaks.last, after));
  prominence = height - base;
  prominence(height == base) = 0;

endfunction

## The least value from each place back to a greater one, without the first
## SKIPPED values.  The search passes aligned blocks that double in length, and
## then ones that halve, so a wide peak takes no more steps than a narrow one.
function least = least_before (values, places, skipped)

  highs = lows = {values};
  while (numel (highs{end}) > 1)
    pairs = @(level) reshape (level(1:2 * floor (end / 2)), 2, []);
    highs{end + 1} = max (pairs (highs{end}), [], 1).';
    lows{end + 1} = min (pairs (lows{end}), [], 1).';
  endwhile

  least = height = values(places);
  left = places - 1;
  levels = numel (highs);
  for step = 1:2 * levels
    level = min (step, 2 * levels + 1 - step);
    span = 2 ^ (level - 1);
    if (step <= levels)
      is_aligned = mod (left, 2 * span) == span;
    else
      is_aligned = mod (left, span) == 0;
    endif
    block = max (floor (left / span), 1);
    passes = (is_aligned & left - span >= skipped
              & highs{level}(block) <= height);
    least = merge (passes, min (least, lows{level}(block)), least);
    left -= span * passes;
  endfor

endfunction

function peaks = chosen (data, peaks, options)

  only = @(peaks, kept) structfun (@(field) field(kept), peaks,
                                   "UniformOutput", false);
  if (options.MinProminence > 0)
    peaks = only (peaks, peaks.prominence >= options.MinProminence);
  endif
  if (options.MinSeparation > 0 && numel (peaks.first) > 1)
    peaks = only (peaks, stand_apart (data, peaks, options));
  endif
  if (options.MaxNumExtrema < numel (peaks.first))
    [~, order] = sort (peaks.prominence, "descend");
    [line, within] = sort (data.line(peaks.first(order)));
    rank = colon (gpuArray (1), numel (line)).' - lookup (line, line - 1);
    peaks = only (peaks, sort (order(within(rank <= options.MaxNumExtrema))));
  endif

endfunction

## Each choice depends on the earlier ones, so the host makes them in turn.
function is_kept = stand_apart (data, peaks, options)

  points = options.SamplePoints;
  n = numel (points);
  start = (data.line(peaks.first) - 1) * n;
  distance = options.MinSeparation;
  near = @(places, sign) points(data.row(places)) + sign * distance;
  too_early = n - lookup (-flipud (points), -near (peaks.first, -1));
  from = lookup (data.place(peaks.last), start + too_early) + 1;
  to = lookup (data.place(peaks.first),
               start + lookup (points, near (peaks.last, 1)));
  [~, order] = sort (data.value(peaks.first), "descend");
  [from, to, order] = gather (from, to, order);

  is_kept = true (size (order));
  for k = order(to(order) > from(order))'
    if (is_kept(k))
      is_kept(from(k):to(k)) = false;
      is_kept(k) = true;
    endif
  endfor

endfunction

## The places in DATA that belong to a peak, and the peak of each.
function [inside, peak] = members (data, peaks)

  places = colon (gpuArray (1), numel (data.place)).';
  peak = lookup (peaks.first, places);
  inside = find (peak > 0 & places <= peaks.last(max (peak, 1)));
  peak = peak(inside);

endfunction

function places = marked (data, peaks, selection)

  if (isempty (peaks.first))
    places = [];
  elseif (strcmp (selection, "all"))
    places = members (data, peaks);
  elseif (strcmp (selection, "center"))
    places = floor ((peaks.first + peaks.last) / 2);
  else
    places = peaks.(selection);
  endif

endfunction
