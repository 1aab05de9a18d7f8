## -*- texinfo -*-
## @deftypefn  {} {[@var{L}, @var{D}] =} ldl (@var{A})
## @deftypefnx {} {[@var{L}, @var{D}, @var{P}] =} ldl (@var{A})
## @deftypefnx {} {@dots{} =} ldl (@var{A}, "upper")
## @deftypefnx {} {@dots{} =} ldl (@dots{}, "vector")
## Factor a Hermitian matrix, which need not be definite.
##
## @code{@var{P}' * @var{A} * @var{P}} is @code{@var{L} * @var{D} * @var{L}'},
## where @var{L} is lower triangular with ones on its diagonal, @var{D} has
## blocks of order 1 and 2 on its diagonal, and @var{P} is a permutation.
## Without @var{P}, the rows of @var{L} are permuted so that the product is
## @var{A}.  Rook pivoting keeps the elements of @var{L} below 3 in magnitude.
##
## Only the lower triangle of @var{A} is read.  With @qcode{"upper"} it is the
## upper one, and the first result is an upper triangle @var{U} for the product
## @code{@var{U}' * @var{D} * @var{U}}.  With @qcode{"vector"}, @var{P} is a row
## of indices, for @code{@var{A}(@var{P}, @var{P})}.  The defaults are
## @qcode{"lower"} and @qcode{"matrix"}.
##
## @var{A} is finite, and on the host or the device.  Sparse matrices are not
## supported.  The choice of each pivot waits for the device, so @code{chol} and
## @code{lu} are quicker where they will do.
##
## @example
## @group
## [L, D] = ldl ([2, 1; 1, -1])
##   @result{} L = [1, 0; 0.5, 1]
##   @result{} D = [2, 0; 0, -1.5]
## @end group
## @end example
## @seealso{chol, lu, minres}
## @end deftypefn

function [L, D, P] = ldl (A, varargin)

  if (nargin < 1)
    print_usage ();
  elseif (issparse (A))
    invalid ("ldl", "sparse matrices are not supported; use ldl (full (A))");
  elseif (! (isfloat (A) && issquare (A)))
    invalid ("ldl", "A must be a square floating-point matrix, not %s",
             describe (A));
  endif
  for word = varargin
    one_of ("ldl", "an option", word{1},
            {"lower", "upper", "matrix", "vector"});
  endfor
  is_upper = any (strcmpi (varargin, "upper"));
  A = full (A);
  if (is_upper)
    A = A';
  endif
  below = tril (A, -1);
  A = below + below' + full (diag (real (diag (A))));
  if (! allfinite (A))
    invalid ("ldl", "A must not contain Inf or NaN");
  endif

  [L, D, P] = factors (A);
  if (nargout > 2)
    L = L(P, :);
    if (isgpuarray (A))
      P = gpuArray (P);
    endif
    if (! any (strcmpi (varargin, "vector")))
      P = cast ((1:rows (A))' == P, underlyingType (A));
    endif
  endif
  if (is_upper)
    L = L';
  endif

endfunction

## The rows of L stay in the order of A's.  What is left of A is updated once
## for each panel of pivots, by one product.
function [L, D, order] = factors (A)

  L = D = zeros (size (A), "like", real (A([])));
  order = zeros (1, 0);
  left = 1:rows (A);
  while (! isempty (left))
    [panel, blocks, pivots] = factor_panel (A);
    done = numel (order) + (1:numel (pivots));
    L(left, done) = panel;
    D(done, done) = blocks;
    order = [order, left(pivots)];
    rest = setdiff (1:numel (left), pivots);
    left = left(rest);
    A = A(rest, rest) - panel(rest, :) * blocks * panel(rest, :)';
    A = A / 2 + A' / 2;
  endwhile

endfunction

function [panel, blocks, pivots] = factor_panel (A)

  width = min (64, rows (A));
  ## A last block of order 2 takes one more column.  SCALED is PANEL * BLOCKS.
  panel = scaled = zeros (rows (A), width + 1, "like", real (A([])));
  blocks = zeros (width + 1);
  is_left = true (rows (A), 1);
  pivots = zeros (1, 0);
  while (numel (pivots) < width)
    column_at = @(j) (A(:, j) - scaled * panel(j, :)') .* is_left;
    [chosen, C, block] = rook_pivot (column_at, find (is_left, 1));
    places = numel (pivots) + (1:numel (chosen));
    scaled(:, places) = C;
    if (isscalar (block))
      C /= block + (block == 0);
    else
      scale = abs (block(2, 1));
      C = (C / scale) * inv (block / scale);
    endif
    C(chosen, :) = full (eye (numel (chosen)));
    panel(:, places) = C;
    blocks(places, places) = block;
    is_left(chosen) = false;
    pivots = [pivots, chosen];
  endwhile
  panel = panel(:, 1:numel (pivots));
  blocks = blocks(1:numel (pivots), 1:numel (pivots));

endfunction

## Goes from a column to that of its largest element, until a diagonal element
## is large enough or two columns have their largest in each other's rows.
function [chosen, C, block] = rook_pivot (column_at, j)

  ## This ratio gives the least bound on the growth of the elements.
  enough = (1 + sqrt (17)) / 8;
  now = survey (column_at, j);
  while (abs (now.diagonal) < enough * abs (now.largest))
    next = survey (column_at, now.row);
    if (abs (next.diagonal) < enough * abs (next.largest)
        && (next.row == now.index || abs (next.largest) <= abs (now.largest)))
      chosen = [now.index, next.index];
      C = [now.column, next.column];
      block = [now.diagonal, now.largest'; now.largest, next.diagonal];
      return;
    endif
    now = next;
  endwhile
  [chosen, C, block] = deal (now.index, now.column, now.diagonal);

endfunction

## A column, with its diagonal element and the largest of the others.
function found = survey (column_at, j)

  column = others = column_at (j);
  others(j) = 0;
  [~, row] = max (abs (others));
  numbers = gather ([double(column(j)), double(others(row)), row]);
  found = struct ("index", j, "column", column, "diagonal", real (numbers(1)),
                  "largest", numbers(2), "row", real (numbers(3)));

endfunction

%!assert (nthargout (1:2, @ldl, [2, 1; 1, -1]),
%!        {[1, 0; 0.5, 1], [2, 0; 0, -1.5]})
%!error <Invalid call> ldl ()
