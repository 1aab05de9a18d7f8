## results = compose_outliers (x, ...)
## The four results of isoutlier.

function results = compose_outliers (x, varargin)

  if (! (isfloat (x) && isreal (x) && ! issparse (x)))
    invalid ("isoutlier", "X must be a full real floating-point array, not %s",
             describe (x));
  endif
  [method, parameter, args] = take_method (varargin);
  [dim, args] = take_dimension ("isoutlier", x, args);
  [factor, most_outliers] = read_options (method, args);

  [x, restore] = as_lines (gpuArray (x), dim);
  is_moving = strncmp (method, "mov", 3);
  if (isempty (x))
    low = high = center = NaN (merge (is_moving, rows (x), 1), columns (x),
                               "like", x);
  else
    [low, high, center] = usual_range (x, method, parameter, factor,
                                       most_outliers);
  endif
  results = cellfun (restore, {x < low | x > high, low, high, center},
                     "UniformOutput", false);

endfunction

## The PARAMETER is the reach of a window, or two fractions.
function [method, parameter, args] = take_method (args)

  method = "median";
  parameter = [0.25, 0.75];
  names = {"median", "mean", "quartiles", "grubbs", "gesd", "percentiles", ...
           "movmedian", "movmean"};
  is_option = @(word) any (strcmpi (word, {"ThresholdFactor", ...
                                           "MaxNumOutliers", "SamplePoints"}));
  if (isempty (args) || ! ischar (args{1}) || is_option (args{1}))
    return;
  endif
  method = one_of ("isoutlier", "METHOD", args{1}, names);
  args(1) = [];
  if (! any (strcmp (method, names(6:end))))
    return;
  elseif (isempty (args))
    invalid ("isoutlier", "the method \"%s\" needs a further argument", method);
  endif
  parameter = gather (args{1});
  args(1) = [];
  if (! strcmp (method, "percentiles"))
    parameter = moving_window ("isoutlier", parameter);
  elseif (isnumeric (parameter) && isreal (parameter) && numel (parameter) == 2
          && all (diff ([0; parameter(:); 100]) >= 0))
    parameter = double (parameter(:)') / 100;
  else
    invalid ("isoutlier", "LIMITS must be two rising numbers from 0 to 100");
  endif

endfunction

function [factor, most_outliers] = read_options (method, args)

  options = struct ("ThresholdFactor", [], "MaxNumOutliers", []);
  options = take_pairs ("isoutlier", options, args);
  is_test = any (strcmp (method, {"grubbs", "gesd"}));
  factor = options.ThresholdFactor;
  if (isempty (factor))
    factor = merge (is_test, 0.05,
                    merge (strcmp (method, "quartiles"), 1.5, 3));
  elseif (strcmp (method, "percentiles"))
    invalid ("isoutlier", "\"percentiles\" takes no ThresholdFactor");
  endif
  factor = number_between ("isoutlier", "ThresholdFactor", factor, 0,
                           merge (is_test, 1, Inf));
  most_outliers = options.MaxNumOutliers;
  if (! (isempty (most_outliers)
         || (strcmp (method, "gesd") && isscalar (most_outliers)
             && is_whole (most_outliers, 1))))
    invalid ("isoutlier",
             "MaxNumOutliers is a positive whole number, for \"gesd\" alone");
  endif
  most_outliers = double (gather (most_outliers));

endfunction

function [low, high, center] = usual_range (x, method, parameter, factor,
                                            most_outliers)

  ## This makes the median deviation of normal numbers their standard one.
  to_standard = 1 / (sqrt (2) * erfinv (0.5));
  switch (method)
    case "median"
      center = median (x, 1, "omitnan");
      reach = factor * to_standard * median (abs (x - center), 1, "omitnan");
    case "mean"
      center = mean (x, 1, "omitnan");
      reach = factor * std (x, 0, 1, "omitnan");
    case "movmedian"
      center = movmedian (x, parameter, 1, "omitnan");
      reach = factor * to_standard * __gpu_median_movmad__ (x, parameter, 1,
                                                            "omitnan");
    case "movmean"
      center = movmean (x, parameter, 1, "omitnan");
      reach = factor * movstd (x, parameter, 0, 1, "omitnan");
    case {"grubbs", "gesd"}
      [center, reach] = range_by_tests (x, method, factor, most_outliers);
    otherwise
      limits = reshape (quantile (x, parameter, 1, 5), 2, []);
      margin = 0;
      if (strcmp (method, "quartiles"))
        margin = factor * diff (limits, 1, 1);
      endif
      [low, high] = deal (limits(1, :) - margin, limits(2, :) + margin);
      center = mean (limits, 1);
      return;
  endswitch
  [low, high] = deal (center - reach, center + reach);

endfunction

## Each round tests the farthest element of every column, and takes it out.
## Grubbs's range is that of the first test that passes, and the generalized one
## that of the last that fails.
function [center, reach] = range_by_tests (x, method, level, most_outliers)

  x(isinf (x)) = NaN;
  counts = gather (sum (! isnan (x), 1));
  is_grubbs = strcmp (method, "grubbs");
  rounds = max (counts - 2, 1);
  if (! is_grubbs)
    rounds = min (rounds, merge (isempty (most_outliers), ceil (counts / 10),
                                 most_outliers));
  endif
  starts = rows (x) * (0:columns (x) - 1);
  failed = true (size (counts), "gpuArray");
  center = reach = NaN (size (counts), "like", x);
  for k = 1:max (max (rounds) + is_grubbs, 1)
    average = mean (x, 1, "omitnan");
    limit = critical_score (counts - k + 1, level) .* std (x, 0, 1, "omitnan");
    [farthest, place] = max (abs (x - average), [], 1);
    fails = farthest > limit & k <= rounds;
    if (is_grubbs)
      decides = failed;
      failed = failed & fails;
    else
      decides = fails | k == 1;
    endif
    center = merge (decides, average, center);
    reach = merge (decides, limit, reach);
    if (is_grubbs && ! any (failed))
      break;
    endif
    x(starts + place) = NaN;
  endfor

endfunction

## How many standard deviations the farthest of N normal numbers may lie from
## their mean.  Fewer than three cannot be judged.
function score = critical_score (n, level)

  [sizes, ~, which] = unique (max (n, 3));
  share = 1 - betaincinv (level ./ sizes, (sizes - 2) / 2, 0.5);
  score = reshape (((sizes - 1) .* sqrt (share ./ sizes))(which), size (n));
  score(n < 3) = NaN;

endfunction
