## Reductions of gpuArrays, against the same calls on the host.

%!shared types, empties
%! types = [float_types(), integer_types(), {"logical"}];
%! empties = {[0, 0], [0, 3], [3, 0], [1, 0], [0, 1], [0, 0, 2], [2, 0, 3]};

%!test # every class
%! seed_random (1);
%! for type = types
%!   x = whole_numbers ([5, 4], type{1});
%!   for f = {@sum, @prod, @sumsq, @any, @all, @nnz, @(x) sum (x, "double")}
%!     assert_like_host (f{1}, {x});
%!   endfor
%!   assert_like_host (@min, {x}, 0, 1, 2);
%!   assert_like_host (@max, {x}, 0, 1, 2);
%!   assert_like_host (@dot, {x, flipud(x)});
%! endfor

%!test # every dimension, and sizes that take several blocks
%! seed_random (2);
%! for sz = {[1, 1], [1, 70], [70001, 1], [3, 5000], [5000, 3], [33, 65, 9]}
%!   x = whole_numbers (sz{1}, "double");
%!   for dim = {{}, {1}, {2}, {3}, {12}}
%!     assert_like_host (@sum, [{x}, dim{1}], 0, 1);
%!     assert_like_host (@any, [{x > 3}, dim{1}], 0, 1);
%!     assert_like_host (@dot, [{x, -x}, dim{1}], 0, [1, 2]);
%!   endfor
%!   for dim = 1:3
%!     assert_like_host (@max, {x, [], dim}, 0, 1, 2);
%!   endfor
%! endfor

%!test # empty arrays
%! self_dot = @(x, varargin) dot (x, x, varargin{:});
%! for sz = empties
%!   for x = {zeros(sz{1}), zeros(sz{1}, "int8")}
%!     for f = {@sum, @prod, @sumsq, @any, @all, self_dot}
%!       for dim = {{}, {1}, {2}, {3}}
%!         assert_like_host (f{1}, [x, dim{1}], 0, 1);
%!       endfor
%!     endfor
%!     for rest = {{}, {[], 1}, {[], 2}, {[], 3}}
%!       assert_like_host (@min, [x, rest{1}], 0, 1, 2);
%!     endfor
%!     assert_like_host (@nnz, x);
%!   endfor
%! endfor
%! assert_like_host (@norm, {zeros(0, 3)});

%!test # NaN, Inf and -0
%! x = [NaN, NaN, 0, -0, Inf, -Inf, NaN; NaN, 1, -0, 0, -Inf, NaN, -Inf];
%! for f = {@sum, @prod, @any, @all, @nnz, @sumsq}
%!   assert_like_host (f{1}, {x});
%! endfor
%! for f = {@min, @max}
%!   assert_like_host (f{1}, {x}, 0, 1, 2);
%!   assert_like_host (f{1}, {single(x)}, 0, 1, 2);
%!   z = [NaN, NaN, 1i; 2i, NaN, -1; -2, NaN, 1];
%!   assert_like_host (f{1}, {z}, 0, 1, 2);
%!   assert_like_host (f{1}, {complex([-3, 2], 0) * 1}, 0, 1, 2);
%!   assert_like_host (f{1}, {intmax("int64") - int64([2, 0, 1, 2])}, 0, 1, 2);
%! endfor

%!test # native sums saturate in order
%! allow_fallback ();
%! native = @(x) sum (x, "native");
%! assert_like_host (native, {uint8([200, 1; 100, 2])});
%! assert_like_host (native, {int16([200, -1; -100, -2])});
%! assert_like_host (native, {[true, false; true, false]});
%! assert_like_host (@(x) prod (x, "native"), {[true, false; true, true]});
%! for x = {int8([127, 1, -5]), int64(2)^60 + int64([1, 2]), intmax("uint64")}
%!   assert_same (gather (native (gpuArray (x{1}))), native (x{1}));
%! endfor
%! assert_same (gather (prod (gpuArray (int8 ([100, 2, -1])), "native")),
%!              int8 (-127));

%!test # a zero factor, before others whose product overflows
%! allow_fallback ();  # the host takes the factors in order
%! assert_same (gather (prod (gpuArray (0:100000))), 0);

