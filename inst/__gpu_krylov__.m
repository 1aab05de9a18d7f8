## -*- texinfo -*-
## @deftypefn {} {[@var{x}, @var{flag}, @dots{}] =} __gpu_krylov__ @
## (@var{name}, @var{A}, @var{b}, @dots{})
## Internal.  Octave's Krylov solver @var{name} on the device, with its answer
## checked.
## @end deftypefn

function [x, flag, relres, iter, resvec, varargout] = ...
         __gpu_krylov__ (name, A, b, varargin)

  [A, tol, maxit, M, x] = krylov_arguments (name, A, varargin);
  if (isfloat (b))
    b = gpuArray (full (b));
  endif
  varargout = cell (1, nargout - 5);
  solve = @(tol, maxit, x) run_solver (5 + numel (varargout), name, A, b, ...
                                       tol, maxit, M{:}, x);
  [x, flag, relres, iter, resvec, varargout{:}] = ...
    checked_solution (name, nargout < 2, solve, A, b, tol, maxit, x);

endfunction

function [x, flag, iter, resvec, varargout] = run_solver (count, varargin)

  outputs = cell (1, count);
  [outputs{:}] = __gpu_octave_solver__ (varargin{:});
  x = gpuArray (outputs{1});
  varargout = cell (1, count - 5);
  [flag, iter, resvec, varargout{:}] = gather (outputs{[2, 4:end]});
  ## The solvers take any error in their first steps for a singular
  ## preconditioner.
  if (flag == 2)
    [err.message, err.identifier] = lasterr ();
    if (! strcmp (err.identifier, "Octave:singular-matrix"))
      rethrow (err);
    endif
  endif

endfunction
