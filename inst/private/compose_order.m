## results = compose_order (name, args)
## sort, sortrows and issorted in the forms that only MATLAB has.

function results = compose_order (name, args)

  results = {};
  x = args{1};
  [rule, args, has_rule] = take_ordering (name, args(2:end));
  if (! is_full_array (x))
    return;
  endif
  x = gpuArray (x);
  if (strcmp (name, "sortrows"))
    if (has_rule)
      [keys, directions] = take_row_keys (name, x, args, {"ascend", "descend"});
      order = row_order (x, keys, strcmp (directions, "descend"), rule);
      results = {x(order, :), order};
    endif
    return;
  endif

  has_dim = ! isempty (args) && isscalar (args{1}) && is_whole (args{1}, 1);
  dim = default_dimension (x);
  if (has_dim)
    dim = min (double (gather (args{1})), ndims (x) + 1);
    args(1) = [];
  endif
  direction = [args, {"ascend"}]{1};
  if (numel (args) > 1 || ! ischar (direction))
    return;
  elseif (strcmp (name, "sort"))
    if (has_rule && any (strcmpi (direction, {"ascend", "descend"})))
      index = stable_order (x, dim, strcmpi (direction, "descend"), rule);
      results = {along(x, index, dim), index};
    endif
  elseif (any (strcmpi (direction, {"ascend", "descend", "monotonic", ...
                                    "strictascend", "strictdescend", ...
                                    "strictmonotonic"})))
    results = {lines_are_sorted(x, dim, lower (direction), rule)};
  endif

endfunction

function tf = lines_are_sorted (x, dim, direction, rule)

  if (isempty (x))
    tf = true;
    return;
  endif
  n = size (x, dim);
  x = reshape (permute (x, [dim, setdiff(1:ndims (x), dim)]), n, []);
  sorted = false;
  for descend = [false, true]
    if (isempty (strfind (direction, merge (descend, "ascend", "descend"))))
      sorted = sorted | all (stable_order (x, 1, descend, rule) == (1:n)', 1);
    endif
  endfor
  if (strncmp (direction, "strict", 6))
    has_ties = any (x(1:end - 1, :) == x(2:end, :), 1);
    sorted = sorted & ! has_ties & ! any (isnan (x), 1);
  endif
  tf = gather (all (sorted));

endfunction