%!test # factors that overflow or underflow only when taken out of order
%! allow_fallback ();  # the host takes the factors in order
%! for power = [31, -31]
%!   for copies = [1, 10, 100]
%!     x = repmat (2 .^ [power, repmat(-power / 31, 1, 31)], copies, 200).'(:);
%!     assert_same (gather (prod (gpuArray (x))), 1);
%!   endfor
%! endfor
%! assert_like_host (@prod, {repmat([2, 0.5, 0], 1200, 1)});

%!test # MATLAB's options
%! seed_random (3);
%! x = whole_numbers ([4, 5, 6], "double");
%! g = gpuArray (x);
%! assert_same (gather (sum (g, "all")), sum (x(:)));
%! assert_same (gather (sum (g, [3, 1])), sum (sum (x, 1), 3));
%! assert_same (gather (any (g > 3, "all")), any (x(:) > 3));
%! assert_same (gather (all (g, [1, 2])), all (all (x)));
%! assert_same (gather (sum (gpuArray ([]), "all")), 0);
%! [m, i] = max (g, [], "all");
%! assert_same (gather (m), max (x(:)));
%! assert_same (gather (i), find (x == max (x(:)), 1));
%! [m, i] = min (g, [], [1, 3], "linear");
%! assert_same (gather (m), min (min (x), [], 3));
%! assert_same (x(gather (i)), gather (m));
%! [~, columns_found, ~] = ind2sub (size (x), gather (i));
%! assert (columns_found, 1:5);
%! assert_close (gather (var (g, 0, "all")), var (x(:)), 128 * eps);
%! assert_invalid (@sum, {g}, {[1, 1], [0, 1], [1, 2.5]}, "distinct");
%! assert_invalid (@sum, {gpuArray(int8 ([127, 1; 1, -9])), [1, 2]},
%!                 {"native"}, "single DIM");

%!test # "omitnan" and "includenan"
%! g = gpuArray ([1, NaN, NaN; 3, 5, NaN; 8, NaN, NaN]);
%! assert_same (gather (sum (g, "omitnan")), [12, 5, 0]);
%! assert_same (gather (sum (g, "includenan")), [12, NaN, NaN]);
%! assert_same (gather (prod (g, 2, "omitnan")), [1; 15; 8]);
%! assert_same (gather (mean (g, "omitnan")), [4, 5, NaN]);
%! assert_same (gather (var (g, "omitnan")), [13, 0, NaN]);
%! [m, i] = max (g, [], 1, "includenan");
%! assert_same (gather (m), [8, NaN, NaN]);
%! assert_same (gather (i), [3, 1, 1]);

%!test # bad calls get Octave's errors
%! x = magic (3);
%! for f = {@sum, @any, @mean, @(x, d) max (x, [], d), @(x, d) var (x, 0, d)}
%!   assert_like_host (f{1}, {x, -1}, 0, 1);
%! endfor
%! assert_like_host (@sum, {x, "other"});
%! assert_like_host (@dot, {x, 1:3});
%! assert_like_host (@norm, {int8(x)});
%! assert_like_host (@norm, {ones(2, 2, 2)});
%! assert_like_host (@norm, {x, "other"});
%! assert_like_host (@vecnorm, {x, -1}, 0, 1);

