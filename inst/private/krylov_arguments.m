## [A, tol, maxit, M, x0] = krylov_arguments (name, A, args)
## The arguments of a Krylov solver, with those after B in the cell ARGS.  The
## preconditioners come as a cell.  The handles take in the parameters that
## follow X0.

function [A, tol, maxit, M, x0] = krylov_arguments (name, A, args)

  last = merge (strcmp (name, "pcr"), 4, 5);
  parameters = args(last + 1:end);
  args(end + 1:last) = {[]};
  [tol, maxit] = gather (args{1:2});
  bound = cellfun (@(f) bind (f, parameters), [{A}, args(3:last - 1)],
                   "UniformOutput", false);
  [A, M, x0] = deal (bound{1}, bound(2:end), args{last});

endfunction

function f = bind (f, parameters)

  if (ischar (f) && ! isempty (f))
    f = str2func (f);
  endif
  if (is_function_handle (f) && ! isempty (parameters))
    f = @(varargin) f (varargin{:}, parameters{:});
  endif

endfunction
