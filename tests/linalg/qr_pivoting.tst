## gpu_qr with column pivoting.

%!function [R, p] = check_pivoted (A, economy)
%!  options = [{"econ"}(economy), {"vector"}];
%!  [Q, R, p] = on_device (@gpu_qr, find (rand () < 0.5), A, options{:});
%!  [m, n, pages] = size (A);
%!  assert_same (sort (p, 2), cast (repmat (1:n, 1, 1, pages), class (A)));
%!  check_factors (each_page (@(a, p) a(:, p), A, p), Q, R, economy);
%!  ## Each pivot is the longest of what remained.
%!  for k = 1:pages
%!    r = double (R(1:min (m, n), :, k));
%!    r /= max ([abs(r(:)); realmin]);
%!    remains = flipud (sqrt (cumsum (flipud (abs (r) .^ 2), 1)));
%!    pivots = abs (r(1:rows (r) + 1:rows (r) ^ 2))(:);
%!    slack = 1 + 30 * max (m, n) * eps (class (A));
%!    assert (all (max (remains, [], 2) <= slack * pivots + 1e-150));
%!  endfor
%!endfunction

## What remains of a page of ones shrinks at each step, until it underflows.
%!function A = usual_hard_pages (varargin)
%!  A = hard_pages (varargin{:});
%!  A(:, :, all (all (A == 1))) = [];
%!endfunction