%!test # mean
%! seed_random (4);
%! for type = types
%!   x = whole_numbers ([6, 5], type{1});
%!   for options = {{}, {2}, {[], "ALL"}, {"double"}, {"native"}, ...
%!                  {"Weights", 1:6}}
%!     expected = gpu_mean (x, options{1}{:});
%!     assert_same (gather (mean (gpuArray (x), options{1}{:})), expected);
%!     pending = permute (gpuArray (x.'), [2, 1]);
%!     assert_close (gather (mean (pending, options{1}{:})), expected, eps);
%!   endfor
%! endfor
%! assert_same (gather (mean (gpuArray (single ([3e38, 3e38])) + 1)),
%!              single (3e38));

%!test # var and std
%! allow_fallback ();
%! seed_random (5);
%! for type = float_types ()
%!   x = random_array ([40, 7, 3], type{1});
%!   for rest = {{}, {1}, {0, 2}, {[], 3}, {1, 4}}
%!     assert_like_host (@var, [{x}, rest{1}], 32, 1);
%!   endfor
%!   assert_like_host (@std, {x}, 32);
%! endfor
%! assert_like_host (@var, {[1, Inf, NaN], 0, 1}, 0, 1);
%! assert_same (gather (var (gpuArray (1e9 + [4, 7, 13, 16]))), 30);
%! assert_same (gather (var (gpuArray (single (1e7 + [4, 7, 13, 16])))),
%!              single (30));
%! assert_same (gather (var (gpuArray (zeros (0, 3)))), var (zeros (0, 3)));

%!test # norms
%! seed_random (6);
%! for type = float_types ()
%!   x = 3 * random_array ([50, 1], type{1});
%!   for p = {2, 1, Inf, -Inf, 0, 3, 0.5, "fro", "inf"}
%!     assert_like_host (@norm, {x, p{1}}, 16, 1);
%!   endfor
%!   A = 3 * random_array ([9, 12], type{1});
%!   for p = {{1}, {Inf}, {"fro"}, {"rows"}, {1, "columns"}}
%!     assert_like_host (@norm, [{A}, p{1}], 16, 1);
%!   endfor
%!   for rest = {{}, {1}, {Inf, 2}, {3, 2}, {2, 3}}
%!     assert_like_host (@vecnorm, [{A}, rest{1}], 16, 1);
%!   endfor
%! endfor

%!test # norms of any magnitude, and of special values
%! seed_random (7);
%! x = randn (100, 1);
%! for p = [2, 3, Inf]
%!   for scale = 10 .^ [-300, -200, -160, -20, 0.5, 20, 160, 200, 306]
%!     assert_like_host (@norm, {scale * x, p}, 16, 1);
%!   endfor
%!   for v = {[0, 0], [1, NaN], [Inf, 1], [Inf, NaN], [realmax, 1e-300], [9, 0]}
%!     assert_like_host (@norm, {v{1}, p}, 2, 1);
%!   endfor
%! endfor
%! assert_like_host (@norm, {single([3e37, 4e37])}, 2);
%! assert_like_host (@norm, {single([3e-37, 4e-37])}, 2);
%! assert_like_host (@norm, {[3e200i, 4e200]}, 2);
%! assert_like_host (@norm, {[5e-324, 0], Inf}, 0, 1);
%! assert_like_host (@norm, {[1, NaN], -Inf}, 0, 1);
%! assert_like_host (@norm, {[NaN, 1; 2, 3], 1}, 0, 1);
%! assert_like_host (@norm, {[1, NaN; 2, 3], 1}, 0, 1);

%!test # 2-norms are exact from the least subnormal number to the largest
%! scale = 2 .^ (-1074:1021);
%! x = [3; 4] .* scale;
%! assert (gather (vecnorm (gpuArray (x))), 5 * scale);
%! assert (gather (vecnorm (gpuArray (x.'), 2, 2)), 5 * scale.');
%! assert (gather (vecnorm (gpuArray ((3 + 4i) * scale), 2, 1)), 5 * scale);
%! ## Long enough to be shared between blocks.
%! scale = 2 .^ [-1074, -1030, -451, 0, 451, 1014];
%! x = gpuArray (ones (2^16, 1) .* scale);
%! assert (gather (vecnorm (x)), 256 * scale);
%! assert (gather (vecnorm (gpuArray (gather (x).'), 2, 2)), 256 * scale.');
%! assert (gather (norm (x(:, 1) * (3 + 4i))), 1280 * scale(1));

%!test # isequal
%! allow_fallback ();
%! x = [1, 2; 3, 4];
%! for y = {x, single(x), int8(x), x', x(:), x + [0, 0; 0, 1i], x > 0, []}
%!   assert_like_host (@isequal, {x, y{1}});
%!   assert_like_host (@isequal, {x, x, y{1}}, 0, 2);
%! endfor
%! assert_like_host (@isequal, {[1, NaN], [1, NaN]});
%! assert_like_host (@isequal, {[], []});
%! assert_like_host (@isequal, {int64(2)^53 + [1, 1], 2^53 + [0, 0]});
%! assert (class (isequal (gpuArray (x), x)), "logical");
%! assert (gather (isequal (gpuArray ([97, 98]), "ab")));

%!test # one pass over the operands, and no waiting
%! a = gpuArray (rand (30, 20));
%! b = gpuArray (rand (30, 20));
%! for f = {@() sum (abs (a - b)(:)), @() dot (a - b, b), @() nnz (a > b), ...
%!          @() max (a .* b), @() any (a > b, 2), @() sumsq (a - b), ...
%!          @() norm (a - b, "fro")}
%!   cost = cost_of (f{1});
%!   assert ([cost.kernels, cost.downloads], [1, 0]);
%! endfor
%! ## The second kernel only finishes the results.
%! for f = {@() mean (a > b), @() all (a > b), ...
%!          @() norm ((a - b)(:), Inf), @() mean (single (a) .^ 2)}
%!   cost = cost_of (f{1});
%!   assert ([cost.kernels, cost.downloads], [2, 0]);
%! endfor

%!test # the variance of long lines, which is found in one pass
%! seed_random (40);
%! n = 4000;
%! lines = [randn(n, 1), 1e9 + randn(n, 1), (1:n)', [1e6; zeros(n - 1, 1)], ...
%!          [ones(125, 1); zeros(n - 125, 1)], 1e200 * randn(n, 1), ...
%!          [ones(n - 1, 1); Inf], [NaN; ones(n - 1, 1)], 3 * ones(n, 1)];
%! centred = lines - sum (lines, "extra") / n;
%! expected = sum (centred .^ 2, "extra") / (n - 1);
%! expected(6) = Inf;
%! assert (gather (var (gpuArray (lines))), expected, -1e-13);
%! assert (gather (var (gpuArray (lines'), 0, 2)), expected', -1e-13);
%! assert (gather (var (gpuArray (0.1 * ones (n, 1)))), 0);

%!test # rms, with or without the signal package
%! x = [3, 1i; 4, NaN];
%! of = @(x, varargin) without_fallback (@rms, gpuArray (x), varargin{:});
%! assert (of (x), [sqrt(12.5), NaN], 1e-15);
%! assert (of (single (x), 2, "omitnan"), single ([sqrt(5); 4]), 1e-6);
%! assert (of (int8 ([100, 100; 100, 100]), "all"), 100);
%! assert (of ([]), NaN);

%!test # isequal looks into cells, structs and objects without gathering
%! g = gpuArray ([1, NaN]);
%! holders = {@(x) {1, {x}}, @(x) struct ("a", x), @(x) struct ("a", {x, 2})};
%! for wrap = holders
%!   assert (isequal (wrap{1} (g(1)), wrap{1} (1)), true);
%!   assert (isequal (wrap{1} (g), wrap{1} (g)), false);
%!   assert (isequaln (wrap{1} (g), wrap{1} (g)), true);
%! endfor
%! for other = {{1}, struct("a", 1), @sin}
%!   assert (isequal (g(1), other{1}), false);
%! endfor
%! F = griddedInterpolant (gpuArray ([1, 4, 9]));
%! assert ([isequal(F, F), isequal(F, griddedInterpolant (gpuArray (1:3)))],
%!         [true, false]);

%!test # isequaln, and text in isequal
%! assert_like_host (@isequaln, {[1, NaN], [1, NaN], single([1, NaN])});
%! assert_like_host (@isequaln, {[1, NaN], [NaN, 1]});
%! assert_like_host (@isequal, {[97, 98], "ab"});

%!test # the checks of arguments pass on the device, or give Octave's error
%! for check = {"Finite", "Integer", "NonNan", "Nonempty", "Nonnegative", ...
%!              "Nonzero", "Numeric", "NumericOrLogical", "Positive", "Real"}
%!   feval (["mustBe", check{1}], gpuArray ([1, 2]));
%! endfor
%! mustBeNegative (gpuArray (-1));
%! mustBeNonpositive (gpuArray (0));
%! allow_fallback ();
%! message = error_of (@() mustBeFinite (gpuArray (Inf))).message;
%! assert (regexp (message, "must be finite", "once") > 0);
