## Matrix products and powers, against the host.

%!test # every shape, with each factor as it is, transposed and conjugated
%! seed_random (1);
%! for type = float_types ()
%!   for sz = [5, 4, 3; 5, 4, 1; 1, 4, 3; 1, 6, 1; 4, 1, 3; 33, 70, 17]'
%!     A = random_array (sz(1:2)', type{1});
%!     B = random_array (sz(2:3)', type{1});
%!     assert_near_host (@(a, b) a * b, {A, B}, 30);
%!     assert_near_host (@(a, b) a' * b, {A', B}, 30);
%!     assert_near_host (@(a, b) a.' * b, {A.', B}, 30, 1);
%!     assert_near_host (@(a, b) a * b', {A, B'}, 30, 1);
%!     assert_near_host (@(a, b) a * b.', {A, B.'}, 30);
%!     assert_near_host (@(a, b) a' * b', {A', B'}, 30, 2);
%!     assert_near_host (@(a, b) mtimes (a.', b'), {A.', B'}, 30);
%!     assert_near_host (@(a, b) conj (a) * conj (b), {A, B}, 30);
%!   endfor
%! endfor

%!test # mixed classes
%! seed_random (2);
%! types = [float_types(), {"logical"}];
%! for left = types
%!   for right = types
%!     A = random_array ([4, 6], left{1});
%!     assert_near_host (@mtimes, {A, random_array([6, 3], right{1})}, 30);
%!     assert_near_host (@(a, b) a' * b, {A, random_array([4, 1], right{1})}, ...
%!                       30);
%!   endfor
%! endfor

