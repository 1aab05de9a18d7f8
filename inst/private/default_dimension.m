## dim = default_dimension (x)
## The first dimension of X whose size is not 1, or 1 if there is none.

function dim = default_dimension (x)

  dim = max ([find(size (x) != 1, 1), 1]);

endfunction
