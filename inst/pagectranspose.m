## -*- texinfo -*-
## @deftypefn {} {@var{B} =} pagectranspose (@var{A})
## Transpose and conjugate every page @code{@var{A}(:,:,k,@dots{})}.
##
## @var{A} is numeric or logical.  @var{B} is full, and is a gpuArray if @var{A}
## is one.
##
## @example
## @group
## B = pagectranspose (cat (3, [1i; 2], [3; 4]));
## B(:,:,1)
##   @result{} [-1i 2]
## @end group
## @end example
## @seealso{pagetranspose, pagemtimes, permute}
## @end deftypefn

function B = pagectranspose (A)

  if (nargin != 1)
    print_usage ();
  endif
  B = __gpu_page_transpose__ ("pagectranspose", A, true);

endfunction

%!assert (pagectranspose (cat (3, [1i; 2], [3; 4])), cat (3, [-1i, 2], [3, 4]))
%!error <Invalid call> pagectranspose ()
