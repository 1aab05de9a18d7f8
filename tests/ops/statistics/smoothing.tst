## smoothdata, against one window at a time.

%!function y = by_windows (x, method, reach, degree)
%!  n = numel (x);
%!  y = x;
%!  for k = 1:n
%!    near = max (k - reach(1), 1):min (k + reach(2), n);
%!    if (degree > 0)
%!      near = min (near(1), n - sum (reach)) + (0:sum (reach));
%!    endif
%!    d = near(:) - k;
%!    switch (method)
%!      case "gaussian"
%!        w = exp (-(5 * d / (sum (reach) + 1)) .^ 2 / 2);
%!      case {"lowess", "loess"}
%!        w = (1 - abs (d / max (abs (d))) .^ 3) .^ 3;
%!      otherwise
%!        w = 1 + 0 * d;
%!    endswitch
%!    known = ! isnan (x(near));
%!    root = sqrt (w(known));
%!    powers = (d(known) / sum (reach)) .^ (0:degree);
%!    y(k) = ((root .* powers) \ (root .* x(near(known))))(1);
%!  endfor
%!endfunction

%!test # means and fits, in every type, with and without a gap
%! seed_random (1);
%! for type = float_types ()
%!   x = random_array ([20, 2], type{1});
%!   gapped = x;
%!   gapped(9, 2) = NaN;
%!   for form = {"movmean", 0, {}; "gaussian", 0, {}; "lowess", 1, {}
%!               "loess", 2, {}; "sgolay", 2, {}; "sgolay", 4, {"Degree", 4}}'
%!     [method, degree, options] = form{:};
%!     for given = {x, 8, [4, 3]; gapped, [2, 5], [2, 5]}'
%!       y = on_both (@smoothdata, 1, given{1}, method, given{2}, options{:});
%!       expected = by_windows (double (given{1}(:, 2)), method, given{3},
%!                              degree);
%!       assert_close (y(:, 2), cast (expected, class (x)),
%!                     200 * eps (class (x)));
%!     endfor
%!   endfor
%! endfor

%!test # NaN spreads on request, and a window of NaN stays so
%! x = [1, 2, 3, NaN, 5, 6, 7, 8];
%! for method = {"movmean", "movmedian", "gaussian", "sgolay"}
%!   y = on_both (@smoothdata, 1, x, method{1}, 3, "includenan");
%!   assert (find (isnan (y)), 3:5);
%!   assert (on_both (@smoothdata, 1, x, method{1}, 1), x);
%! endfor

%!test # the robust fits ignore a spike
%! for form = {"rlowess", 1; "rloess", 2}'
%!   clean = spiked = linspace (1, 2, 40) .^ form{2};
%!   spiked(17) = 50;
%!   assert (on_both (@smoothdata, 1, spiked, form{1}, 15), clean, 1e-6);
%! endfor
%! assert (on_both (@smoothdata, 1, zeros (1, 9), "rloess", 5), zeros (1, 9));

%!test # the automatic window follows the data and the factor
%! seed_random (2);
%! wave = @(period) gpuArray (sin (2 * pi * (1:600) / period)
%!                            + randn (1, 600) / 9);
%! window = @(varargin) nthargout (2, @smoothdata, varargin{:});
%! assert ([window(wave (20)), window(wave (100))], [9, 44], -0.2);
%! assert (window (wave (20), "SmoothingFactor", 0), 1);
%! assert (window (wave (20), "gaussian", "SmoothingFactor", 1), 532, -0.01);
%! x = wave (50);
%! assert_same (gather (smoothdata (x)),
%!              gather (smoothdata (x, "movmean", window (x))));

%!test # dimensions, integers, long windows and trivial sizes
%! x = reshape (uint8 (mod (7 * (1:30), 11)), 2, 5, 3);
%! y = on_both (@smoothdata, 1, x, 2, "loess", 99);
%! assert (y(2, :, 3), smoothdata (double (x(2, :, 3)), "loess", 5), 1e-13);
%! for method = {"movmean", "gaussian", "rloess"}
%!   assert (on_both (@smoothdata, 1, zeros (0, 3), method{1}), zeros (0, 3));
%!   assert (on_both (@smoothdata, 1, 1:3, 5, method{1}, 4), 1:3);
%!   assert (on_both (@smoothdata, 1, [2, 2, 2], method{1}), [2, 2, 2]);
%! endfor

%!test # bad input
%! assert_invalid (@smoothdata, {}, {"abc", {1}, speye(2)}, "X must");
%! assert_invalid (@smoothdata, {1:5}, {"spline"}, "METHOD");
%! assert_invalid (@smoothdata, {1:5, "loess"}, {0, 1:3, 2.5}, "window");
%! assert_invalid (@smoothdata, {1:5, "sgolay", 3, "Degree"}, {3, -1},
%!                 "Degree");
%! assert_invalid (@smoothdata, {1:5, "SmoothingFactor"}, {2, "a"}, "0 to 1");
%! assert_invalid (@smoothdata, {1:5, "loess", 3, "SmoothingFactor"}, {1},
%!                 "both");
%! assert_invalid (@smoothdata, {1:5, "SamplePoints"}, {1:5}, "an option must");
