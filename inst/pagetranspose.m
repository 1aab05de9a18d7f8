## -*- texinfo -*-
## @deftypefn {} {@var{B} =} pagetranspose (@var{A})
## Transpose every page @code{@var{A}(:,:,k,@dots{})}.
##
## @var{A} is numeric or logical.  @var{B} is full, and is a gpuArray if @var{A}
## is one.
##
## @example
## @group
## B = pagetranspose (cat (3, [1i; 2], [3; 4]));
## B(:,:,1)
##   @result{} [1i 2]
## @end group
## @end example
## @seealso{pagectranspose, pagemtimes, permute}
## @end deftypefn

function B = pagetranspose (A)

  if (nargin != 1)
    print_usage ();
  endif
  B = __gpu_page_transpose__ ("pagetranspose", A, false);

endfunction

%!assert (pagetranspose (cat (3, [1i; 2], [3; 4])), cat (3, [1i, 2], [3, 4]))
%!error <Invalid call> pagetranspose ()
