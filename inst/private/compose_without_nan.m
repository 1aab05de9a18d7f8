## results = compose_without_nan (name, x, ...)
## nanmean and its kin, which are the plain statistics with "omitnan".

function results = compose_without_nan (name, x, varargin)

  if (! is_full_array (x))
    invalid (name, "X must be a full numeric or logical array, not %s",
             describe (x));
  endif
  results = {feval(name(4:end), gpuArray (x), varargin{:}, "omitnan")};

endfunction
