## interp2, interp3, interpn and griddedInterpolant.

%!shared x, y, z, V, q
%! seed_random (1);
%! x = cumsum (0.5 + rand (1, 6));
%! y = cumsum (0.5 + rand (1, 5));
%! z = 1:4;
%! V = randn (5, 6, 4);
%! q = num2cell (round (24 * rand (7, 8, 3)) / 4, [1, 2])(:)';

%!test # interp2: its forms and methods
%! Z = V(:, :, 1);
%! [X, Y] = meshgrid (x, y);
%! forms = {{Z}, {Z, 2}, {Z, q{1:2}}, {X, Y, Z, q{1:2}}, {x, y, Z, 0:6, (0:4)'}, ...
%!          {fliplr(x), fliplr(y), Z, q{1:2}}, {single(Z), q{1:2}}, ...
%!          {Z, single(q{1}), q{2}}, {Z + 1i * V(:, :, 2), q{1:2}}};
%! for form = forms
%!   where = 1:numel (form{1});
%!   for rest = {{}, {"nearest"}, {"linear", 3}, {"pchip"}}
%!     assert_near_host (@interp2, [form{1}, rest{1}], 30, where);
%!   endfor
%! endfor
%! assert_like_host (@interp2, {x, y, Z, [2, NaN, 3], [2, 2, Inf], "linear", 0});
%! assert_near_host (@interp2, {Z, q{1:2}, "cubic"}, 30, 1);
%! for rest = {{"spline"}, {"spline", 0}}
%!   assert_near_host (@interp2, [{x, y, Z, 0:0.7:6, (0:4)'}, rest{1}], 300, 3);
%! endfor

%!test # interp3 and interpn
%! [X, Y, Z] = meshgrid (x, y, z);
%! W = randn (3, 4, 3, 2);
%! calls = {@interp3, {V}; @interp3, {V, q{:}}; @interp3, {X, Y, Z, V, q{:}};
%!          @interp3, {x, y, z, V, 1:4, 2:3, 1:3}; @interp3, {V, 1:4, 2, 2};
%!          @interpn, {V, 1}; @interpn, {single(V), q{:}};
%!          @interpn, {y, x, z, V * (1 + 2i), q{:}};
%!          @interpn, {V(:, :, 1), 1:0.5:3, 2:3}; @interpn, {W, q{:}, q{1} / 2}};
%! for k = 1:rows (calls)
%!   [f, args] = calls{k, :};
%!   for rest = {{}, {"nearest", 5}}
%!     assert_near_host (f, [args, rest{1}], 30, 1:numel (args));
%!   endfor
%! endfor
%! assert_near_host (@interpn, {y, x, z, V, 0:5, 1:0.7:4, 2:3, "spline"}, 300, 4);
%! assert_like_host (@interpn, {[1, NaN; 3, 4], [1, 2, 3], [1, 1.5, 1]});

%!test # scattered cubics, which Octave lacks, are exact for such polynomials
%! [a, b, c] = ndgrid (1:5, 1:6, 1:4);
%! p = cellfun (@(t) 1 + t / 2, q, "UniformOutput", false);
%! for pair = {"cubic", "spline"; 2, 3}
%!   f = @(a, b, c) (a .* c) .^ pair{2} - a .* b .^ pair{2};
%!   found = without_fallback (@interpn, gpuArray (f (a, b, c)), p{:}, pair{1});
%!   assert (found, f (p{:}), 1e-10);
%! endfor

%!test # Octave's errors
%! for args = {{V}, {1:3, 1:2, ones(3), 1, 1}, {ones(3), 1:2, 1:3}, ...
%!             {[1, 1, 2], 1:3, ones(3), 1, 1}, {ones(3), 1, 1, "next"}}
%!   assert_like_host (@interp2, args{1});
%! endfor
%! assert_like_host (@interp3, {ones(3), 1, 1});
%! assert_like_host (@interpn, {V, 1, 1});

%!test # griddedInterpolant in one dimension, on the host and on the device
%! v = V(1, :, 1);
%! for method = {"linear", "nearest", "previous", "next", "pchip", "spline"}
%!   F = griddedInterpolant (x, v, method{1});
%!   expected = interp1 (x, v, q{1}, method{1}, "extrap");
%!   assert (F (q{1}), expected, 1e-12);
%!   assert (isgpuarray (F (gpuArray (1))) && ! isgpuarray (F (1)));
%!   assert (F (NaN), NaN);
%! endfor
%! F = griddedInterpolant (x, gpuArray ([v; 2 * v]'), "linear", "nearest");
%! assert (gather (F ([-9, x(2), 99])), v([1, 2, end])' * [1, 2], 1e-14);

%!test # griddedInterpolant: grids, points and properties
%! [a, b, c] = ndgrid (y, x, z);
%! expected = interpn (y, x, z, V, q{:}, "linear", NaN);
%! for grid = {{a, b, c}, {{y, x, z}}}
%!   F = griddedInterpolant (grid{1}{:}, V, "linear", "none");
%!   assert (F (q{:}), expected, 1e-14);
%!   assert (F ([q{1}(:), q{2}(:), q{3}(:)]), expected(:), 1e-14);
%! endfor
%! assert (F ({y, x(1:2), z}), V(:, 1:2, :), 1e-14);
%! assert (F.GridVectors{2}, x);
%! F.Values = a + 2 * b;
%! F.ExtrapolationMethod = "linear";
%! assert (F (q{:}), q{1} + 2 * q{2}, 1e-12);
%! assert (griddedInterpolant (V, "cubic").Method, "cubic");
%! F = griddedInterpolant ({y, x}, V);
%! assert (F (y(2), x(3)), V(2, 3, :)(:)', 1e-14);

%!test # griddedInterpolant: mistakes
%! [a, b] = meshgrid (1:3);
%! F = griddedInterpolant (a);
%! for call = {@() griddedInterpolant(a, b, a), @() griddedInterpolant(1:2, a), ...
%!             @() griddedInterpolant(a, "next"), @() griddedInterpolant({}, a), ...
%!             @() griddedInterpolant(int8 (a)), @() F(1), @() F(1:2, 1:3), ...
%!             @() F(1i, 1), @() F("a", 1)}
%!   assert (error_of (call{1}).identifier, "gpu:invalid-input");
%! endfor
%!warning <evenly spaced> griddedInterpolant ([1, 2, 4], 1:3, "cubic");

%!test # griddedInterpolant: parts of properties, display, and saving
%! F = griddedInterpolant ([1, 4, 9]);
%! F.Values(end) = 6;
%! assert (F.Values(end - 1:end), [4, 6]);
%! assert (error_of (@() F.Bogus).identifier, "gpu:invalid-input");
%! assert (any (strfind (evalc ("F"), "1x3 values: linear")));
%! file = tempname ();
%! save ("-binary", file, "F");
%! loaded = load (file);
%! delete (file);
%! assert (loaded.F (2.5), 5);

%!test # points on, between and beyond the knots 1, 2, 3, ...
%! seed_random (1);
%! x = [-Inf, 0.5, 1, 1.25, 2, 4.5, 5 - 2^-20, 5, 5.5, 2^40, Inf, NaN];
%! [x, y] = meshgrid (x);
%! for type = {"single", "double"}
%!   [V, X, Y] = deal (rand (5, type{1}), cast (x, type{1}), cast (y, type{1}));
%!   assert_near_host (@(V, X, Y) interp2 (V, X, Y, "linear", -1), {V, X, Y}, 4);
%!   ## The host's interpn never returns from NaN.
%!   assert_near_host (@interpn, {V, X(1:11, 1:11), Y(1:11, 1:11)}, 4);
%!   assert_near_host (@(v, X) interp1 (v, X, "linear", "extrap"),
%!                     {V(:, 1), X(1, 2:9)}, 4);
%! endfor
