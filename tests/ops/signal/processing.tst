## The functions that are built on filters and transforms.

## Single stays single, as in MATLAB.  The host widens some complex results.
%!function check (fcn, varargin)
%!  where = find (cellfun (@numel, varargin) > 9 & ! cellfun (@ischar, varargin));
%!  expected = cast (fcn (varargin{:}), class (varargin{where(1)}));
%!  actual = without_fallback (fcn, with_gpuarrays (varargin, where){:});
%!  assert (iscomplex (actual), iscomplex (expected));
%!  assert_close (actual, expected,
%!                100 * eps (class (expected)) * max (abs (expected(:))));
%!endfunction

%!function yes = has_signal_package ()
%!  yes = ! isempty (pkg ("list", "signal"));
%!endfunction

%!test # Octave's own files
%! seed_random (1);
%! for type = {"double", "complex single"}
%!   x = random_array ([40, 3], type{1});
%!   check (@fftfilt, [1, 0.5, 2], x);
%!   check (@fftfilt, x(1:12), x(:).', 16);
%!   check (@fftconv, x(1:12), x(1:30));
%!   ## The host may leave rounding errors as imaginary parts of a real signal.
%!   part = merge (isreal (x), @real, @(y) y);
%!   check (@(x) part (interpft (x, 64)), x);
%!   assert (isreal (gather (interpft (gpuArray (x), 64))), isreal (x));
%!   check (@interpft, x, 2, 2);
%!   check (@detrend, x);
%! endfor
%! x = randn (40, 3);
%! assert_like_host (@fftfilt, {1:3, magic(6)});
%! check (@unwrap, 9 * x);
%! check (@unwrap, 9 * x, 4, 2);
%! check (@detrend, x(:)', "constant");
%! assert_like_host (@deconv, {conv(1:50, [1, -1, 2]) + 1, [1, -1, 1]}, 0, [], 2);
%! assert_like_host (@deconv, {[2; 3; 5], [2, 1]}, 0, [], 2);

%!test # without the signal package
%! [r, lags] = xcorr (gpuArray ([1, 2, 3]), [1, 1i]);
%! assert (gather (r), [0, conv([1, 2, 3], [-1i, 1])], 1e-14);
%! assert (gather (lags), -2:2);
%! t = 2 * pi * (0:15)' / 16;
%! assert (gather (hilbert (gpuArray (cos (t)))), exp (1i * t), 1e-14);
%! ## A symmetric filter without delay leaves a ramp as it is.
%! assert (gather (filtfilt ([1, 1] / 2, 1, gpuArray (1:9))), 1:9, 1e-14);

%!testif ; has_signal_package ()
%! pkg load signal;
%! unwind_protect
%!   seed_random (2);
%!   for type = {"double", "complex single"}
%!     x = random_array ([30, 3], type{1});
%!     for scale = {"none", "biased", "unbiased", "coeff"}
%!       check (@xcorr, x, 4, scale{1});
%!       check (@xcorr, x(1:20), x(21:40)', 25, scale{1});
%!     endfor
%!     check (@xcorr, x(:, 1), x(1:11));
%!     check (@filtfilt, [1, 2, 1] / 4, [1, -0.5, 0.25], x);
%!     check (@filtfilt, [1, 2, 3], 1, x(:).');
%!   endfor
%!   x = randn (30, 3);
%!   check (@xcorr, x(:), "normalized");
%!   check (@xcorr, x(:)', 0);
%!   check (@hilbert, x);
%!   check (@hilbert, single (x(:)'), 33);
%!   check (@hilbert, x, [], 2);
%!   assert_like_host (@xcorr, {1:3, 1:4, "biased"});
%!   assert_like_host (@filtfilt, {1:3, 1, 1:4});
%! unwind_protect_cleanup
%!   pkg unload signal control;
%! end_unwind_protect

%!test # medfilt1 needs no package
%! x = gpuArray ([4, 1, NaN, 9, 2]);
%! assert (gather (medfilt1 (x)), [1, NaN, NaN, NaN, 2]);
%! assert (gather (medfilt1 (x, 3, "omitnan", "truncate")),
%!         [2.5, 2.5, 5, 5.5, 5.5]);

%!testif ; load_package ("signal") # medfilt1 and sosfilt
%! seed_random (1);
%! x = randn (12, 3);
%! for options = {{}, {4}, {5, "truncate"}, {2, [], 2}, {3, "wrap"}, {-1}}
%!   assert_like_host (@medfilt1, [{x}, options{1}], 2, 1);
%! endfor
%! sections = [1, 2, 1, 1, -0.5, 0.2; 2, 0, -1, 2, 0.3, 0.1];
%! assert_near_host (@sosfilt, {sections, x}, 30);
%! assert_near_host (@sosfilt, {sections, x(:)'}, 30, 2);
%! assert_like_host (@sosfilt, {sections(:, 1:5), x});

%!test # decibels
%! assert (on_device (@mag2db, 1, single ([100, 0, -1])),
%!         single ([40, -Inf, NaN]));
%! assert (on_device (@db2mag, 1, [40, -Inf]), [100, 0], -2 * eps);
