## [...] = options_of_reductions (name, args)
## A reduction with "all", several dimensions or a flag for NaN, as one over the
## columns of a matrix.

function varargout = options_of_reductions (name, args)

  x = args{1};
  [nan_flag, rest] = take_nan_flag (args(2:end));
  [parameter, dims, rest] = take_dims (name, x, rest);
  is_extreme = any (strcmp (name, {"min", "max"}));
  ## bounds takes any text for a flag.
  is_plain = isempty (nan_flag) && numel (dims) < 2 ...
             && ! (any (strcmp (name, {"bounds", "min", "max"}))
                   && any (cellfun ("ischar", rest)));
  ## From these versions on, Octave takes the options itself.
  since = struct ("median", "9", "std", "9", "var", "9", "center", "11");
  if (is_plain || ! (isnumeric (x) || islogical (x))
      || (isfield (since, name)
          && compare_versions (OCTAVE_VERSION (), since.(name), ">=")))
    [varargout{1:nargout}] = feval (name, args{:});
    return;
  elseif (is_extreme && ! isempty (parameter{1}))
    varargout{1} = extreme_of_two (name, x, parameter{1}, nan_flag, args);
    return;
  endif

  if (isempty (dims))
    dims = merge (isequal (size (x), [0, 0]), [1, 2],
                  default_dimension (x));
  elseif (! (isvector (dims) && isindex (dims)
             && numel (unique (dims)) == numel (dims)))
    refuse_option (name, dims);
  endif
  [lines, restore] = as_lines (x, dims);
  if (is_extreme)
    [varargout{1:2}] = extreme (name, lines, nan_flag);
    linear = strcmpi (rest, "linear");
    cellfun (@(value) refuse_option (name, value), rest(! linear));
    if (nargout > 1 && (any (linear) || numel (dims) > 1))
      places = as_lines (reshape (1:numel (x), size (x)), dims);
      offsets = rows (lines) * (0:columns (lines) - 1);
      varargout{2}(:) = places(varargout{2} + offsets);
    endif
  else
    [varargout{1:nargout}] = reduce (name, lines, parameter, nan_flag, rest);
  endif
  keeps_size = any (strcmp (name, {"center", "zscore"}));
  for i = 1:nargout
    ## The quantiles of one column may come as a row.
    if (columns (lines) == 1)
      varargout{i} = varargout{i}(:);
    endif
    varargout{i} = restore (varargout{i}, i == 1 && keeps_size);
  endfor

endfunction

## PARAMETER is a cell of what comes between X and the dimensions.
function [parameter, dims, rest] = take_dims (name, x, rest)

  parameter = {};
  if (any (strcmp (name, {"min", "max", "std", "var", "mad", "skewness", ...
                          "kurtosis", "zscore", "prctile", "quantile", ...
                          "vecnorm"})))
    parameter = {[]};
    if (! isempty (rest) && ! ischar (rest{1}))
      parameter = rest(1);
      rest(1) = [];
    endif
  endif
  dims = [];
  if (! isempty (rest) && isnumeric (rest{1}))
    dims = rest{1};
    rest(1) = [];
  elseif (any (strcmpi (rest, "all")))
    dims = 1:ndims (x);
    rest(find (strcmpi (rest, "all"), 1)) = [];
  endif

endfunction

function varargout = reduce (name, x, parameter, nan_flag, rest)

  is_total = any (strcmp (name, {"sum", "prod", "sumsq"}));
  is_spread = any (strcmp (name, {"std", "var"}));
  if (is_total || strcmp (name, "median"))
    rest(strcmpi (rest, "default")) = [];
  endif
  if (strcmp (name, "median"))
    x = merge (any (strcmpi (rest, "double")), @double, @(x) x) (x);
    rest(strcmpi (rest, "double") | strcmpi (rest, "native")) = [];
  endif
  ## Octave's own totals check their flags, and quantile its method.
  if (! isempty (rest) && ! is_total
      && ! (strcmp (name, "quantile") && isnumeric (rest{1})))
    refuse_option (name, rest{1});
  endif
  if (is_spread && numel (parameter{1}) > 1)
    parameter{1} = parameter{1}(:);
  endif
  fcn = @(x) feval (name, x, parameter{:}, 1, rest{:});

  if (any (strcmp (name, {"bounds", "range"})))
    low = extreme ("min", x, nan_flag);
    high = extreme ("max", x, nan_flag);
    varargout = merge (strcmp (name, "range"), {high - low}, {low, high});
    return;
  elseif (! isempty (nan_flag)
          && ! (is_total || is_spread || strcmp (name, "median")))
    refuse_option (name, nan_flag);
  elseif (strcmp (nan_flag, "omitnan") && any (isnan (x(:))))
    if (is_total)
      x(isnan (x)) = strcmp (name, "prod");
    elseif (is_spread && numel (parameter{1}) > 1)
      refuse_option (name, nan_flag);
    else
      fcn = @(x) reduce_kept (fcn, x, ! isnan (x));
    endif
  endif
  [varargout{1:nargout}] = fcn (x);

endfunction

function [y, index] = extreme (name, x, nan_flag)

  [y, index] = feval (name, x, [], 1);
  if (strcmp (nan_flag, "includenan") && isfloat (x))
    [spoilt, first] = max (isnan (x), [], 1);
    y(spoilt) = NaN;
    index(spoilt) = first(spoilt);
  endif

endfunction

function y = extreme_of_two (name, a, b, nan_flag, args)

  if (isempty (nan_flag) || numel (args) > 3)
    refuse_option (name, args{end});
  endif
  y = feval (name, a, b);
  if (strcmp (nan_flag, "includenan") && isfloat (y))
    y(isnan (a) | isnan (b)) = NaN;
  endif

endfunction
