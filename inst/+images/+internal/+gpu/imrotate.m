## -*- texinfo -*-
## @deftypefn {} {@var{B} =} images.internal.gpu.imrotate (@var{A}, @
## @var{angle}, @var{method}, @var{size})
## Internal.  The name by which some MATLAB programs turn a stack of images.
##
## The first two elements of @var{size} must be those of the result of
## @code{imrotate}, with the frame @qcode{"crop"} or @qcode{"loose"}.
## @end deftypefn

function B = imrotate (A, angle, method, output_size)

  if (nargin != 4 || ! isnumeric (output_size) || numel (output_size) < 2)
    error ("gpu:invalid-input", ["images.internal.gpu.imrotate: the " ...
                                 "arguments are A, ANGLE, METHOD and SIZE"]);
  endif
  wanted = gather (output_size(1:2)(:)');
  frame = merge (isequal (wanted, size (A, 1:2)), "crop", "loose");
  B = feval ("imrotate", gpuArray (A), angle, method, frame);
  if (! isequal (size (B, 1:2), wanted))
    error ("gpu:invalid-input",
           "images.internal.gpu.imrotate: SIZE must be %dx%d or %dx%d",
           size (A, 1:2), size (B, 1:2));
  endif

endfunction
