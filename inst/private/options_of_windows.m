## y = options_of_windows (name, args)
## movmean and its kin, with a flag for NaN or with "Endpoints".

function y = options_of_windows (name, args)

  rest = args(3:end);
  rest(strcmpi (rest, "nancond")) = [];
  [nan_flag, rest] = take_nan_flag (rest);
  if (isempty (nan_flag) && ! any (strcmpi (rest, "Endpoints")))
    y = feval (name, args{:});
    return;
  endif

  [x, width] = args{1:2};
  if (! (isnumeric (width) && any (numel (width) == [1, 2]) && isreal (width)
         && all (isfinite (width) & width >= isscalar (width))
         && all (width == fix (width))))
    invalid (name, "WLEN must be a length, or the counts before and after");
  elseif (isscalar (width))
    width = floor (double ([width, width - 1]) / 2);
  endif
  [fcn, rest] = statistic (name, rest);
  [dim, ends] = dim_and_ends (name, x, rest);
  is_extreme = any (strcmp (name, {"movmin", "movmax"}));
  omit = strcmp (nan_flag, "omitnan") || (is_extreme && isempty (nan_flag));

  [lines, restore] = as_lines (x, dim);
  if (! isfloat (lines))
    lines = double (lines);
  endif
  [places, present, filler] = windows (rows (lines), double (width), ends);
  lines(end + 1, :) = filler;
  y = zeros (columns (places), columns (lines), class (lines));
  for j = 1:columns (lines)
    values = reshape (lines(places, j), size (places));
    missing = present & isnan (values);
    y(:, j) = reduce_kept (fcn, values, present & ! missing);
    if (! omit)
      y(any (missing, 1), j) = NaN;
    elseif (any (strcmp (name, {"movsum", "movprod"})))
      y(! any (present & ! missing, 1), j) = strcmp (name, "movprod");
    endif
  endfor
  y = restore (y);
  if (is_extreme && isinteger (x))
    y = cast (y, class (x));
  endif

endfunction

function [fcn, rest] = statistic (name, rest)

  parameter = {};
  switch (name)
    case {"movmin", "movmax"}
      parameter = {[]};
    case {"movstd", "movvar"}
      parameter = {0};
      if (! isempty (rest) && isnumeric (rest{1}))
        parameter = rest(1);
        rest(1) = [];
      endif
    case "movmad"
      ## Octave's has measured from the mean or from the median, by its version.
      parameter = {double(movmad ([0; 0; 3], 3)(2) == 0)};
  endswitch
  fcn = @(x) feval (name(4:end), x, parameter{:}, 1);

endfunction

function [dim, ends] = dim_and_ends (name, x, rest)

  dim = default_dimension (x);
  ends = "shrink";
  if (! isempty (rest) && isnumeric (rest{1}))
    rest = [{"dim"}, rest];
  endif
  for i = 1:2:numel (rest)
    if (i == numel (rest) || ! any (strcmpi (rest{i}, {"dim", "Endpoints"})))
      refuse_option (name, rest{i});
    endif
    value = rest{i + 1};
    if (strcmpi (rest{i}, "dim"))
      dim = value;
      valid = isscalar (dim) && isindex (dim);
    else
      ends = value;
      valid = ((isnumeric (ends) || islogical (ends)) && isscalar (ends)) ...
              || any (strcmpi (ends, {"shrink", "discard", "fill", "same", ...
                                      "periodic"}));
    endif
    if (! valid)
      refuse_option (name, value);
    endif
  endfor

endfunction

## A column of PLACES for each window.  Place N + 1 is for FILLER.
function [places, present, filler] = windows (n, width, ends)

  if (any (strcmpi (ends, {"shrink", "discard"})))
    width = min (width, n);
  endif
  places = (-width(1):width(2))' + (1:n);
  inside = places >= 1 & places <= n;
  if (strcmpi (ends, "discard"))
    places = places(:, all (inside, 1));
  elseif (strcmpi (ends, "same"))
    places = min (max (places, 1), n);
  elseif (strcmpi (ends, "periodic"))
    places = mod (places - 1, n) + 1;
  else
    places(! inside) = n + 1;
  endif
  present = places <= n | ! strcmpi (ends, "shrink");
  filler = merge (ischar (ends), NaN, ends);

endfunction
