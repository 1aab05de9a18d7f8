## lu, chol, qr, svd, eig and the 2-norm, against the host and their own laws.

%!function assert_rounds_to (X, A)
%!  assert_close (X, full (A), ...
%!                30 * max (size (A)) * eps (class (A)) * max (abs (A(:))));
%!endfunction

%!function assert_orthonormal (Q)
%!  assert_rounds_to (Q' * Q, eye (columns (Q), class (Q)));
%!endfunction

%!test # lu
%! seed_random (1);
%! for type = float_types ()
%!   for sz = [1, 1; 5, 5; 7, 3; 3, 7; 4, 1; 1, 4; 60, 60]'
%!     A = random_array (sz', type{1});
%!     [L, U, P] = without_fallback (@lu, gpuArray (A));
%!     [L0, U0, p0] = lu (A, "vector");
%!     assert (size_equal (L, L0) && size_equal (U, U0));
%!     assert (istril (L) && istriu (U) && all (L(1:rows (L) + 1:end) == 1));
%!     assert (max (abs (L(:))) < 1.5);
%!     assert_rounds_to (L * U, P * A);
%!     [~, ~, p] = without_fallback (@lu, gpuArray (A), "vector");
%!     assert (size_equal (p, p0));
%!     assert (P, full (eye (sz(1))(p, :)));
%!     [M, U] = without_fallback (@lu, gpuArray (A));
%!     assert (M, P' * L);
%!     Y = without_fallback (@lu, gpuArray (A));
%!     assert (triu (Y(1:rows (U), :)), U);
%!   endfor
%! endfor

%!test # chol reads one triangle
%! seed_random (2);
%! for type = float_types ()
%!   for n = [1, 4, 50]
%!     X = conditioned_matrix (n, n, 3, type{1});
%!     A = X' * X;
%!     assert_near_host (@chol, {A + tril(ones(n), -1)}, 100);
%!     assert_near_host (@(a) chol (a, "lower"), {tril(A)}, 100);
%!     assert (nthargout (2, 2, @without_fallback, @chol, gpuArray (A)), 0);
%!   endfor
%! endfor

%!test # chol of a matrix that is not definite
%! for A = {[4, 2, 1; 2, 5, 1; 1, 1, -1], [1, 2; 2, 1], single([0, 1; 1, 1])}
%!   for half = {"upper", "lower"}
%!     [R, p] = without_fallback (@chol, gpuArray (A{1}), half{1});
%!     [R0, p0] = chol (A{1}, half{1});
%!     assert (p, p0);
%!     assert_close (R, R0, 4 * eps);
%!   endfor
%! endfor
%!error <positive definite>
%! allow_fallback ();
%! chol (gpuArray ([1, 2; 2, 1]));
%!error <square>
%! allow_fallback ();
%! chol (gpuArray (ones (2, 3)));

%!test # qr
%! seed_random (3);
%! for type = {"double", "complex single"}
%!   for sz = [6, 4; 4, 6]'
%!     A = random_array (sz', type{1});
%!     for option = {{}, {0}, {"vector"}, {"matrix"}}
%!       [Q, R] = without_fallback (@qr, gpuArray (A), option{1}{:});
%!       [Q0, R0, P0] = qr (A, option{1}{:});
%!       assert (size_equal (Q, Q0) && istriu (R));
%!       assert_orthonormal (Q);
%!       assert_rounds_to (Q * R, A);
%!       assert_rounds_to (without_fallback (@qr, gpuArray (A), option{1}{:}), R);
%!       [Q, R, P] = without_fallback (@qr, gpuArray (A), option{1}{:});
%!       assert (P, full (P0));
%!       assert_rounds_to (abs (R), abs (R0));
%!     endfor
%!     assert (size (without_fallback (@qr, gpuArray (A), "econ")), [min(sz), sz(2)]);
%!   endfor
%! endfor

%!test # svd, of full and deficient rank
%! seed_random (4);
%! for type = float_types ()
%!   for sz = [1, 1; 5, 5; 6, 5; 30, 4; 4, 30; 5, 1; 1, 5]'
%!     X = random_array (sz', type{1});
%!     for A = {X, X(:, 1) * X(1, :)}
%!       assert_near_host (@svd, A, 100);
%!       for option = {{}, {0}, {"econ"}}
%!         [U, S, V] = without_fallback (@svd, gpuArray (A{1}), option{1}{:});
%!         [~, S0, ~] = svd (A{1}, option{1}{:});
%!         assert_rounds_to (S, S0);
%!         assert_orthonormal (U);
%!         assert_orthonormal (V);
%!         assert_rounds_to (U * S * V', A{1});
%!       endfor
%!     endfor
%!   endfor
%! endfor
%! assert_near_host (@svd, {zeros(7, 3)}, 0);

%!test # svd at the size where a GPU changes method
%! seed_random (5);
%! X = randn (270, 256);
%! Z = random_array ([256, 256], "complex single");
%! for given = {X, {}; X, {0}; X(:, 1:9) * X(1:9, :), {0}; Z, {}}'
%!   [U, S, V] = without_fallback (@svd, gpuArray (given{1}), given{2}{:});
%!   assert_orthonormal (U);
%!   assert_orthonormal (V);
%!   assert_rounds_to (U * S * V', given{1});
%! endfor

%!test # eig of Hermitian matrices
%! seed_random (6);
%! for type = float_types ()
%!   for n = [1, 5, 40]
%!     A = random_array ([n, n], type{1});
%!     A += A';
%!     assert_near_host (@eig, {A}, 200);
%!     assert_near_host (@(a) full (eig (a, "matrix")), {A}, 200);
%!     [V, D] = without_fallback (@eig, gpuArray (A));
%!     assert_orthonormal (V);
%!     assert_rounds_to (V * D * V', A);
%!     [~, d] = without_fallback (@eig, gpuArray (A), "vector");
%!     assert (full (diag (d)), D);
%!   endfor
%! endfor

%!test # the 2-norm
%! seed_random (7);
%! for type = float_types ()
%!   assert_near_host (@norm, {random_array([9, 4], type{1})}, 50);
%!   assert_near_host (@(a) norm (a, 2), {random_array([3, 4], type{1})}, 50);
%! endfor

%!test # matrices whose squares are out of range
%! assert_near_host (@eig, {1e200 * [2, 1; 1, 2]}, 20);
%! assert_near_host (@svd, {1e-200 * magic(3)}, 20);
%! assert_near_host (@svd, {single(1e30 * magic(3))}, 20);

%!test # lu of a singular matrix, on the device if its library goes on past a zero
%! if (using_cuda ())
%!   allow_fallback ();
%! endif
%! for A = {ones(3), [0, 1, 2; 0, 3, 4; 0, 5, 7], zeros(2, 3)}
%!   [L, U, P] = lu (gpuArray (A{1}));
%!   assert_rounds_to (gather (L) * gather (U), gather (P) * A{1});
%! endfor

%!test # other spellings of options
%! assert_near_host (@(a) chol (a, "Lower"), {[2, 1; 1, 1]}, 4);
%! assert_near_host (@(a) full (nthargout (2, 3, @svd, a, 1)), {magic(3)(:, 1:2)}, 20);

%!test # inverses from Cholesky factors
%! seed_random (8);
%! for type = {"double", "complex single"}
%!   X = conditioned_matrix (9, 9, 3, type{1});
%!   assert_near_host (@cholinv, {X' * X}, 200);
%!   assert_near_host (@chol2inv, {chol(X' * X) + tril(X, -1)}, 200);
%! endfor

%!test # what the libraries cannot be trusted with is left to the host
%! assert_left_to_host (@svd, {zeros(0, 3)});
%! assert_left_to_host (@lu, {[1, Inf; 2, 3]});
%! assert_left_to_host (@qr, {[1, NaN; 2, 3]});
%! assert_left_to_host (@norm, {[1, NaN; 2, 3]});
%!error <Inf or NaN>
%! allow_fallback ();
%! svd (gpuArray ([1, NaN; 2, 3]));
%!error <Inf or NaN>
%! allow_fallback ();
%! eig (gpuArray ([Inf, 1; 1, 1]));

%!test # qr (A, B) has the R of qr (A)
%! a = gpuArray ([1, 2; 3, 4; 5, 7]);
%! b = [1, 2i; 2, 0; 3, 1];
%! for option = {{}, {0}, {"econ"}}
%!   [q, r] = qr (a, option{1}{:});
%!   fallbacks = __gpu_counts__ ().fallbacks;
%!   [c, same] = qr (a, b, option{1}{:});
%!   assert (__gpu_counts__ ().fallbacks, fallbacks);
%!   assert (gather (same), gather (r));
%!   assert (gather (c), gather (q)' * b, 1e-14);
%! endfor

%!test # no singular value is minus zero
%! for a = {-0, single(-0), -zeros(3, 2), [1, 0; 0, -0]}
%!   [~, s] = svd (gpuArray (a{1}));
%!   assert (! any (signbit (gather ([svd(gpuArray (a{1})); s(:)]))));
%! endfor

%!testif ; ! using_cuda () && isempty (getenv ("LD_PRELOAD"))
%! ## Complex matrices with unmapped memory after them, in OpenBLAS's own kernels.
%! check_child (0, "unset OPENBLAS_CORETYPE; MALLOC_MMAP_THRESHOLD_=4096",
%!              "rand ('state', 1);",
%!              "for k = 1:150",
%!              "  shape = [90, 70] + randi (20, 1, 2);",
%!              "  g = gpuArray (complex (rand (shape), rand (shape)));",
%!              "  s = svd (g);",
%!              "  assert (gather (norm (s)), gather (norm (g, 'fro')), -1e-12);",
%!              "  holes{mod (k, 7) + 1} = rand (randi (300));",
%!              "endfor");

%!test # cholupdate
%! seed_random (1);
%! for type = float_types ()
%!   for n = [1, 9]
%!     B = random_array ([30, n], type{1});
%!     R = chol (B' * B);
%!     assert_near_host (@cholupdate, {R, B(1, :)'}, 20);
%!     assert_near_host (@(R, x) cholupdate (R, x, "-"), {R, B(1, :)'}, 20, 2);
%!   endfor
%! endfor
%! assert_like_host (@cholupdate, {eye(2), [2; 0], "-"});
%! assert_left_to_host (@cholupdate, {[1, 1; 0, 0], [1; 2]});
