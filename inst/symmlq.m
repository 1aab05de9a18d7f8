## -*- texinfo -*-
## @deftypefn  {} {@var{x} =} symmlq (@var{A}, @var{b})
## @deftypefnx {} {@var{x} =} symmlq (@var{A}, @var{b}, @var{tol}, @
## @var{maxit}, @var{M1}, @var{M2}, @var{x0})
## @deftypefnx {} {[@var{x}, @var{flag}, @var{relres}, @var{iter}, @
## @var{resvec}, @var{resveccg}] =} symmlq (@dots{})
## Solve @code{@var{A} * @var{x} = @var{b}} for a Hermitian @var{A}, which need
## not be definite, by the symmetric LQ method.
##
## The arguments, the flags and @var{relres} are those of @code{minres}, which
## is quicker on the device.  There is no option @qcode{"Progress"}.
##
## Each step has the method's own iterate and that of conjugate gradients.
## @var{resvec} and @var{resveccg} have the norms of their residuals, and
## @var{x} is the iterate with the least of all.
##
## @example
## @group
## [x, flag] = symmlq (gpuArray ([1, 2; 2, 1]), [3; 0]);
## x'
##   @result{} [-1, 2]
## @end group
## @end example
## @seealso{minres, pcg, bicgstabl}
## @end deftypefn

function [x, flag, relres, iter, resvec, resveccg] = symmlq (varargin)

  if (nargin < 2)
    print_usage ();
  endif
  [x, flag, relres, iter, norms] = own_krylov ("symmlq", nargout, varargin{:});
  [resvec, resveccg] = deal (norms(:, 1), norms(:, 2));

endfunction

%!assert (nthargout (1:2, @symmlq, [1, 2; 2, 1], [3; 0]), {[-1; 2], 0}, 1e-14)
%!error <Invalid call> symmlq (1)
