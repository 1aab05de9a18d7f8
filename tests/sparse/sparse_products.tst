## Sparse matrices on the device, against the host.

%!test # products from either side, in every form, with either on the host
%! seed_random (1);
%! for left = {"double", "complex double", "logical"}
%!   S = random_sparse (9, 7, 20, strrep (left{1}, "logical", "double"));
%!   if (strcmp (left{1}, "logical"))
%!     S = S > 0;
%!   endif
%!   for right = {"double", "complex double"}
%!     for k = [1, 11]
%!       x = random_array ([7, k], right{1});
%!       y = random_array ([9, k], right{1});
%!       for moved = {1, 2, 1:2}
%!         assert_near_host (@(s, x) s * x, {S, x}, 20, moved{1});
%!         assert_near_host (@(s, x) s * x', {S, x'}, 20, moved{1});
%!         assert_near_host (@(s, y) s' * y, {S, y}, 20, moved{1});
%!         assert_near_host (@(s, y) s.' * y, {S, y}, 20, moved{1});
%!         assert_near_host (@(s, y) y' * s, {S, y}, 20, moved{1});
%!         assert_near_host (@(s, x) x * s', {S, x.'}, 20, moved{1});
%!         assert_near_host (@(s, x) x * s.', {S, x.'}, 20, moved{1});
%!       endfor
%!     endfor
%!   endfor
%! endfor

%!test # no nonzeros, no columns, and NaN beside a zero
%! assert_near_host (@mtimes, {sparse(3, 2), [NaN; 1]}, 0);
%! assert_near_host (@mtimes, {speye(3), zeros(3, 0)}, 0);
%! assert_near_host (@mtimes, {speye(2), [NaN; 1]}, 0);
%!error <nonconformant>
%! allow_fallback ();
%! gpuArray (speye (3)) * ones (2, 1);

%!test # transposes, multiples and the full form
%! seed_random (2);
%! for S = {random_sparse(40, 23, 90, "double"), sparse([0, 1, 0]), ...
%!          random_sparse(5, 31, 12, "complex double"), speye(4, 6) > 0}
%!   for f = {@transpose, @ctranspose, @full, @(s) 3 * s, @(s) s * -0.5}
%!     assert_near_host (f{1}, S, 0);
%!   endfor
%! endfor
%! assert_near_host (@transpose, {sparse(3, 2)}, 0);

%!test # a long row or column among several right-hand sides
%! S = speye (300);
%! S(7, :) = 1:300;
%! X = reshape (mod (1:1500, 7), 300, 5);
%! assert_near_host (@(s, x) [s * x, s' * x], {S, X}, 0);

%!test # two sparse factors, with short columns and long ones
%! seed_random (3);
%! for count = [30, 700, 4000]
%!   A = round (40 * random_sparse (50, 70, count, "double"));
%!   B = round (40 * random_sparse (70, 45, count, "double"));
%!   assert_like_host (@mtimes, {A, B});
%!   assert_like_host (@mtimes, {A * (1 + 2i), B * 1i});
%! endfor
%! assert_like_host (@(a, b) a' * b, {A * 1i, A > 0}, 0, 2);
%! assert_like_host (@(a, b) a * b.', {B, B}, 0, 1);
%! assert_like_host (@mtimes, {sparse([1, 1; 0, 1]), sparse([1, 0; -1, 0])});
%! assert_like_host (@mtimes, {sparse([1i, 0; 0, 1i]), sparse([1i, 0; 0, 2i])});
%! assert_like_host (@mtimes, {sparse([0, 1; 0, 0]), sparse([0, 1; 0, 0])});
%! assert_like_host (@mtimes, {sparse(3, 0), sparse(0, 2)});
%! assert_like_host (@mtimes, {A, A});
%! assert_like_host (@(a) a ^ 5, {sparse([1, 2, 0; 0, 1, 0; 3, 0, -1])});

%!test # numbers, and diagonal and permutation matrices
%! S = sparse ([1, 0, 2; 0, 0, 3; 4, 5, 0]);
%! for f = {@(s) 0 * s, @(s) (s * 1e-200) * 1e-200, @(s) s * NaN, @(s) s / 4, ...
%!          @(s) 2i * s, @(s) 4 \ s, @(s) diag ([1, 0, 3]) * s, ...
%!          @(s) s * eye (3)(:, [2, 3, 1]), @(s) s(1, 3) * s, ...
%!          @(s) s(1, 3) * [1, 2], @(s) s(1, 3) * s(3, 1), @(s) 3 * s(1, 3)}
%!   assert_like_host (f{1}, {S});
%! endfor

%!test # single vectors and single matrices
%! S = sparse ([1, 0, 2; 0, 0, 3; 4, 5, 0]);
%! G = single (gpuArray (S));
%! assert ({underlyingType(G), issparse(G)}, {"single", true});
%! assert_same (gather (G), S);
%! for x = {[1; 2; 3], magic(3)(:, [1:3, 1:3]) + 1i}
%!   expected = single (S * x{1});
%!   assert_same (gather (gpuArray (S) * single (x{1})), expected);
%!   assert_same (gather (S * gpuArray (single (x{1}))), expected);
%!   assert_same (gather (G * x{1}), expected);
%! endfor
%! H = 1i * G * G' + G(:, [2, 1, 3]);
%! assert_same (gather (full (H)),
%!              single (full (1i * S * S' + S(:, [2, 1, 3]))));
%! assert (underlyingType (double (H)), "double");
%! file = tempname ();
%! unwind_protect
%!   save ("-binary", file, "H");
%!   assert_same (gather (full (load (file).H)), gather (full (H)));
%! unwind_protect_cleanup
%!   delete (file);
%! end_unwind_protect

%!test # triangular solves
%! seed_random (4);
%! for type = {"double", "complex double"}
%!   S = random_sparse (60, 60, 300, type{1});
%!   b = random_array ([60, 2], "double");
%!   for T = {tril(S), triu(S), diag(diag (S))}
%!     assert_near_host (@mldivide, {T{1}, b}, 20);
%!     assert_near_host (@(t, b) t' \ b, {T{1}, b(:, 1) * 1i}, 20, 2);
%!     assert_near_host (@mrdivide, {b', T{1}}, 20);
%!   endfor
%! endfor
%! ring = speye (2000) / 2 + circshift (speye (2000), 1);
%! assert_left_to_host (@mldivide, {ring, ones(2000, 1)});
%! chain = spdiags ([1, 2] .* ones (2000, 1), -1:0, 2000, 2000);
%! assert_left_to_host (@mldivide, {chain, ones(2000, 1)});

%!test # pcg ends as Octave's does, and waits twice in a step
%! n = 40;
%! A = spdiags ([-1, 2.5, -1] .* ones (n, 1), -1:1, n, n);
%! b = cos (1:n)';
%! for given = {{A, b}, {A, b, 1e-9, 100, [], [], b}, {A, b, [], 0}, ...
%!              {A - 3 * speye(n), b}, {A, 0 * b}}
%!   [expected{1:5}] = pcg (given{1}{:});
%!   [actual{1:5}] = pcg (gpuArray (given{1}{1}), given{1}{2:end});
%!   actual{1} = gather (actual{1});
%!   assert (actual, expected, 1e-9);
%! endfor
%! before = __gpu_counts__ ().downloads;
%! [~, ~, ~, steps] = pcg (gpuArray (A), b, 1e-14, 20);
%! assert (__gpu_counts__ ().downloads - before <= 2 * steps + 8);

%!test # a layout is made once, and goes with its matrix
%! x = gpuArray (ones (50, 1));
%! before = __gpu_bytes_in_use__ ();
%! S = gpuArray (speye (50) > 0);
%! gather (S * x + transpose (S) * x);
%! [held, ~] = __gpu_bytes_in_use__ ();
%! gather (S' * x);
%! gather (transpose (S) * x);
%! [~, peak] = __gpu_bytes_in_use__ ();
%! assert (peak - held, 8 * 50);
%! clear S ans;
%! assert (__gpu_bytes_in_use__ (), before);

%!test # a matrix on the host is sent once, and again when it has changed
%! S = speye (5);
%! x = gpuArray ((1:5)');
%! y = S * x;
%! before = __gpu_counts__ ().uploads;
%! y = S' * (S * y);
%! assert (__gpu_counts__ ().uploads, before);
%! S(1, 1) = 7;
%! assert (gather (S * x), [7; 2; 3; 4; 5]);
%! S *= 2;
%! assert (gather (S * x), [14; 4; 6; 8; 10]);
