## [dim, args] = take_dimension (caller, x, args)
## Remove the first of the arguments if it is a dimension.  Otherwise DIM is the
## default one of X.

function [dim, args] = take_dimension (caller, x, args)

  dim = default_dimension (x);
  if (! isempty (args) && ! ischar (args{1}))
    if (! (isscalar (args{1}) && is_whole (args{1}, 1)))
      invalid (caller, "DIM must be a positive whole number, not %s",
               describe (args{1}));
    endif
    dim = min (double (gather (args{1})), ndims (x) + 1);
    args(1) = [];
  endif

endfunction
