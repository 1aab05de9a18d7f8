## Functions of the image and signal packages that are array code, against the
## same calls on the host.

## Integers may round the other way.
%!function near (calls, x, ulps)
%!  for f = calls
%!    try
%!      expected = f{1} (x);
%!      actual = gather (without_fallback (f{1}, gpuArray (x)));
%!      tol = double (isinteger (expected));
%!      if (isfloat (expected))
%!        tol = ulps * eps (merge (isa (x, "single"), "single", "double")) ...
%!              * max ([1; abs(expected(isfinite (expected))(:))]);
%!      endif
%!      assert_close (actual, expected, tol);
%!    catch err;
%!      error ("%s of a %s: %s", func2str (f{1}), describe (x), err.message);
%!    end_try_catch
%!  endfor
%!endfunction

%!testif ; load_package ("image") # grey images
%! seed_random (1);
%! x = rand (12, 9);
%! for image = {x, single(x), uint8(255 * x)}
%!   near ({@mean2, @std2, @imcomplement, @stretchlim, @imhist, @wiener2, @stdfilt, ...
%!          @(x) immse(x, flipud (x)), @(x) psnr(x, flipud (x)), ...
%!          @(x) imabsdiff(x, flipud (x)), @(x) imlincomb(0.5, x, 0.25, x, 1), ...
%!          @(x) im2bw(x, 0.5), @(x) imcast(x, "uint16"), @(x) imcrop(x, [2, 3, 4, 5]), ...
%!          @(x) stdfilt(x, [1, 0, 1; 1, 1, 0], "replicate"), ...
%!          @(x) deconvwnr(x, ones (3) / 9, 0.1)}, image{1}, 200);
%! endfor
%! for image = {x, single(x)}
%!   near ({@imadjust, @(x) imadjust(x, [0.2; 0.8], [0.1; 0.9]), @imgradient, ...
%!          @(x) nthargout(2, @imgradientxy, x, "central"), @(x) psf2otf(x, [16, 11]), ...
%!          @(x) otf2psf(x + 1i, [4, 5]), @(x) normxcorr2(x(2:5, 3:6), x)(4:12, 4:9)},
%!         image{1}, 500);
%!   near ({@(x) corr2(x, flipud (x))}, image{1}, 200);
%! endfor
%! ## On Octave 9, the package's corr2 fails for integers on the host too.
%! if (compare_versions (version (), "9.0.0", "<"))
%!   near ({@(x) corr2(x, flipud (x))}, uint8 (255 * x), 200);
%! endif
%! near ({@histeq, @(x) imnoise(x, "gaussian", 0.1, 0)}, x, 20);

%!testif ; load_package ("image") # colours
%! seed_random (2);
%! x = rand (5, 4, 3);
%! for image = {x, single(x), uint8(255 * x)}
%!   near ({@rgb2hsv, @hsv2rgb, @rgb2ycbcr, @ycbcr2rgb}, image{1}, 100);
%! endfor

%!testif ; load_package ("image") # noise is drawn on the device
%! y = gather (imnoise (0.5 * ones (100, "gpuArray"), "gaussian", 0, 1e-4));
%! assert (std (y(:)), 0.01, 1e-3);

%!testif ; load_package ("image") # projections
%! seed_random (3);
%! for image = {rand(12, 9), rand(8, "single"), uint8(magic (5))}
%!   near ({@radon, @(x) radon(x, 33), @(x) nthargout(2, @radon, x, 1)}, image{1}, 200);
%! endfor
%! R = radon (rand (12), 1:20:180);
%! near ({@iradon, @(R) iradon(R, 1:20:180, "nearest", "none"), ...
%!        @(R) iradon(R, 20, "spline", "Hann", 0.5, 15), @(R) nthargout(2, @iradon, R)}, R, 500);
%! assert_like_host (@radon, {ones(2, 2, 2)});
%! assert_like_host (@iradon, {R, [1, 2]});

%!testif ; load_package ("signal") # signals
%! seed_random (4);
%! x = rand (40, 3);
%! for signal = {x, x(:, 1), x(2:end, 1)', single(x), complex(x, flipud (x))}
%!   near ({@dct, @idct, @dct2, @idct2, @czt, @(x) dct(x, 50), @rssq, @peak2rms, @db2pow, ...
%!          @(x) peak2peak(real (x)), @(x) pow2db(abs (x)), @(x) upsample(x, 3, 1), ...
%!          @(x) downsample(x, 3, 1), @(x) xcorr2(x, x(1:2)), @(x) sgolayfilt(x, 2, 5), ...
%!          @(x) cconv(x(1:7), x(3:9), 7), @(x) periodogram(x(:))}, signal{1}, 500);
%! endfor
%! for signal = {x, x(:, 1)', complex(x, 1)}
%!   near ({@(x) upfirdn(x, 1:5, 2, 3), @(x) upfirdn(x, 1:20, 7, 5), @(x) upfirdn(x, 1:2, 9, 4), ...
%!          @(x) resample(x, 3, 2), @(x) resample(x, 5, 7)}, signal{1}, 500);
%! endfor
%! near ({@(x) decimate(x, 2, "fir")}, x(:), 500);
%! assert_like_host (@upsample, {x, 2}, 0, 2);

%!testif ; load_package ("signal") # waveforms, frames and covariances
%! seed_random (5);
%! near ({@sawtooth, @(t) sawtooth(t, 0.5), @square, @chirp, ...
%!        @(x) xcov(x, x .^ 2, 3, "coeff"), @(x) buffer(x, 4, 1)},
%!       9 * rand (1, 22), 500);
%! assert (on_device (@xcov, 1, [1, 2, 6]), [-6, -1, 14, -1, -6], 1e-14);

%!testif ; load_package ("image") # blocks, sums and colour maps
%! seed_random (6);
%! near ({@(x) im2col(x, [2, 3], "sliding"), @imsharpen, @integralImage, ...
%!        @(x) im2col(x, [4, 4], "distinct"), ...
%!        @(x) ind2rgb(ceil (8 * x), jet (8))}, rand (9, 10), 100);
