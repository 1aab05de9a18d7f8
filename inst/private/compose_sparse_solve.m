## results = compose_sparse_solve (name, left, right)
## \ and / for a sparse matrix that is too large to be factored as a full one.
## An iterative answer is refined until it is as good as a direct one: it solves
## a system that differs from the given one only by rounding.

function results = compose_sparse_solve (name, left, right)

  results = {};
  if (! (ismatrix (left) && ismatrix (right) && isfloat (left)
         && isfloat (right)))
    return;
  elseif (strcmp (name, "mrdivide"))
    results = cellfun (@transpose,
                       compose_sparse_solve ("mldivide", right.', left.'),
                       "UniformOutput", false);
    return;
  endif

  ## One factorization on the host serves any number of columns.
  most_columns = 16;
  if (! (issparse (left) && issquare (left) && rows (left) == rows (right)
         && ! isempty (right) && columns (right) <= most_columns))
    return;
  endif
  A = double (gpuArray (left));
  B = double (full (gpuArray (right)));
  if (istril (A) || istriu (A) || ! allfinite (nonzeros (A)) || ! allfinite (B))
    return;
  endif
  solvers = solvers_for (A);
  X = cell (1, columns (B));
  for j = 1:columns (B)
    X{j} = refined_solution (A, B(:, j), solvers);
    if (isempty (X{j}))
      return;
    endif
  endfor
  X = [X{:}];
  if (issparse (right))
    X = sparse (X);
  endif
  if (isUnderlyingType (left, "single") || isUnderlyingType (right, "single"))
    X = single (X);
  endif
  results = {X};

endfunction

## None, unless A is known to be far from singular.  The host warns of the rest.
function solvers = solvers_for (A)

  solvers = {};
  [tolerance, most_steps, restart, most_cycles] = deal (1e-9, 1000, 40, 25);
  pivots = full (diag (A));
  if (has_dominant_diagonal (A, abs (pivots)))
    jacobi = spdiags (pivots, 0, rows (A), rows (A));
    quick = @(r) bicgstab (A, r, tolerance, most_steps, jacobi);
    steady = @(r) gmres (A, r, restart, tolerance, most_cycles, jacobi);
    solvers = {quick, steady};
  elseif (isreal (A) && all (pivots > 0) && issymmetric (A))
    multigrid = multigrid_of (A);
    solve = @(r) pcg (A, r, tolerance, most_steps / 5, multigrid);
    if (! isempty (multigrid) && solves_any_system (solve, rows (A)))
      solvers = {solve};
    endif
  endif

endfunction

## By rows or by columns, and by more than rounding.
function tf = has_dominant_diagonal (A, pivots)

  most = pivots * (2 - sqrt (eps));
  sizes = abs (A);
  tf = (all (full (sum (sizes, 2)) < most)
        || all (full (sum (sizes, 1)).' < most));

endfunction

## Empty for a matrix that turns out not to be positive definite.
function multigrid = multigrid_of (A)

  try
    multigrid = gpu_amg (A);
  catch err;
    if (! strcmp (err.identifier, "gpu:invalid-input"))
      rethrow (err);
    endif
    multigrid = [];
  end_try_catch

endfunction

## An irregular vector is not in the range of a singular matrix.
function tf = solves_any_system (solve, n)

  places = colon (gpuArray (1), n).';
  [~, ~, relative_residual] = solve (1 + sin (places .^ 2));
  tf = relative_residual < 1e-3 / sqrt (n);

endfunction

## Empty if the residual stays above rounding.
function x = refined_solution (A, b, solvers)

  x = [];
  if (isempty (solvers))
    return;
  endif
  sizes = abs (A);
  rounding = eps * (4 + sqrt (gather (full (max (sum (A != 0, 2))))));
  [x, r, worst] = deal (0 * b, b, Inf);
  for solve = solvers
    gains = true;
    while (gains && worst > eps)
      [step, ~] = solve{1} (r);
      next = x + step;
      next_r = b - A * next;
      ## Each row is judged by its own terms, so small elements get refined too.
      terms = sizes * (abs (next) + eps * max (abs (next))) + abs (b);
      next_worst = gather (norm (next_r ./ max (terms, realmin), Inf));
      gains = next_worst < worst / 2;
      if (gains)
        [x, r, worst] = deal (next, next_r, next_worst);
      endif
    endwhile
    if (worst <= rounding)
      return;
    endif
  endfor
  x = [];

endfunction
