## [...] = options_of_scans (name, args)
## cumsum, cumprod, cummin or cummax, with a direction or a flag for NaN.

function varargout = options_of_scans (name, args)

  x = args{1};
  [nan_flag, rest] = take_nan_flag (args(2:end));
  reverse = strcmpi (rest, "reverse");
  rest(reverse | strcmpi (rest, "forward")) = [];
  dim = default_dimension (x);
  if (! isempty (rest) && isnumeric (rest{1}))
    dim = rest{1};
    if (numel (dim) > 1)
      refuse_option (name, dim);
    endif
  endif

  is_extreme = any (strcmp (name, {"cummin", "cummax"}));
  if (any (reverse))
    x = flip (x, dim);
  endif
  if (! is_extreme && strcmp (nan_flag, "omitnan") && isfloat (x))
    x(isnan (x)) = strcmp (name, "cumprod");
  endif
  [varargout{1:nargout}] = feval (name, x, rest{:});
  if (is_extreme && strcmp (nan_flag, "includenan") && isfloat (x))
    spoilt = cumsum (isnan (x), dim) > 0;
    varargout{1}(spoilt) = NaN;
    if (nargout > 1)
      first = sum (! spoilt, dim) + ones (size (x));
      varargout{2}(spoilt) = first(spoilt);
    endif
  endif
  if (any (reverse))
    varargout{1} = flip (varargout{1}, dim);
    if (nargout > 1)
      varargout{2} = size (x, dim) + 1 - flip (varargout{2}, dim);
    endif
  endif

endfunction
