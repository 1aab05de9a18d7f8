## Pivoted QR of matrices too large for the device's cache, checked on the device.

## The CPU's cache is smaller than a card's.
%!function n = sized (n)
%!  n = ceil (n / merge (using_cuda (), 1, 8));
%!endfunction

%!function p = check_page (A, Q, R, p)
%!  slack = 30 * rows (A) * eps (classUnderlying (A));
%!  assert (gather (norm (Q * R - A(:, p), "fro") <= slack * norm (A, "fro")));
%!  assert (gather (max (abs (Q' * Q - eye (columns (Q)))(:))) < slack);
%!  assert (gather (nnz (tril (R, -1))), 0);
%!  ## Each pivot is the longest of what remained.
%!  longest = max (flipud (sqrt (cumsum (flipud (abs (R) .^ 2)))), [], 2);
%!  assert (gather (all (longest <= (1 + slack) * real (diag (R)))));
%!  p = gather (p);
%!  assert_same (sort (p), cast (1:columns (A), classUnderlying (A)));
%!endfunction

%!function p = check_pivoted (A)
%!  [Q, R, p] = gpu_qr (A, "econ", "vector");
%!  p = check_page (A, Q, R, p);
%!endfunction

%!function A = graded (m, n, rank, decades, like)
%!  left = randn (sized (m), sized (rank), "like", gpuArray (like));
%!  right = randn (sized (rank), sized (n), "like", gpuArray (like));
%!  A = left .* logspace (0, -decades, sized (rank)) * right;
%!endfunction

%!test # square, tall and wide, of any rank and grading
%! gpurng (11);
%! check_pivoted (graded (2400, 2400, 2400, 0, 1));
%! check_pivoted (graded (2500, 2400, 2400, 18, 1));
%! check_pivoted (complex (graded (1300, 2900, 30, 0, 1),
%!                         graded (1300, 2900, 30, 0, 1)));
%! check_pivoted (graded (3300, 3300, 3300, 3, single (1)));

%!test # very wide, so that the pivots are sought among the longest columns
%! gpurng (12);
%! check_pivoted (graded (500, 12000, 500, 0, 1));
%! check_pivoted (graded (900, 7000, 900, 14, 1));
%! check_pivoted (complex (graded (400, 30000, 90, 3, single (1)),
%!                         graded (400, 30000, 90, 3, single (1))));
%! check_pivoted (graded (16, 400000, 16, 0, 1));
%! A = complex (graded (600, 9000, 600, 0, 1), graded (600, 9000, 600, 0, 1));
%! check_pivoted (A ./ vecnorm (A));
%! A = real (A) .* 10 .^ (100 * cos (1:columns (A)));
%! check_pivoted (A);
%! I = repmat (eye (sized (600), "gpuArray"), 1, 16);
%! assert_same (check_pivoted (I), 1:columns (I));
%! assert_same (check_pivoted (0 * I), 1:columns (I));
%! A(7, 9) = NaN;
%! [~, R, p] = gpu_qr (A, "vector");
%! assert (gather (isnan (R(1))));
%! assert_same (gather (sort (p)), 1:columns (A));

%!test # ties, zeros, ill-conditioned triangles and NaN
%! n = sized (2300);
%! I = eye (n, "gpuArray");
%! assert_same (check_pivoted (I .* ((1:n) <= n / 3)), 1:n);
%! kahan = 0.9999 .^ (0:n - 1)' .* (I - sqrt (1 - 0.9999 ^ 2) * triu (! I, 1));
%! check_pivoted (kahan .* (1 - 1e-9 * (1:n)));
%! I(7, 9) = NaN;
%! [~, R, p] = gpu_qr (I, "vector");
%! assert (gather (isnan (R(1))));
%! assert_same (gather (sort (p)), 1:n);

%!test # many pages, among which some must be factored again
%! gpurng (13);
%! for sz = [230, 200, 200; 330, 300, 150; 290, 400, 100; 700, 600, 30]'
%!   for type = {"double", "complex single"}
%!     [m, n, pages] = deal (sz(1), sz(2), merge (using_cuda (), sz(3), 12));
%!     A = randn (m, n, pages, "like", gpuArray (random_array ([1, 1], type{1})));
%!     A(:, 9:end, 2) = A(:, 1:8, 2) * A(1:8, 9:end, 3);
%!     A(:, :, 5) = 0;
%!     A(3, 4, 7) = NaN;
%!     A(:, :, end) .*= logspace (0, -9, m)';
%!     [Q, R, p] = gpu_qr (A, "econ", "vector");
%!     for k = [1, 2, 3, 5, 8, pages - 1, pages]
%!       check_page (A(:, :, k), Q(:, :, k), R(:, :, k), p(:, :, k));
%!     endfor
%!     assert (gather (isnan (R(1, 1, 7))));
%!     assert (isequal (nthargout (3, @gpu_qr, A, "econ"), (1:n)' == p));
%!   endfor
%! endfor
%! A = pagemtimes (randn (310, 9, 150, "gpuArray"), randn (9, 300, "gpuArray"));
%! [Q, R, p] = gpu_qr (A(:, :, 1:merge (using_cuda (), 150, 12)), "econ", "vector");
%! check_page (A(:, :, 7), Q(:, :, 7), R(:, :, 7), p(:, :, 7));
