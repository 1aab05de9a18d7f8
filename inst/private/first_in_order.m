## [y, index] = first_in_order (name, x, k, ...)
## The work of mink and maxk, on host arrays and gpuArrays alike.

function [y, index] = first_in_order (name, x, k, varargin)

  if (! is_full_array (x))
    invalid (name, "X must be a full numeric or logical array, not %s",
             describe (x));
  endif
  k = whole_number (name, "K", k, 0);
  dim = default_dimension (x);
  if (! isempty (varargin) && ! ischar (varargin{1}))
    dim = whole_number (name, "DIM", varargin{1}, 1);
    varargin(1) = [];
  endif
  method = comparison_method (name, varargin);
  if (dim > ndims (x) && k > 0)
    [y, index] = deal (x, ones (size (x), "like", double (real (x([])))));
    return;
  endif

  greatest = strcmp (name, "maxk");
  first = repmat ({":"}, 1, max (ndims (x), dim));
  first{dim} = 1:min (k, size (x, dim));
  if (isreal (x) && ! strcmp (method, "abs"))
    if (nargout < 2)
      y = sort_numbers_first (x, dim, greatest)(first{:});
    else
      [y, index] = sort_numbers_first (x, dim, greatest);
      [y, index] = deal (y(first{:}), index(first{:}));
    endif
    return;
  endif

  z = double (x);
  if (strcmp (method, "real"))
    [major, minor] = deal (real (z), imag (z));
  else
    [major, minor] = deal (abs (z), arg (z));
    minor(minor == -pi) = pi;
  endif
  major(isnan (z)) = NaN;
  [~, index] = sort_numbers_first (minor, dim, greatest);
  [~, order] = sort_numbers_first (along (major, index, dim), dim, greatest);
  index = along (index, order(first{:}), dim);
  y = along (x, index, dim);

endfunction

function n = whole_number (name, label, n, least)

  n = gather (n);
  if (! (isnumeric (n) && isreal (n) && isscalar (n) && isfinite (n)
         && n == fix (n) && n >= least))
    invalid (name, "%s must be a whole number of at least %d, not %s", label,
             least, describe (n));
  endif
  n = double (n);

endfunction

function method = comparison_method (name, options)

  method = "auto";
  if (isempty (options))
    return;
  elseif (numel (options) != 2 || ! strcmpi (options{1}, "ComparisonMethod"))
    invalid (name, "the only option is \"ComparisonMethod\", with a value");
  elseif (! (ischar (options{2})
             && any (strcmpi (options{2}, {"auto", "real", "abs"}))))
    invalid (name, "the method must be \"auto\", \"real\" or \"abs\", not %s",
             describe (options{2}));
  endif
  method = lower (options{2});

endfunction

## A descending sort would put NaN first.
function varargout = sort_numbers_first (x, dim, descend)

  negates = descend && isfloat (x);
  if (negates)
    x = -x;
  endif
  direction = merge (descend && ! negates, "descend", "ascend");
  [varargout{1:max (nargout, 1)}] = sort (x, dim, direction);
  if (negates)
    varargout{1} = -varargout{1};
  endif

endfunction
