## gmres with the Krylov basis on the device; Octave's own keeps it on the host.
## Calls that Octave would refuse or warn about are left to Octave.

function [x, flag, relres, iter, resvec] = gmres (varargin)

  args = [varargin, cell(1, 8 - nargin)];
  [A, b, restart, tol, maxit, M1, M2, x] = args{1:8};
  [restart, tol, maxit] = gather (restart, tol, maxit);
  n = rows (b);
  if (isempty (tol))
    tol = 1e-6;
  endif
  [cycle, limit] = iteration_limits (n, restart, maxit);
  is_operator = @(M) is_function_handle (M) || (isfloat (M) && issquare (M)
                                                && rows (M) == n);
  if (! (limit > 0 && isfloat (b) && iscolumn (b) && ! issparse (b)
         && is_operator (A) && (isempty (M1) || is_operator (M1))
         && (isempty (M2) || is_operator (M2))
         && (isempty (x) || size_equal (x, b))
         && isscalar (tol) && tol > eps / 2 && tol < 1 && norm (b) > 0))
    outputs = cell (1, 5);
    [outputs{1:max(nargout, 1)}] = __gpu_on_host__ ("gmres", varargin{:});
    x = outputs{1};
    [flag, relres, iter, resvec] = gather (outputs{2:5});
    return;
  endif

  extra = args(9:end);
  multiply = @(v) apply (@mtimes, A, v, extra);
  precondition = @(v) apply (@mldivide, M2, apply (@mldivide, M1, v, extra),
                             extra);
  b = gpuArray (b);
  if (isempty (x))
    x = zeros (n, 1);
  endif
  x = gpuArray (x);
  r = b - multiply (x);
  iter = [0, 0];
  try
    warning ("error", "Octave:singular-matrix", "local");
    r = precondition (r);
    scale = gather (norm (precondition (b)));
  catch
    [flag, relres, resvec] = deal (2, 1, gather (norm (b)));
    report (nargout, flag, relres, iter);
    return;
  end_try_catch

  resvec = double (gather (norm (r)));
  stagnated = false;
  while (resvec(end) > tol * scale && numel (resvec) <= limit && ! stagnated)
    if (iter(1) > 0)
      r = precondition (b - multiply (x));
    endif
    steps = min (cycle, limit + 1 - numel (resvec));
    [x, norms, stagnated] = run_cycle (@(v) precondition (multiply (v)), x, r,
                                       steps, tol * scale);
    resvec = [resvec; norms];
    iter = [iter(1) + 1, numel(norms)];
  endwhile
  relres = resvec(end) / scale;
  flag = merge (stagnated, 3, double (! (relres <= tol)));
  report (nargout, flag, relres, iter);

endfunction

## The steps between restarts, and in all; 0 for unusual arguments.
function [cycle, limit] = iteration_limits (n, restart, maxit)

  is_count = @(k) isempty (k) || (isnumeric (k) && isreal (k) && isscalar (k)
                                  && k >= 1 && k == fix (k));
  cycle = n;
  limit = 0;
  if (! (is_count (restart) && is_count (maxit)))
    return;
  elseif (isempty (restart) || restart == n)
    limit = [maxit, min(n, 10)](1);
    limit *= limit <= n;
  elseif (restart < n)
    cycle = restart;
    limit = [maxit * restart, min(n, 10 * restart)](1);
  endif

endfunction

function v = apply (operation, M, v, extra)

  if (is_function_handle (M))
    v = gpuArray (M (v, extra{:}));
  elseif (! isempty (M))
    v = operation (M, v);
  endif

endfunction

## Arnoldi's process from the residual R.  Classical Gram-Schmidt, done twice,
## is as accurate as the modified form, and is four products a step.
function [x, norms, stagnated] = run_cycle (operator, x, r, steps, goal)

  sizes = double (gather ([norm(r), norm(x)]));
  V = repmat (r / max (sizes(1), realmin), 1, min (steps, 32));
  H = y = norms = [];
  for k = 1:steps
    w = operator (V(:, k));
    rough = V(:, 1:k)' * w;
    w -= V(:, 1:k) * rough;
    rest = V(:, 1:k)' * w;
    w -= V(:, 1:k) * rest;
    H(1:k + 1, k) = double (gather ([rough + rest; norm(w)]));
    target = [sizes(1); zeros(k, 1)];
    previous = [y; 0];
    y = H \ target;
    stagnated = norm (y - previous) <= eps * hypot (sizes(2), norm (y));
    if (stagnated)
      break;
    endif
    norms(k, 1) = norm (target - H * y);
    if (k == steps || ! (norms(k) > goal) || H(end) == 0)
      break;
    elseif (k == columns (V))
      V = [V, V(:, 1:min (k, steps - k))];
    endif
    V(:, k + 1) = w / H(end);
  endfor
  x += V(:, 1:k) * y;

endfunction

function report (outputs, flag, relres, iter)

  if (outputs < 2)
    endings = {"converged", "reached the iteration limit", ...
               "met a singular preconditioner", "stagnated"};
    printf ("gmres %s at iteration %d(%d), with relative residual %g\n",
            endings{flag + 1}, iter, relres);
  endif

endfunction