%!test # scalars, empty matrices, and results that turn out real
%! assert_near_host (@mtimes, {2, int8([1, 100; 3, 4])}, 0);
%! assert_near_host (@mtimes, {ones(2, 3, 2), single(3)}, 0);
%! assert_near_host (@mtimes, {zeros(3, 0), zeros(0, 2, "single")}, 0);
%! assert_near_host (@mtimes, {zeros(0, 3), 1i * ones(3, 2)}, 0);
%! assert_near_host (@mtimes, {1i * magic(3), 1i * magic(3)}, 0);
%! assert_near_host (@(x) x' * x, {[1 + 2i; 0.3 - 0.7i]}, 2);

## Integers and bad sizes are Octave's to handle.
%!test assert_like_host (@mtimes, {int16([1, 2; 3, 4]), int16([1; 2])});
%!test assert_like_host (@mtimes, {int8(2), int16([1; 2])});
%!error <nonconformant>
%! allow_fallback ();
%! gpuArray (ones (2, 3)) * ones (2, 3);
%!error <nonconformant>
%! allow_fallback ();
%! gpuArray (ones (2, 3))' * ones (3, 2);
%!error <not implemented>
%! allow_fallback ();
%! gpuArray (ones (2))' * {1, 2};

%!test # blocks, strides and expressions as factors
%! seed_random (3);
%! for type = {"double", "complex single"}
%!   A = random_array ([9, 9], type{1});
%!   for f = {@(a) a(2:5, 3:8) * a(1:6, 2:4), @(a) a(:, 2:4)' * a(:, 5), ...
%!            @(a) a(3, :) * a, @(a) a * a(3, :).', @(a) a * a(3, :)', ...
%!            @(a) a(1:2:9, :) * a(:, 9:-1:1), @(a) a(:, 1:2:9)' * a, ...
%!            @(a) a(:, 1:3)' * a(:, 1:4), @(a) (a + 1) * (a .* a)', ...
%!            @(a) a(2, :) * a(2:4, :)', @(a) -a * (a * 2)}
%!     assert_near_host (f{1}, {A}, 30);
%!   endfor
%! endfor

%!test # transposes, blocks and constant factors need no kernel of their own
%! for x = {magic(6), magic(6) + 1i}
%!   A = gpuArray (x{1});
%!   B = gpuArray (x{1}');
%!   plain = cost_of (@() A * B).kernels;
%!   assert (cost_of (@() A' * B).kernels, plain);
%!   assert (cost_of (@() mtimes (A.', B')).kernels, plain);
%!   assert (cost_of (@() 3 * A(:, 2:4) * B(2:4, :)).kernels, plain);
%! endfor

%!test # X'*X and X*X' are exactly Hermitian
%! seed_random (4);
%! for type = float_types ()
%!   X = gpuArray (random_array ([301, 37], type{1})) + 1;
%!   assert (ishermitian (gather (X' * X)));
%!   assert (ishermitian (gather (X * X')));
%!   assert_near_host (@(x) x' * x, {gather(X)}, 30);
%! endfor

%!test # factors and a term go into the product
%! seed_random (5);
%! for type = float_types ()
%!   args = {random_array([6, 5], type{1}), random_array([5, 4], type{1}), ...
%!           random_array([6, 4], type{1})};
%!   for f = {@(a, b, c) 2 * a * b + 3 * c, @(a, b, c) c - a * b, ...
%!            @(a, b, c) a * b - c, @(a, b, c) c - 0.5 * (a * b) * 3, ...
%!            @(a, b, c) (a * b + c) * 2 - c, @(a, b, c) a * b + a * b, ...
%!            @(a, b, c) a * b + c(:, 1), @(a, b, c) a * b + single (c), ...
%!            @(a, b, c) a * b(:, 1) - c(:, 1), @(a, b, c) 1i * a * b .* c}
%!     assert_near_host (f{1}, args, 30);
%!   endfor
%! endfor

%!test # and the result is the only array made
%! A = gpuArray (ones (300));
%! [~, ~] = __gpu_bytes_in_use__ ();
%! D = 2 * A * A + 3 * A;
%! assert (gather (D), 603 * ones (300));
%! [held, peak] = __gpu_bytes_in_use__ ();
%! assert (peak, held);

%!test # NaN and Inf spread through factors of zero
%! args = {[1, NaN; 2, 3], [1, 0; 0, 1], [1, 2; Inf, 4]};
%! for f = {@(a, b, c) 0 * a * b + c, @(a, b, c) 0 * (a * b) + c, ...
%!          @(a, b, c) a * b + 0 * c, @(a, b, c) Inf * (b * b) + c, ...
%!          @(a, b, c) NaN * b * b, @(a, b, c) (Inf * b) * c - c}
%!   assert_near_host (f{1}, args, 0);
%! endfor
%! assert_near_host (@(a) 1e-200 * a * a, {1e200 * magic(3)}, 4);

%!test # a product that is also held keeps its value, as do its operands
%! A = gpuArray (magic (4));
%! held = {A * A};
%! S = held{1} + A;
%! A(1) = 0;
%! assert (gather (S), magic (4) ^ 2 + magic (4));
%! assert (gather (held{1}), magic (4) ^ 2);

%!test # diagonal and permutation matrices do not spread NaN
%! X = [1, NaN, 3; 4, 5, Inf; 7, 8, 9];
%! P = eye (3)(:, [2, 3, 1]);
%! D = diag ([2, 0, 4]);
%! for args = {D, X; single(D), single(X); P, X; P', single(X); P, X > 4;
%!             diag([1i, 2, 4]), single(magic(3))}'
%!   for f = {@(m, x) m * x, @(m, x) x * m, @(m, x) m' * x, @(m, x) m \ x, ...
%!            @(m, x) x / m}
%!     assert_near_host (f{1}, args', 2, 2);
%!   endfor
%! endfor
%! for D = {2 * eye(2, 3), 2 * eye(5, 3)}
%!   assert_near_host (@(d, x) d * x, [D, {X}], 0, 2);
%!   assert_near_host (@(d, x) x * d', [D, {X}], 0, 2);
%!   assert_near_host (@(d, x) d' \ x, [D, {X}], 0, 2);
%!   ## Octave's own X / D writes out of bounds when D is tall.
%!   assert (gather (gpuArray (X) / D{1}), (D{1}' \ X')');
%! endfor

%!test # powers
%! seed_random (6);
%! for type = float_types ()
%!   A = conditioned_matrix (6, 6, 2, type{1});
%!   for p = [1, 2, 3, 6, 13, -1, -3]
%!     assert_near_host (@mpower, {A, p}, 200, 1);
%!   endfor
%!   assert_near_host (@(a) full (a ^ 0), {A}, 0);
%! endfor
%! assert_near_host (@mpower, {-8, 1 / 3}, 4);
%! assert_near_host (@mpower, {[2, 1; 1, 2], 0.5}, 20);
%!error <square>
%! allow_fallback ();
%! gpuArray (ones (2, 3)) ^ 2;

%!test # pagemtimes in every form, on both sides of the change to BLAS
%! seed_random (7);
%! forms = {"none", @(x) x; "transpose", @transpose; "ctranspose", @ctranspose};
%! for type = {"single", "complex double"}
%!   for sz = [3, 4, 2; 20, 17, 18; 1, 300, 1; 20, 30, 1; 1, 30, 20]'
%!     A = random_array ([sz(1:2)', 3], type{1});
%!     B = random_array ([sz(2:3)', 1, 2], type{1});
%!     expected = each_page (@mtimes, A, B);
%!     for left = forms'
%!       for right = forms'
%!         C = on_device (@pagemtimes, find (rand (1, 3) < [0.5, 0, 0.5]), ...
%!                        each_page (left{2}, A), left{1}, ...
%!                        each_page (right{2}, B), right{1});
%!         assert_close (C, expected, 20 * sz(2) * eps (class (A)));
%!       endfor
%!     endfor
%!   endfor
%! endfor
%!error <TRANSPB must be> pagemtimes (1, "none", 1, "flip")
%!error <Invalid call to pagemtimes> pagemtimes (1, "none", 1)

%!test # transposes of pages
%! X = complex (reshape (1:24, 2, 3, 4), 1);
%! assert_near_host (@pagetranspose, {X}, 0);
%! assert_near_host (@pagectranspose, {X}, 0);
%! assert (pagectranspose (X), conj (permute (X, [2, 1, 3])));

%!test # inner products with a few columns
%! seed_random (1);
%! [A, B, C] = deal (rand (150, 130, "single"), rand (150, 7, "single"), ...
%!                   rand (130, 7, "single"));
%! product = gpuArray (A)' * gpuArray (B);
%! assert_close (gather (product), A' * B, 30);
%! assert_close (gather (C - 0.5 * product), C - 0.5 * (A' * B), 30);

%!test # small results in single precision, of every tile and layout
%! seed_random (2);
%! for sz = [37, 257, 500, 3, 70; 19, 130, 250, 2, 33; 801, 130, 300, 90001, 5003]
%!   A = single (randi ([-9, 9], sz(1), sz(3)));
%!   B = single (randi ([-9, 9], sz(3), sz(2)));
%!   assert_like_host (@(A, B) A * B, {A, B});
%!   assert_like_host (@(A, B) A' * B, {A', B});
%!   assert_like_host (@(A, B) A * B', {A, B'});
%! endfor
%! assert_like_host (@(A, B) A(2:end, end:-1:1) * (2 * B(:, 2:2:end)), {A, B});
%! assert_like_host (@(A, B) max (A, 0) * (B + B(:, 1)), {A, B});
%! assert_like_host (@(k, B) single (k == 1:60)' * B, {randi(60, 5003, 1), B});
%! assert_like_host (@(A, B, C) C - 0.5 * (A * B), {A, B, A(:, 1:33)});
%! [a, b] = deal (A(:, 1:900), B(1:900, :));
%! assert_like_host (@(a, b, C) 4 * a * b - C(end:-1:1, :), {a, b, a(:, 1:33)});
%! assert_like_host (@(a, b) a' * b, {A(1:11, 1:301), A(1:11, 1:299)});
%! [A(end), B(1)] = deal (Inf, NaN);
%! assert_like_host (@mtimes, {A, B});
%! X = gpuArray (rand (3000, 40, "single"));
%! assert (issymmetric (gather (X' * X)));
