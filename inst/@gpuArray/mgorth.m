## Modified Gram-Schmidt with the vectors on the device, which gmres relies on.

function [y, h] = mgorth (x, V)

  if (nargin != 2)
    print_usage ("mgorth");
  elseif (! (isfloat (x) && isfloat (V) && iscolumn (x) && ismatrix (V)
             && rows (V) == rows (x)) || issparse (x) || issparse (V))
    [y, h] = __gpu_on_host__ ("mgorth", x, V);
    return;
  endif

  y = gpuArray (x);
  h = cell (1, columns (V));
  for j = 1:columns (V)
    v = V(:, j);
    h{j} = v' * y;
    y -= h{j} * v;
  endfor
  h{end + 1} = norm (y);
  if (h{end} > 0)
    y /= h{end};
  endif
  h = [h{:}];

endfunction