%!test # the permutation and the diagonal are Octave's
%! seed_random (1);
%! for type = {"double", "complex double"}
%!   for sz = [3, 8, 5, 70; 3, 3, 9, 40]
%!     A = random_array (sz.', type{1});
%!     [~, R, p] = on_both (@gpu_qr, 1, A, 0);
%!     [~, R0, p0] = qr (A, 0);
%!     assert_same (p, p0);
%!     assert_close (abs (R), abs (R0), 30 * sz(1) * eps * norm (A));
%!   endfor
%! endfor

%!test # every size of team, tall, square and wide
%! seed_random (2);
%! for type = float_types ()
%!   for m = [1, 2, straddle([8, 12, 80, 528]), 144, 272, 1040, 2064, 5000]
%!     check_pivoted (random_array ([m, 5, 3], type{1}), m > 40);
%!   endfor
%!   for sz = [1, 7, 3, 33, 40, 6; 1, 1, 300, 33, 70, 3000]
%!     check_pivoted (random_array ([sz.', 2], type{1}), false);
%!   endfor
%! endfor
%! check_pivoted (randn (3, 3, 517), false);
%! check_pivoted (randn (300, 270), false);

%!test # the diagonal shows the rank
%! seed_random (3);
%! for type = float_types ()
%!   R = check_pivoted (pages_of_rank (12, 7, 0:7, type{1}), true);
%!   ranks = each_page (@(r) nnz (diag (r) > 12 * eps (class (R))), R);
%!   assert (double (ranks(:)'), 0:7);
%! endfor

%!test # columns of very different sizes, and ties
%! seed_random (4);
%! [~, p] = check_pivoted (randn (6, 4) .* [1e-300, 1e300, 1, 1e-200], true);
%! assert_same (p, [2, 3, 4, 1]);
%! A = single (randn (6, 3) .* [1e-35, 1, 1e35]);
%! [~, p] = check_pivoted (A, false);
%! assert_same (p, single ([3, 2, 1]));
%! [~, p] = check_pivoted (cat (3, zeros (70), full (eye (70))), true);
%! assert_same (p, repmat (1:70, 1, 1, 2));

%!test # a NaN spoils its own page only
%! seed_random (5);
%! A = randn (5, 4, 3);
%! [Q0, R0, ~] = gpu_qr (A);
%! A(2, 3, 2) = NaN;
%! [Q, R, p] = gpu_qr (A, "vector");
%! assert (isnan (R(1, 1, 2)));
%! assert_same (sort (p(:, :, 2)), 1:4);
%! assert_same ([Q, R](:, :, [1, 3]), [Q0, R0](:, :, [1, 3]));

%!test # the forms of P
%! seed_random (6);
%! A = randn (5, 3, 2, 2, "single");
%! [~, ~, p] = on_both (@gpu_qr, 1, A, "Vector");
%! assert (size (p), [1, 3, 2, 2]);
%! P = double ((1:3)' == p);
%! for options = {{}, {"matrix"}, {"econ"}, {0, "matrix"}, {"matrix", 0}}
%!   [~, ~, got] = on_both (@gpu_qr, 1, A, options{1}{:});
%!   assert_same (got, P);
%! endfor
%! assert_same (nthargout (3, @gpu_qr, A, 0), p);
%! assert_same (gpu_qr (A, "vector"), gpu_qr (A));

%!test # empty, sparse and logical input
%! [Q, R, P] = on_both (@gpu_qr, 1, zeros (0, 3, 2));
%! assert ({size(Q), size(R)}, {[0, 0, 2], [0, 3, 2]});
%! assert_same (P, repmat (eye (3), 1, 1, 2));
%! [Q, R, P] = on_both (@gpu_qr, 1, zeros (3, 0, 2));
%! assert ({size(R), size(P)}, {[3, 0, 2], [0, 0, 2]});
%! assert_same (Q, repmat (eye (3), 1, 1, 2));
%! [~, ~, p] = on_both (@gpu_qr, 1, zeros (3, 2, 0), 0);
%! assert_same (p, zeros (1, 2, 0));
%! for A = {sparse(magic (4)), magic(4) > 6}
%!   [Q, R, P] = gpu_qr (A{1});
%!   check_factors (full (A{1} * P), Q, R, false);
%! endfor

%!test # bad options
%! assert_invalid (@gpu_qr, {1, "econ"}, {"econ", 0}, "repeats");
%! assert_invalid (@gpu_qr, {1, "vector"}, {"matrix"}, "contradicts");
%! assert_invalid (@gpu_qr, {1, 0}, {"list"}, "list");

%!test # pages that fill the largest teams, and those just too large for them
%! seed_random (7);
%! for type = {"double", "complex single"}
%!   for sz = [64, 65, 129, 145, 1600; 64, 65, 129, 145, 7]
%!     check_pivoted (random_array ([sz.', 2], type{1}), true);
%!   endfor
%! endfor
%! for A = {randn(176, 176, 2, "single"), randn(177, 170, 2, "single"), randn(160, 88, 2)}
%!   check_pivoted (A{1}, false);
%! endfor

%!testif ; using_cuda () # many pages get a kernel for their size, with the same bits
%! seed_random (12);
%! for A = {randn(9, 9, 2, "single"), randn(7, 3, 2), randn(5, 11, 2), randn(12, 5, 2), ...
%!          randn(90, 90, 2)}
%!   [few{1:3}] = gpu_qr (gpuArray (A{1}), "vector");
%!   [many{1:3}] = gpu_qr (repmat (gpuArray (A{1}), 1, 1, 300), "vector");
%!   assert (isequal (many, cellfun (@(x) repmat (x, 1, 1, 300), few, "UniformOutput", false)));
%! endfor

%!test # pages that are partly in near memory, on either back end
%! seed_random (8);
%! for type = float_types ()
%!   check_pivoted (random_array ([48, 47, 2], type{1}), false);
%!   check_pivoted (usual_hard_pages (30, 45, type{1}), true);
%! endfor
%! check_pivoted (usual_hard_pages (130, 90, "complex double"), false);
%! check_pivoted (usual_hard_pages (170, 250, "double"), true);
%! check_pivoted (random_array ([600, 200, 4], "single"), true);

%!test # wide pages, whose short columns take few lanes
%! seed_random (13);
%! for type = float_types ()
%!   for sz = [1, 5, 16, 47, 100; 900, 1300, 801, 590, 333]
%!     check_pivoted (random_array ([sz.', 3], type{1}), true);
%!   endfor
%! endfor
%! check_pivoted (usual_hard_pages (40, 610, "double"), true);
%! A = randn (20, 700, 3);
%! [~, p] = check_pivoted (A, true);
%! assert_same (p(:, :, 3), nthargout (3, @qr, A(:, :, 3), 0));

%!test # tall pages with a full Q
%! seed_random (14);
%! for type = float_types ()
%!   check_pivoted (random_array ([515, 21, 3], type{1}), false);
%! endfor
%! check_pivoted (usual_hard_pages (520, 9, "double"), false);

%!test # pages that take a launch for each step
%! seed_random (9);
%! for type = float_types ()
%!   check_pivoted (random_array ([530, 40, 2], type{1}), false);
%!   check_pivoted (random_array ([50, 700], type{1}), true);
%!   A = usual_hard_pages (290, 270, type{1});
%!   for k = 1:size (A, 3)
%!     check_pivoted (A(:, :, k), k > 2);
%!   endfor
%! endfor
%! check_pivoted (random_array ([1100, 520], "single"), true);
%! check_pivoted (random_array ([1100, 30], "complex double"), false);
%! A = randn (300, 280, 2);
%! [~, ~, p] = on_device (@gpu_qr, 1, A, "vector");
%! assert_same (p(:, :, 2), nthargout (3, @qr, A(:, :, 2), 0));
%! assert_same (nthargout (3, @gpu_qr, A), double ((1:280)' == p));
%! A(7, 9, 1) = NaN;
%! [~, R, spoilt] = gpu_qr (A, "vector");
%! assert (isnan (R(1)));
%! assert_same ([sort(spoilt(:, :, 1)); spoilt(:, :, 2)], [1:280; p(:, :, 2)]);

## Its columns are nearly ties at every step, and its leading triangles are very
## ill-conditioned.
%!function A = kahan (n, c)
%!  A = sqrt (1 - c ^ 2) .^ (0:n - 1)' .* (eye (n) - c * triu (ones (n), 1));
%!  A = A .* (1 - 1e-9 * (1:n));
%!endfunction

%!testif ; ! using_cuda () # pages whose pivots are foreseen in rounds
%! seed_random (10);
%! for type = {"double", "complex single"}
%!   A = usual_hard_pages (400, 340, type{1});
%!   for k = 1:size (A, 3)
%!     check_pivoted (A(:, :, k), mod (k, 2) == 1);
%!   endfor
%! endfor
%! check_pivoted (random_array ([900, 370, 2], "single"), true);
%! check_pivoted (random_array ([200, 390, 2], "complex double"), false);
%! check_pivoted (randn (400, 20) * randn (20, 400), false);
%! check_pivoted (orth (randn (400)) * kahan (400, 0.1), false);
%! A = randn (400);
%! assert_same (nthargout (3, @gpu_qr, A), full (nthargout (3, @qr, A)));
%! A(7, 9) = NaN;
%! [~, R, p] = gpu_qr (A, "vector");
%! assert (isnan (R(1)));
%! assert_same (sort (p), 1:400);
