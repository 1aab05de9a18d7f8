## -*- texinfo -*-
## @deftypefn  {} {@var{x} =} bicgstabl (@var{A}, @var{b})
## @deftypefnx {} {@var{x} =} bicgstabl (@var{A}, @var{b}, @var{tol}, @
## @var{maxit}, @var{M1}, @var{M2}, @var{x0})
## @deftypefnx {} {[@var{x}, @var{flag}, @var{relres}, @var{iter}, @
## @var{resvec}] =} bicgstabl (@dots{})
## Solve the square system @code{@var{A} * @var{x} = @var{b}} by BiCGstab(2).
##
## It often converges where @code{bicgstab} does not, as when @var{A} has
## eigenvalues near the imaginary axis.  The arguments, @var{relres} and the
## flags 0 to 3 are those of @code{minres}, but the preconditioner need not be
## definite, and there is no option @qcode{"Progress"}.  Flag 4 means that the
## method would divide by zero, or that a number ceased to be finite.
##
## An iteration multiplies by @var{A} four times.  @var{iter} counts in
## quarters, and @var{resvec} has the norm of the residual at each quarter.
## @var{x} is the iterate with the least residual.
##
## @example
## @group
## [x, flag] = bicgstabl (gpuArray ([1, 2; -2, 1]), [3; -1]);
## x'
##   @result{} [1, 1]
## @end group
## @end example
## @seealso{bicgstab, gmres, minres}
## @end deftypefn

function [x, flag, relres, iter, resvec] = bicgstabl (varargin)

  if (nargin < 2)
    print_usage ();
  endif
  [x, flag, relres, iter, resvec] = own_krylov ("bicgstabl", nargout,
                                                varargin{:});

endfunction

%!assert (nthargout (1:2, @bicgstabl, [1, 2; -2, 1], [3; -1]), {[1; 1], 0},
%!        1e-14)
%!error <Invalid call> bicgstabl (1)
