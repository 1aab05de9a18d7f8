## Pivoted QR of matrices too large for a team of threads, checked on the device.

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

%!test # the columns that are left over are where LAPACK's swaps leave them
%! gpurng (14);
%! for sz = [40, 3, 90; 9000, 300000, 12000]
%!   A = randn (sz', "gpuArray") .* (1 + ((1:sz(2)) < 2 * sz(1)) / 2);
%!   assert_same (check_pivoted (A), nthargout (3, @qr, gather (A), 0));
%! endfor

%!test # neighbouring columns that are much alike, and lengths that only rise
%! x = gpuArray.linspace (-1, 1, 20000);
%! check_pivoted (cos ((0:29)' .* acos (x)));
%! check_pivoted (single (exp (-(x - linspace (-1, 1, 24)') .^ 2 * 9) .* (2 + x)));

%!function check_pages (A, pages)
%!  [Q, R, p] = gpu_qr (A, "econ", "vector");
%!  for k = pages
%!    check_page (A(:, :, k), Q(:, :, k), R(:, :, k), p(:, :, k));
%!  endfor
%!endfunction

%!test # many pages, among which some must be factored again
%! gpurng (13);
%! for sz = [230, 200, 200; 330, 300, 150; 290, 400, 100; 700, 600, 30; ...
%!           150, 800, 40; 12, 9000, 17]'
%!   for type = {"double", merge(sz(2) > 4 * sz(1), "single", "complex single")}
%!     [m, n, pages] = deal (sz(1), sz(2), merge (using_cuda (), sz(3), 16));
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
%!     assert (n > 800 || isequal (nthargout (3, @gpu_qr, A, "econ"), (1:n)' == p));
%!   endfor
%! endfor
%! A = pagemtimes (randn (310, 9, 150, "gpuArray"), randn (9, 300, "gpuArray"));
%! check_pages (A(:, :, 1:merge (using_cuda (), 150, 12)), 7);

## Page k has the singular values of column k, give or take a small factor.
%!function A = pages_with (m, n, values, like)
%!  [k, pages] = size (values);
%!  left = randn (m, k, pages, "like", gpuArray (like)) .* reshape (values, 1, k, []);
%!  A = pagemtimes (left, randn (k, n, pages, "like", gpuArray (like)));
%!endfunction

%!test # pages that take several rounds together
%! gpurng (15);
%! k = (1:150)';
%! page = 1:merge (using_cuda (), 24, 8);
%! spectra = {k <= 9 + 0 * page, k <= 90 + page, k <= 6 * page, ...
%!            10 .^ (-k / 10 + 0 * page), k <= 100 - 95 * (page == 3)};
%! for values = spectra
%!   check_pages (pages_with (310, 200, values{1}, 1), page);
%!   check_pages (pages_with (310, 300, values{1}, 1), [1, 3, page(end)]);
%!   check_pages (pages_with (150, 700, values{1}, single (1)), [1, 3, page(end)]);
%! endfor
%! for n = [400, 700]
%!   A = pages_with (150, n, spectra{3}, single (1));
%!   A(:, :, 2) = 0;
%!   A(1, 1, 4) = Inf;
%!   A(:, :, 5) = eye (150, n);
%!   A(71:end, :, 6) = 0;
%!   A(:, :, 7) = randn (150, n, "gpuArray");
%!   check_pages (repmat (A, 1, 1, 2), setdiff (page, 4));
%! endfor
%! check_pages (pages_with (150, 1100, spectra{4}, 1i), [2, page(end)]);
%! A = pages_with (330, 290, spectra{1}, 1i);
%! [Q, R, p] = gpu_qr (A, "vector");
%! check_factors (gather (A(:, p(:, :, 2), 2)), gather (Q(:, :, 2)), gather (R(:, :, 2)), false);
