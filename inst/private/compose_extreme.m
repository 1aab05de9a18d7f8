## results = compose_extreme (name, outputs, args)
## min and max with "ComparisonMethod", and of two arrays with a flag for NaN.

function results = compose_extreme (name, outputs, args)

  results = {};
  [x, y] = args{1:2};
  [method, rest, has_method] = take_choice (name, args(3:end),
                                            "ComparisonMethod",
                                            {"auto", "real", "abs"});
  [nan_flag, rest] = take_nan_flag (rest);
  if (! (is_full_array (x) && is_full_array (y)))
    return;
  elseif (isequal (size (y), [0, 0]))
    if (has_method)
      results = of_lines (name, gpuArray (x), method, nan_flag, rest);
    endif
  elseif (outputs == 1 && isempty (rest)
          && (has_method || ! isempty (nan_flag)))
    results = {of_pair(name, gpuArray (x), y, method, nan_flag)};
  endif

endfunction

function z = of_pair (name, x, y, method, nan_flag)

  z = feval (name, x, y);
  if (! strcmp (method, "auto") && ! isempty (z))
    stretch = @(a) repmat (a, size (z) ./ size (a, 1:ndims (z)));
    pair = cat (ndims (z) + 1, stretch (x), stretch (y));
    z = of_lines (name, pair, method, nan_flag, {ndims(z) + 1}){1};
  elseif (strcmp (nan_flag, "includenan") && isfloat (z))
    z = merge (isnan (x) | isnan (y), NaN (underlyingType (z)), z);
  endif

endfunction

function results = of_lines (name, x, method, nan_flag, rest)

  results = {};
  dim = default_dimension (x);
  if (isequal (rest, {"all"}) || isequal (rest, {"all", "linear"}))
    [x, dim] = deal (x(:), 1);
  elseif (numel (rest) == 1 && isscalar (rest{1}) && is_whole (rest{1}, 1))
    dim = min (double (gather (rest{1})), ndims (x) + 1);
  elseif (! isempty (rest))
    return;
  endif
  rule.method = method;
  rule.missing = merge (strcmp (nan_flag, "includenan"), "first", "last");
  first = repmat ({":"}, 1, max (ndims (x), dim));
  first{dim} = 1:min (1, size (x, dim));
  index = stable_order (x, dim, strcmp (name, "max"), rule)(first{:});
  results = {along(x, index, dim), index};

endfunction
